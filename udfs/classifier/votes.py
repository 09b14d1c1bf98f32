"""The rules' votes on a set of rows, and the derivatives of the log-likelihood by their weights."""

from typing import Any

import numpy as np
from numba import types

from sqlmine.udfs.classifier.degrees import Rule
from sqlmine.udfs.classifier.table import Table
from sqlmine.udfs.core.workspace import Workspace, new_floats, spend
from sqlmine.udfs.native.compiler import entry_point, inlined
from sqlmine.udfs.native.intrinsics import operation
from sqlmine.udfs.native.spans import Floats, Int32s
from sqlmine.udfs.native.structs import Struct

# The rows whose degrees in all rules stay in the processor's first cache.
_BLOCK = 256
_LARGEST_VOTE = 300.0


class _Tally(Struct):
    """Matrices have a line of `rows` numbers for each rule, or for each class that some rule votes for."""

    rows: int
    masses: Floats
    degrees: Floats
    weights: Floats
    lines: Int32s  # For each rule, its class's line.
    row_lines: Int32s  # For each row, its class's line, or -1.
    chances: Floats
    slopes: Floats
    curvatures: Floats


class Votes:
    """`masses` say how many rows each row stands for. `degrees` has a line for each rule."""

    def __init__(
        self, table: Table, masses: np.ndarray, rules: list[Rule], degrees: np.ndarray, weights: np.ndarray
    ) -> None:
        self._table, self._masses = table, masses
        self._priors = table.counts / table.counts.sum()
        voted, lines = np.unique(np.array([rule.class_ for rule in rules], int), return_inverse=True)
        self._lines = np.full(len(table.counts), -1, np.int32)
        self._lines[voted] = np.arange(len(voted))
        self._chances = odds = np.zeros((len(voted), len(table)))
        self._tally = _Tally(
            rows=len(table),
            masses=masses,
            degrees=degrees.ravel(),
            weights=weights,
            lines=lines.astype(np.int32),
            chances=odds.ravel(),
        )
        _add_votes(self._tally)
        np.exp(np.minimum(odds, _LARGEST_VOTE, out=odds), out=odds)
        odds *= self._priors[voted, None]
        self._scale = 1 / odds.sum(axis=0, initial=self._priors[self._lines < 0].sum())
        odds *= self._scale

    def by_row(self, class_: int) -> tuple[np.ndarray, np.ndarray]:
        """The first and second derivatives by each row's vote for this class, the second with its sign turned."""
        line = self._lines[class_]
        chances = self._chances[line] if line >= 0 else self._priors[class_] * self._scale
        return self._masses * ((self._table.classes == class_) - chances), self._masses * chances * (1 - chances)

    def by_rule(self, work: Workspace) -> tuple[np.ndarray, np.ndarray]:
        """The same by each weight, and by each pair of weights."""
        tally, rules = self._tally, len(self._tally.weights)
        slopes, curvatures = np.zeros(rules), np.zeros((rules, rules))
        tally.slopes, tally.curvatures = slopes, curvatures.ravel()
        tally.row_lines = self._lines.take(self._table.classes)
        _add_derivatives(tally, work)
        return slopes, curvatures + np.tril(curvatures, -1).T


@entry_point
def _add_votes(tally: _Tally) -> None:
    for rule in range(len(tally.weights)):
        votes, degrees = tally.chances[tally.lines[rule] * tally.rows :], tally.degrees[rule * tally.rows :]
        weight = tally.weights[rule]
        for row in range(tally.rows):
            votes[row] += weight * degrees[row]


@operation(types.float64, types.float64, types.float64, types.float64)
def _add_product(context: Any, builder: Any, total: Any, left: Any, right: Any) -> Any:
    """Lets the compiler regroup a sum, and so use vectors for it."""
    flags = ("reassoc", "contract")
    return builder.fadd(total, builder.fmul(left, right, flags=flags), flags=flags)


@inlined
def _dot(left: Floats, right: Floats) -> float:
    total = 0.0
    for at in range(len(left)):
        total = _add_product(total, left[at], right[at])
    return total


@entry_point
def _add_derivatives(tally: _Tally, work: Workspace) -> None:
    rules, mark = len(tally.weights), work.scratch_used
    expected, alike, massed = new_floats(work, rules * _BLOCK), new_floats(work, _BLOCK), new_floats(work, _BLOCK)
    for first in range(0, tally.rows, _BLOCK):
        size = min(_BLOCK, tally.rows - first)
        masses, row_lines = tally.masses[first:], tally.row_lines[first:]
        for rule in range(rules):
            line, own, slope = tally.lines[rule], expected[rule * _BLOCK :], 0.0
            degrees, chances = tally.degrees[rule * tally.rows + first :], tally.chances[line * tally.rows + first :]
            for row in range(size):
                own[row] = degrees[row] * chances[row]
            for row in range(size):
                slope = _add_product(slope, masses[row], degrees[row] * (row_lines[row] == line) - own[row])
            for row in range(size):
                alike[row] = masses[row] * (degrees[row] - own[row])
            for row in range(size):
                massed[row] = -masses[row] * own[row]
            tally.slopes[rule] += slope
            for other in range(rule + 1):
                factors = alike if tally.lines[other] == line else massed
                tally.curvatures[rule * rules + other] += _dot(factors[:size], expected[other * _BLOCK :])
        spend(work, size * rules * rules // 8)
    work.scratch_used = mark
