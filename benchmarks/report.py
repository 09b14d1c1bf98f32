"""Prints Markdown tables, and counts the targets that are missed."""

import re
from dataclasses import dataclass


@dataclass
class Report:
    only: re.Pattern[str]
    brief: bool
    misses: int = 0

    def wants(self, case: str) -> bool:
        return bool(self.only.search(case))

    def header(self, *columns: str) -> None:
        print()
        self.row(*columns)
        self.row(*["---"] * len(columns))

    def row(self, *cells: object) -> None:
        print("| " + " | ".join(map(_cell, cells)) + " |", flush=True)

    def at_least(self, value: float, target: float) -> str:
        return self._judged(value, value < target, f"at least {_cell(target)}")

    def at_most(self, value: float, target: float) -> str:
        return self._judged(value, value > target, f"at most {_cell(target)}")

    def _judged(self, value: float, is_missed: bool, target: str) -> str:
        self.misses += is_missed
        return f"{_cell(value)} (**missed**: {target})" if is_missed else _cell(value)


def _cell(value: object) -> str:
    if isinstance(value, float):
        return f"{value:,.0f}" if value >= 100 else f"{value:.3g}"
    return f"{value:,}" if isinstance(value, int) else "" if value is None else str(value)


def agree(case: str, ours: object, theirs: object) -> None:
    if ours != theirs:
        raise AssertionError(f"{case}: our answer is {ours}, and theirs is {theirs}")
