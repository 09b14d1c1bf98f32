"""A beam search for the rule that most improves the fit."""

from collections.abc import Collection, Iterator
from dataclasses import dataclass

import numpy as np

from sqlmine.udfs.classifier import settings
from sqlmine.udfs.classifier.bins import make_bins
from sqlmine.udfs.classifier.degrees import Condition
from sqlmine.udfs.classifier.scan import CHOICE_SIZE, LOWER, UPPER, Scan, scan_columns
from sqlmine.udfs.classifier.shapes import Shapes
from sqlmine.udfs.classifier.table import Table
from sqlmine.udfs.core.workspace import Workspace


@dataclass(frozen=True)
class Find:
    conditions: tuple[Condition, ...]
    gain: float  # Less the cost.
    cost: float
    is_against: bool


class Search:
    def __init__(self, sample: Table, shapes: dict[int, Shapes], max_length: int, work: Workspace) -> None:
        self._sample, self._shapes, self._max_length, self._work = sample, shapes, max_length, work
        bins, slots = make_bins(sample, shapes), 2 * len(sample.columns)
        self._first_shapes = bins.first_shapes
        self._degrees, self._bounded = np.empty(len(sample)), np.empty(bins.columns, np.int32)
        self._gains, self._costs = np.empty(slots), np.empty(slots)
        self._choices = np.empty((slots, CHOICE_SIZE), np.int32)
        self._scan = Scan(
            bins=bins,
            value_cost=settings.VALUE_COST,
            degrees=self._degrees,
            bounded=self._bounded,
            sums=np.empty(2 * len(bins.centres)),
            gains=self._gains,
            costs=self._costs,
            choices=self._choices.ravel(),
        )

    def best(
        self, slopes: np.ndarray, curvatures: np.ndarray, ridge: float, taken: Collection[tuple[Condition, ...]]
    ) -> Find | None:
        """The best conditions that are not taken. With two classes, they may be against the class."""
        self._scan.slopes, self._scan.curvatures, self._scan.ridge = slopes, curvatures, ridge
        self._scan.noise = max(np.square(slopes).sum() / max(curvatures.sum(), 1e-9), settings.LEAST_NOISE)
        beam, best = [Find((), 0, 0, False)], None
        for _ in range(self._max_length):
            finds = {find.conditions: find for parent in beam for find in self._extensions(parent, taken)}
            ranked = sorted(finds.values(), key=lambda find: -find.gain)
            fresh = next((find for find in ranked if find.conditions not in taken), None)
            if fresh and (best is None or fresh.gain > best.gain):
                best = fresh
            elif not ranked or ranked[0] is fresh:
                break
            beam = ranked[: settings.BEAM]
        return best

    def _extensions(self, parent: Find, taken: Collection[tuple[Condition, ...]]) -> Iterator[Find]:
        """The best few, up to one that is not taken."""
        self._focus(parent.conditions)
        scan_columns(self._scan, self._work)
        if len(self._sample.counts) > 2:
            self._gains[1::2] = -np.inf
        cost = parent.cost + (settings.CONDITION_COST * self._scan.noise if parent.conditions else 0)
        has_fresh = False
        for rank, slot in enumerate(np.argsort(-self._gains, kind="stable").tolist()):
            if self._gains[slot] == -np.inf or (has_fresh and rank >= settings.BEAM):
                return
            conditions = tuple(sorted([*parent.conditions, self._condition(slot)]))
            has_fresh |= conditions not in taken
            yield Find(conditions, self._gains[slot] - cost, self._costs[slot] + cost, bool(slot & 1))

    def _focus(self, conditions: tuple[Condition, ...]) -> None:
        self._degrees.fill(1)
        self._bounded.fill(0)
        for condition in conditions:
            condition.narrow(self._degrees, self._sample.columns[condition.column].cells)
            a, _, _, d = condition.corners or (0, 0, 0, 0)
            self._bounded[condition.column] |= LOWER * (a > -np.inf) | UPPER * (d < np.inf)

    def _condition(self, slot: int) -> Condition:
        column, (first, count, *places) = slot // 2, self._choices[slot].tolist()
        categories = self._sample.columns[column].categories
        if categories is None:
            shapes, shape = self._shapes[column], first - self._first_shapes[column]
            return Condition(column, tuple(shapes.corners[shape].tolist()), label=shapes.labels[shape])
        listed = sorted(places[:count])
        if not first:
            return Condition(column, places=tuple(listed))
        others = (place for place in range(1, len(categories) + 1) if place not in listed)
        names = ", ".join(str(categories[place - 1]) for place in listed)
        return Condition(column, places=tuple(others), label=f"not {names}" if count == 1 else f"not in ({names})")
