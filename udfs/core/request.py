"""A miner's arguments. Kernels trust them, and SQL can call the UDF with anything, so they are checked here."""

import math
import re
import sys
from fractions import Fraction
from functools import lru_cache
from typing import Any

import numpy as np

from sqlmine.catalogue import FUNCTIONS
from sqlmine.declaration import Choice, Function, Number
from sqlmine.udfs.core.errors import MiningError
from sqlmine.udfs.core.lineages import lineages_of

_LARGEST = 10**18
_DOUBLE_DIGITS = 15
_MOST_THREADS = 1024
# A longer exponent would take hours to write out as a fraction.
_NUMBER = re.compile(r"\s*[-+]?(?=\.?\d)(\d+(_\d+)*)?\.?(\d+(_\d+)*)?([eE][-+]?\d{1,3})?\s*", re.ASCII)
_PARAMETERS = {parameter.name for function in FUNCTIONS.values() for parameter in function.parameters}
# The lists of whole numbers that SQL works out.
_TREE = ("leaves", "first_leaves", "last_leaves")
_FACTS = ("attributes", "group_sizes", *_TREE)


@lru_cache
def _exact(text: str, shift: tuple[int, int] = (0, 1)) -> Fraction:
    """`shift` is a numerator and a denominator, which hash faster than a fraction."""
    exact = Fraction(text)
    # A computed 5 / 7 prints just above five sevenths, and should still admit 5 of 7.
    simple = exact.limit_denominator(10**6)
    if len(text) > _DOUBLE_DIGITS and repr(float(simple)) == text:
        exact = simple
    return max(exact + Fraction(*shift), Fraction()).limit_denominator(max(1, _LARGEST // math.ceil(exact or 1)))


def _is_valid(text: Any, kind: Number) -> bool:
    if not isinstance(text, str) or len(text) > 1000 or not _NUMBER.fullmatch(text):
        return False
    number = float(text)
    is_in_range = kind.low <= number <= (_LARGEST if kind.high is None else kind.high)
    return is_in_range and not (kind.whole and number % 1) and not (kind.above_low and number == kind.low)


def _check_parameters(function: Function, arguments: dict[str, Any]) -> None:
    if foreign := (arguments.keys() & _PARAMETERS) - {parameter.name for parameter in function.parameters}:
        raise MiningError(f"{function.name} takes no {min(foreign)}. Leave it out.")
    fills = function.first_look.fills if function.first_look else {}
    for parameter in function.parameters:
        name, kind, text = parameter.name, parameter.kind, arguments.get(parameter.name)
        is_bad_number = isinstance(kind, Number) and text not in (None, fills.get(name)) and not _is_valid(text, kind)
        if is_bad_number or (isinstance(kind, Choice) and text not in kind.values):
            raise MiningError(f"{name} := {'NULL' if text is None else text} is not valid. Give {kind.expects}.")


def _checked_facts(arguments: dict[str, Any]) -> dict[str, np.ndarray | None]:
    facts = {name: np.asarray(arguments[name]) for name in _FACTS if arguments.get(name) is not None}
    for name, numbers in facts.items():
        most = len(numbers) if name == "attributes" else 2**31 - 1
        if numbers.ndim != 1 or numbers.dtype != np.int64 or not 0 <= numbers.min() <= numbers.max() <= most:
            raise _misfit(name)
    lineages = lineages_of(*(facts[name] for name in _TREE)) if facts.keys() >= set(_TREE) else None
    if lineages is None and facts.keys() & _TREE:
        raise _misfit("leaves")
    return facts | {"lineages": lineages}


def _misfit(name: str) -> MiningError:
    return MiningError(f"the request's {name} do not fit its lines. Call the table function, not its UDF.")


class Request:
    """Numbers arrive as the text that the user typed, so that thresholds are exact."""

    def __init__(self, arguments: dict[str, Any]) -> None:
        self.function: str = arguments["function"]
        _check_parameters(FUNCTIONS[self.function], arguments)
        self._arguments = arguments | _checked_facts(arguments)
        self.threads = min(max(1, int(arguments["threads"])), _MOST_THREADS)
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
        places = np.asarray(keys) - 1
        if len(places) and not 0 <= places.min() <= places.max() < len(self[name]):
            raise _misfit(name)
        return self[name][places]

    def check_utilities(self, lines_have_them: bool) -> None:
        if lines_have_them != FUNCTIONS[self.function].takes("utility_col"):
            raise _misfit("utilities")

    def group_edges(self, baskets: int) -> np.ndarray:
        """The basket at which each group starts, followed by the number of baskets."""
        sizes = self["group_sizes"]
        if not sizes.all() or sizes.sum() != baskets:
            raise _misfit("group_sizes")
        return np.append(0, np.cumsum(sizes))

    def whole(self, name: str, default: int = _LARGEST) -> int:
        return int(_exact(self[name])) if self.has(name) else default

    def fraction(self, name: str, shift: Fraction = Fraction()) -> Fraction:
        """The argument, or 0, plus `shift`. It is not negative, and its numerator and denominator fit 64 bits."""
        return _exact(self[name] or "0", shift.as_integer_ratio())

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
