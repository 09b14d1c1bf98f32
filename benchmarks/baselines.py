"""Peers that need building are not run: their stated times are scaled to this machine by a yardstick."""

from functools import cache

from benchmarks.baskets import Case
from benchmarks.data import known_answers
from benchmarks.measure import best_seconds

_YARDSTICK_SECONDS = 1.17  # pyfim's fpgrowth for the closed itemsets of chess at 1279, where the times were stated.


def scaled(stated_seconds: float) -> float:
    """What a peer that took this long on the stated machine would take on this one."""
    return stated_seconds * _yardstick_seconds_here() / _YARDSTICK_SECONDS


@cache
def _yardstick_seconds_here() -> float:
    chess = next(row["file"] for row in known_answers("itemsets") if "chess" in row["file"])
    return best_seconds(Case(chess, "closed_itemsets", 1279).pyfim_jobs()[0])
