"""Conditions, rules, and the degrees that rows hold them to."""

from dataclasses import dataclass, field

import numpy as np

from sqlmine.udfs.classifier.table import Table
from sqlmine.udfs.native.compiler import entry_point, inlined
from sqlmine.udfs.native.spans import Floats
from sqlmine.udfs.native.structs import Struct


@dataclass(frozen=True, order=True)
class Condition:
    """A trapezoid over a numeric column, or a set of a category column's places."""

    column: int
    corners: tuple[float, ...] = ()
    places: tuple[int, ...] = ()
    label: str | None = field(default=None, compare=False)

    def narrow(self, degrees: np.ndarray, cells: np.ndarray) -> None:
        """Multiplies each degree by this condition's for the cell beside it."""
        if self.corners:
            _narrow(_Narrowing(degrees=degrees, numbers=cells, corners=np.array(self.corners)))
        else:
            holds = np.zeros(max(self.places) + 2)
            holds[list(self.places)] = 1
            degrees *= holds.take(cells, mode="clip")


@dataclass(frozen=True)
class Rule:
    conditions: tuple[Condition, ...]
    class_: int

    def degrees(self, table: Table, out: np.ndarray) -> None:
        out.fill(1)
        for condition in self.conditions:
            condition.narrow(out, table.columns[condition.column].cells)


class _Narrowing(Struct):
    degrees: Floats
    numbers: Floats
    corners: Floats


@inlined
def trapezoid(x: float, a: float, b: float, c: float, d: float) -> float:
    """0 for NaN."""
    sloping = (x - a if x < b else d - x) / (b - a if x < b else d - c)
    return 1.0 if (x >= b) & (x <= c) else sloping if (x > a) & (x < d) else 0.0


@entry_point
def _narrow(job: _Narrowing) -> None:
    degrees, numbers, corners = job.degrees, job.numbers, job.corners
    a, b, c, d = corners[0], corners[1], corners[2], corners[3]
    for row in range(len(degrees)):
        degrees[row] *= trapezoid(numbers[row], a, b, c, d)
