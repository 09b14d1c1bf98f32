"""The sample cut into bins, so that one pass over its rows scores every condition on every column."""

import numpy as np

from sqlmine.udfs.classifier.shapes import Shapes
from sqlmine.udfs.classifier.table import Column, Table
from sqlmine.udfs.native.compiler import entry_point
from sqlmine.udfs.native.intrinsics import choose
from sqlmine.udfs.native.spans import Floats, Int32s
from sqlmine.udfs.native.structs import Struct


class Bins(Struct):
    """Bins and shapes are numbered across all columns. A column's first bin holds its NULLs."""

    columns: int
    cells: Int32s  # Row by row, each cell's bin.
    first_bins: Int32s
    centres: Floats  # Each numeric bin's mean.
    is_numeric: Int32s
    first_shapes: Int32s
    corners: Floats  # Four for each shape.
    corner_bins: Int32s  # The bins at which its rise, top and fall start, and at which its fall stops.
    costs: Floats


class _Cutting(Struct):
    numbers: Floats
    edges: Floats
    bins: Int32s


def make_bins(sample: Table, shapes: dict[int, Shapes]) -> Bins:
    """`shapes` has an entry for each numeric column."""
    cells = np.empty((len(sample), len(sample.columns)), np.int32)
    first_bins, first_shapes = [0], [0]
    centres, corner_bins = [], [np.empty(0, int)]
    for position, column in enumerate(sample.columns):
        own = shapes.get(position)
        bins, means = _cut(column.cells, own.edges) if own else _category_bins(column)
        cells[:, position] = bins + first_bins[-1]
        centres.append(means)
        if own:
            corner_bins.append(first_bins[-1] + 1 + _corner_bins(means[1:], own.corners).ravel())
        first_bins.append(first_bins[-1] + len(means))
        first_shapes.append(first_shapes[-1] + (len(own.costs) if own else 0))
    return Bins(
        columns=len(sample.columns),
        cells=cells.ravel(),
        first_bins=np.array(first_bins, np.int32),
        centres=np.concatenate(centres),
        is_numeric=np.array([position in shapes for position in range(len(sample.columns))], np.int32),
        first_shapes=np.array(first_shapes, np.int32),
        corners=np.concatenate([[], *(own.corners.ravel() for own in shapes.values())]),
        corner_bins=np.concatenate(corner_bins).astype(np.int32),
        costs=np.concatenate([[], *(own.costs for own in shapes.values())]),
    )


def _category_bins(column: Column) -> tuple[np.ndarray, np.ndarray]:
    return column.cells, np.zeros(len(column.categories or ()) + 1)


def _cut(numbers: np.ndarray, edges: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Each number's bin, and each bin's mean."""
    bins = np.empty(len(numbers), np.int32)
    highs = np.append(edges, np.inf)
    _find_bins(_Cutting(numbers=numbers, edges=highs, bins=bins))
    sums, sizes = (np.bincount(bins, weights, len(highs) + 1)[1:] for weights in (numbers, None))
    means = np.where(sizes > 0, sums / np.maximum(sizes, 1), highs)
    return bins, np.append(0, means.clip(np.nextafter(np.append(-np.inf, edges), np.inf), highs))


def _corner_bins(means: np.ndarray, corners: np.ndarray) -> np.ndarray:
    return np.hstack([np.searchsorted(means, corners[:, :2]), np.searchsorted(means, corners[:, 2:], "right")])


@entry_point
def _find_bins(job: _Cutting) -> None:
    numbers, edges, bins = job.numbers, job.edges, job.bins
    for row in range(len(numbers)):
        number, first, left = numbers[row], 0, len(edges)
        while left > 1:
            half = left >> 1
            first = choose(edges[first + half - 1] < number, first + half, first)
            left -= half
        bins[row] = first + 1 if number == number else 0
