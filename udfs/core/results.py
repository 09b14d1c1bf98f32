"""The one result buffer: collects the blocks that threads write, counts their rows, and keeps the top-k bar."""

import copy
import threading
from typing import Any, NamedTuple, Self

import numpy as np
import pyarrow as pa

from sqlmine.udfs.core.errors import MiningError
from sqlmine.udfs.core.rows import HEADER_SIZE
from sqlmine.udfs.core.unpack import count_elements
from sqlmine.udfs.core.workspace import Workspace
from sqlmine.udfs.shapes import Shape

_RANK = np.dtype([("score", "f8"), ("length", "i8"), ("tie", "i8"), ("proven", "i8")])
_LAST = np.iinfo(np.int64).max

# DuckDB unpacks 2,048 blobs at a time, and at this size their rows stay in cache.
_BLOB_SIZE = 1024
_FIRST_BLOCK = 1 << 16
_LARGEST_BLOCK = 1 << 22
_LEAST_RANKED_BLOCK = 1024
_INDEX_WORDS = 4
# Sorting ranks takes two copies of them, and their keys and order.
_SORTING_BYTES = 2 * _RANK.itemsize + 24
_NO_BLOCK = np.empty(0, np.uint8)
_NO_RANKS = np.empty(0, _RANK)

# The score, length and tie of the k-th best row.
Bar = tuple[float, int, int]


class Standing(NamedTuple):
    """How far a search has come, which is all that its tasks in another process need to know."""

    rows: int
    size: int
    bar: Bar


class Share(NamedTuple):
    """The rows of those tasks. A block is where its blobs start, and their bytes."""

    rows: int
    blocks: list[tuple[np.ndarray, np.ndarray]]
    ranks: list[np.ndarray]


def _width(largest: int) -> int:
    return next((width for width in (1, 2, 4) if largest < 1 << 8 * width - 1), 8)


def _best_first(ranks: np.ndarray) -> np.ndarray:
    return np.lexsort((ranks["tie"], ranks["length"], -ranks["score"]))


def _block(blobs: int, starts: Any, data: Any) -> pa.Array:
    return pa.Array.from_buffers(pa.binary(), blobs, [None, pa.py_buffer(starts), pa.py_buffer(data)])


def _used_parts(block: pa.Array) -> tuple[np.ndarray, np.ndarray]:
    starts = np.frombuffer(block.buffers()[1], np.int32)[: len(block) + 1]
    # Values are read and written as whole words, which reach past the last row.
    return starts, np.frombuffer(block.buffers()[2], np.uint8)[: starts[-1] + 8]


class Results:
    """The rows of one search.

    `largest_element` and `largest_number` bound the magnitudes that the kernel writes, list lengths included.
    Past `max_rows` the search fails with the message `too_many`. With `top_k`, rows scoring under `floor` are unwanted,
    as are those of that score that are longer than `longest_at_floor`.
    """

    def __init__(
        self,
        largest_element: int,
        largest_number: int,
        max_rows: int,
        too_many: str,
        top_k: int | None = None,
        floor: float = -np.inf,
        longest_at_floor: int = _LAST,
    ) -> None:
        self._widths = _width(largest_element), _width(largest_number)
        self._max_rows, self._too_many, self._top_k = max_rows, too_many, top_k
        self.is_ranked, self._floor = top_k is not None, (floor, longest_at_floor, _LAST)
        self._start_from(Standing(0, 0, self._floor))

    def _start_from(self, start: Standing) -> None:
        self._start, self._lock = start, threading.Lock()
        self.rows, self.size, self._bar = start
        self._blocks: list[pa.Array] = []
        self._ranks: list[np.ndarray] = []
        self._best = _NO_RANKS

    def __getstate__(self) -> dict[str, Any]:
        """A lock cannot be pickled. `blank` makes another."""
        return vars(self) | {"_lock": None}

    def attach(self, work: Workspace) -> None:
        """Directs a thread's rows here. It gets its first block when it first writes."""
        work.element_width, work.number_width = self._widths
        work.is_ranked, work.blob_size = self.is_ranked, 0 if self.is_ranked else _BLOB_SIZE
        work.block = _NO_BLOCK
        self.update_bar(work)

    def update_bar(self, work: Workspace) -> None:
        work.bar_score, work.bar_length, work.bar_tie = self._bar

    def expect(self, rows: int) -> None:
        """Fails if this many more rows would be too many."""
        if (self.rows + rows if self._top_k is None else len(self._best)) > self._max_rows:
            raise MiningError(self._too_many)

    def renew_block(self, work: Workspace, least_size: int) -> None:
        size = max(least_size, min(max(2 * len(work.block), _FIRST_BLOCK), _LARGEST_BLOCK))
        self.collect(work)
        blobs = 2 * size // _BLOB_SIZE + 2
        fields: dict[str, np.ndarray] = {}
        if self._top_k is not None:
            # The bar rises once a block, so blocks are short for as long as that is cheap.
            blobs = min(size // HEADER_SIZE, max(_LEAST_RANKED_BLOCK, self._top_k, self.rows // 8))
            size = max(least_size, min(size, 64 * blobs))
            fields["ranks"] = np.empty(blobs, _RANK)
        fields |= {"block": np.empty(size, np.uint8), "blob_starts": np.empty(blobs + 1, np.int32)}
        for name, array in fields.items():
            setattr(work, name, array)
        with self._lock:
            self.size += sum(array.nbytes for array in fields.values())

    def collect(self, work: Workspace) -> None:
        """Takes what a thread has written."""
        if work.blobs:
            work.blob_starts[work.blobs] = work.block_used
            with self._lock:
                self._blocks.append(_block(work.blobs, work.blob_starts, work.block))
                self.rows += work.rows
                if self._top_k is not None:
                    self._add_ranks(np.asarray(work.ranks[: work.blobs]), self._top_k)
        work.block_used = work.blob_full_at = work.blobs = work.rows = 0
        self.expect(0)

    def _add_ranks(self, ranks: np.ndarray, top_k: int) -> None:
        self._ranks.append(ranks)
        best = np.concatenate([self._best, ranks[ranks["proven"] != 0]])
        if len(best) >= top_k:
            best = best[_best_first(best)[:top_k]]
            self.raise_bar(best[-1].item()[:3])
        self._best = best

    def raise_bar(self, bar: Bar) -> None:
        self._bar = min(self._bar, bar, key=lambda rank: (-rank[0], *rank[1:]))

    @property
    def standing(self) -> Standing:
        return Standing(self.rows, self.size, self._bar)

    @property
    def size_here(self) -> int:
        """The bytes that it takes in this process, with the room for choosing the best rows."""
        return self.size - self._start.size + _SORTING_BYTES * (self.rows - self._start.rows) * self.is_ranked

    def blank(self, standing: Standing | None = None) -> Self:
        """A buffer with the same limits and no rows. Given a standing, it goes on from there."""
        blank = copy.copy(self)
        blank._start_from(standing or Standing(0, 0, self._floor))
        return blank

    def share(self) -> Share:
        """The rows written since the start, for `merge`."""
        return Share(self.rows - self._start.rows, [_used_parts(block) for block in self._blocks], self._ranks)

    def merge(self, share: Share) -> None:
        for parts in share.blocks:
            starts, data = (np.require(part, requirements=["ALIGNED", "WRITEABLE"]) for part in parts)
            self._blocks.append(_block(len(starts) - 1, starts, data))
            self.size += starts.nbytes + data.nbytes
        self.rows += share.rows
        if self._top_k is not None and share.ranks:
            self._add_ranks(np.concatenate(share.ranks), self._top_k)
            self.size += self._ranks[-1].nbytes
        self.expect(0)

    @property
    def fullness(self) -> float:
        """The share of its k rows that a top-k search has."""
        return len(self._best) / (self._top_k or 1)

    def written(self) -> list[pa.Array]:
        """Every row written, whatever its rank."""
        return self._blocks

    def unpacked_size(self, shape: Shape) -> int:
        """About the bytes that the rows take as they are, as a copy, and as a table with an index."""
        written = sum(int(_used_parts(block)[0][-1]) for block in self._blocks)
        if len(shape.lists) == 1:  # A row may stand for a family.
            elements = sum(count_elements(shape, [block]) for block in self._blocks)
        else:
            elements = (written - self.rows * len(shape.numbers) * self._widths[1]) // self._widths[0]
        return self.size + written + 8 * (elements + self.rows * (len(shape.numbers) + _INDEX_WORDS))

    def final(self) -> list[pa.Array]:
        """The answer: every row, or the best k."""
        if not self._ranks:
            return self._blocks
        chosen = _best_first(np.concatenate(self._ranks))[: self._top_k]
        return pa.chunked_array(self._blocks).take(chosen).chunks
