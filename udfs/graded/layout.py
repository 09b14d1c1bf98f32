"""Lays the baskets out as a context."""

from collections.abc import Iterator

import numpy as np
import pyarrow as pa

from sqlmine.udfs.core.baskets import Baskets
from sqlmine.udfs.core.request import Request
from sqlmine.udfs.core.tidying import tidy
from sqlmine.udfs.graded.context import GOEDEL, LUKASIEWICZ, Context, Labels, column_length
from sqlmine.udfs.graded.grading import grade

_SMALLEST_SAMPLE = 100
_SAMPLE_GROWTH = 6
_MOST_SAMPLES = 10
# A sparse context has at least this many cells for each line.
_SPARSITY = 16


class Source:
    """A call's lines with their levels, and the items that become its attributes."""

    def __init__(self, request: Request, baskets: Baskets) -> None:
        is_declared = tidy(baskets)
        self._baskets, self._lines = baskets, np.asarray(baskets.items)
        self._logic = LUKASIEWICZ if request["logic"] == "lukasiewicz" else GOEDEL
        degrees = np.asarray(baskets.degrees) if len(baskets.degrees) else np.ones(len(self._lines), np.int32)
        grades = request.whole("grades") if request.has("grades") else None
        self._chain = grade(degrees, baskets.scale, grades, self._logic == LUKASIEWICZ)
        self.scale = int(self._chain.degrees[-1])

        has_threshold = request.fraction("min_support") or request.fraction("min_count")
        self._min_count = request.min_count(baskets.total, self.scale) if has_threshold else 0
        self._items = np.flatnonzero(is_declared & (self._highest_counts() >= self._min_count))
        if request["algorithm"] == "auto":
            # With the rarest first, a closure seldom raises an earlier attribute, so few canonicity tests fail.
            sums = np.bincount(self._lines, self._chain.levels, len(baskets.keys))
            self._items = self._items[np.argsort(sums[self._items], kind="stable")]
        attribute_of = np.full(len(baskets.keys), len(self._items), np.int32)
        attribute_of[self._items] = np.arange(len(self._items))
        self._attributes = attribute_of[self._lines]
        self.context_size = 2 * (len(self._items) + 1) * column_length(baskets.total) + self._attributes.nbytes

    def _highest_counts(self) -> np.ndarray:
        """For each key, the count of its lowest level above 0."""
        holders = np.bincount(self._lines[self._chain.levels > 0], minlength=len(self._baskets.keys))
        return holders * self.scale if self._logic == GOEDEL else holders + self._baskets.total * (self.scale - 1)

    def context(self) -> Context:
        baskets, top = self._baskets, len(self._chain.degrees) - 1
        # The last row takes the lines of the other items, and then becomes the top extent.
        matrix = _aligned_zeros(len(self._items) + 1, column_length(baskets.total))
        object_of = np.repeat(np.arange(baskets.total, dtype=np.int32), np.diff(np.asarray(baskets.starts)))
        matrix[self._attributes, object_of] = self._chain.levels
        matrix[-1, : baskets.total] = top
        return self._context_of(matrix, np.arange(baskets.total))

    def samples(self, context: Context) -> Iterator[Context]:
        """Growing parts of the context. A concept of a part is one of the whole too, and its count there is no lower.

        With a threshold, the parts are the fullest objects, among which the most concepts reach it.
        """
        columns, total = np.asarray(context.columns).reshape(-1, len(context.everyone)), self._baskets.total
        sizes = [total // _SAMPLE_GROWTH**power for power in range(_MOST_SAMPLES, 0, -1)]
        order = np.argsort(~columns.sum(axis=0), kind="stable") if self._min_count else np.arange(total)
        for size in sizes:
            if size >= _SMALLEST_SAMPLE and size * self.scale >= self._min_count:
                matrix = _aligned_zeros(len(columns) + 1, column_length(size))
                matrix[:-1, :size], matrix[-1, :size] = columns[:, order[:size]], context.top
                yield self._context_of(matrix, order[:size])

    def _context_of(self, matrix: np.ndarray, objects: np.ndarray) -> Context:
        items, keys, starts = self._items, np.asarray(self._baskets.keys), np.asarray(self._baskets.starts)
        is_sparse = _SPARSITY * np.count_nonzero(self._attributes < len(items)) < len(items) * self._baskets.total
        return Context(
            logic=self._logic,
            top=len(self._chain.degrees) - 1,
            degrees=self._chain.degrees,
            min_count=self._min_count,
            attributes=len(items),
            everyone=matrix[-1],
            columns=matrix[:-1].ravel(),
            tid_keys=self._baskets.tid_keys,
            labels=Labels(keys=keys[np.sort(items)], attributes=np.argsort(items), degrees=self._chain.degrees),
            origins=np.arange(len(items)),
            is_sparse=is_sparse and self._logic == GOEDEL and self._min_count > 0,
            line_starts=starts[objects],
            line_ends=starts[objects + 1],
            line_attributes=self._attributes,
        )


def _aligned_zeros(rows: int, length: int) -> np.ndarray:
    # Arrow's buffers start on a cache line.
    matrix = np.frombuffer(pa.allocate_buffer(2 * rows * length), np.uint16).reshape(rows, length)
    matrix.fill(0)
    return matrix
