"""A miner's arguments, as its macro checked and sent them."""

import math
import sys
from fractions import Fraction
from functools import lru_cache
from typing import Any

import numpy as np

_LARGEST = 10**18
_DOUBLE_DIGITS = 15


@lru_cache
def _exact(text: str, shift: Fraction) -> Fraction:
    exact = Fraction(text)
    # A computed 5 / 7 prints just above five sevenths, and should still admit 5 of 7.
    simple = exact.limit_denominator(10**6)
    if len(text) > _DOUBLE_DIGITS and repr(float(simple)) == text:
        exact = simple
    return max(exact + shift, Fraction()).limit_denominator(max(1, _LARGEST // math.ceil(exact or 1)))


class Request:
    """Numbers arrive as the text that the user typed, so that thresholds are exact."""

    def __init__(self, arguments: dict[str, Any]) -> None:
        self._arguments = arguments
        self.function: str = arguments["function"]
        self.threads = max(1, int(arguments["threads"]))
        self.memory_limit = int(arguments["memory_limit"] or sys.maxsize)
        self.max_results = self.whole("max_results")
        self.top_k = self.whole("top_k") if self.has("top_k") else None

    def __getitem__(self, name: str) -> Any:
        return self._arguments.get(name)

    def has(self, name: str) -> bool:
        return self[name] is not None

    def flag(self, name: str) -> bool:
        return self[name] == "true"

    def for_each_item(self, name: str, keys: Any) -> np.ndarray | None:
        """A list of facts about the numbered items, cut down to these."""
        if not self.has(name):
            return None
        self._arguments[name] = facts = np.asarray(self[name])
        return facts[np.asarray(keys) - 1]

    def whole(self, name: str, default: int = _LARGEST) -> int:
        return int(_exact(self[name], Fraction())) if self.has(name) else default

    def fraction(self, name: str, shift: Fraction = Fraction()) -> Fraction:
        """The argument, or 0, plus `shift`. It is not negative, and its numerator and denominator fit 64 bits."""
        return _exact(self[name] or "0", shift)

    def min_count(self, total: int, scale: int = 1, slack: Fraction = Fraction()) -> int:
        """The least count that meets min_support or min_count, each lowered by `slack`, and at least 1.

        A count of 1 is held as `scale`.
        """
        least = max(self.fraction("min_support", -slack) * total, self.fraction("min_count", -slack))
        return min(max(1, math.ceil(least * scale)), total * scale + 1)

    @property
    def narrowing(self) -> str:
        """How a caller of this function asks for less."""
        if "grades" in self._arguments:
            return "fewer grades or a higher min_support or min_count"
        if "top_concepts" in self._arguments:
            return "a higher min_support or min_count"
        if self.function == "implication_basis":
            return "fewer items"
        return "a higher threshold, max_length or top_k"

    def too_many(self, noun: str) -> str:
        return (
            f"there are more than max_results := {self.max_results} {noun}. "
            f"Ask for fewer with {self.narrowing}, or raise max_results."
        )
