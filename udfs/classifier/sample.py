"""Chooses the rows that the search reads, by their contents alone: row order and thread count change nothing."""

import numpy as np

from sqlmine.udfs.classifier.table import Table

_MIXER = np.uint64(0x9E3779B97F4A7C15)
_HALF = np.uint64(32)


def draw_sample(table: Table, size: int) -> tuple[Table, np.ndarray]:
    """About `size` rows, and how many rows of the table each stands for. Small classes are kept whole."""
    order = np.argsort(_sort_keys(table))
    taken = np.minimum(table.counts, _quota(table.counts, size))
    starts = np.cumsum(table.counts) - table.counts
    # Even steps, and not the first rows, because equal rows lie together.
    places = [start + np.arange(n) * count // n for start, count, n in zip(starts, table.counts, taken, strict=True)]
    sample = table.take(order[np.concatenate(places)])
    return sample, (table.counts / taken)[sample.classes]


def _sort_keys(table: Table) -> np.ndarray:
    """The class in the high bits, and a hash of the row in the others."""
    keys = np.zeros(len(table), np.uint64)
    for column in table.columns:
        keys ^= column.cells.view(f"u{column.cells.itemsize}")
        keys ^= keys >> _HALF
        keys *= _MIXER
    class_bits = len(table.counts).bit_length()
    return keys >> np.uint64(class_bits) | table.classes.astype(np.uint64) << np.uint64(64 - class_bits)


def _quota(counts: np.ndarray, size: int) -> int:
    """The most rows that each class may give."""
    rising = np.sort(counts)
    shares = (size - np.cumsum(rising) + rising) // np.arange(len(rising), 0, -1)
    return max(1, int(shares.max()))
