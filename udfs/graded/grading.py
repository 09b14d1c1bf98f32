"""Turns degrees into levels: their places in the chain of truth degrees that the logic works on."""

from typing import NamedTuple

import numpy as np
import pyarrow as pa

from sqlmine.udfs.core.errors import MiningError
from sqlmine.udfs.graded.vectors import MOST_LEVELS

_MOST_GUESSED_GRADES = 101
_TOLERANCE = 1_000_000  # A degree may miss its grade by one part in this many.


class Chain(NamedTuple):
    degrees: np.ndarray  # Of each level, ascending from 0. The last stands for 1.
    levels: np.ndarray  # Of each line.


def grade(degrees: np.ndarray, scale: int, grades: int | None, is_lukasiewicz: bool) -> Chain:
    """`degrees` are in units of 1 / scale."""
    encoded = pa.array(degrees).dictionary_encode()
    distinct = encoded.dictionary.to_numpy().astype(np.int64)
    if grades is None and is_lukasiewicz:
        grades = _shortest_chain(distinct, scale)
    if grades is not None:
        distinct, scale = _nearest(distinct, scale, grades - 1), grades - 1
    # Goedel's implication makes no new degrees, so its chain needs only those of the data.
    chain = np.arange(scale + 1) if is_lukasiewicz else np.union1d(distinct, [0, scale])
    if len(chain) > MOST_LEVELS:
        raise MiningError(
            f"the source has {len(chain):,} different degrees with 0 and 1, and the limit is {MOST_LEVELS:,}. "
            "Round them with grades, such as grades := 5."
        )
    return Chain(chain, np.searchsorted(chain, distinct).astype(np.uint16)[encoded.indices.to_numpy()])


def _nearest(degrees: np.ndarray, scale: int, steps: int | np.ndarray) -> np.ndarray:
    """Halves round up."""
    return (2 * degrees * steps + scale) // (2 * scale)


def _shortest_chain(distinct: np.ndarray, scale: int) -> int:
    """Its number of grades."""
    steps = np.arange(1, _MOST_GUESSED_GRADES)
    for degree in distinct:
        misses = abs(_nearest(degree, scale, steps) * scale - degree * steps)
        steps = steps[misses * _TOLERANCE <= scale * steps]
        if not len(steps):
            raise MiningError(
                f"logic := 'lukasiewicz' needs evenly spaced degrees, and no chain of up to {_MOST_GUESSED_GRADES} "
                f"grades holds {np.format_float_positional(degree / scale)} and the source's other degrees. "
                "Round them with grades, such as grades := 5."
            )
    return int(steps[0]) + 1
