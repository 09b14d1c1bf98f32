"""Adds rules one at a time, and after each fits all the weights again."""

from dataclasses import replace

import numpy as np

from sqlmine.udfs.classifier import settings
from sqlmine.udfs.classifier.degrees import Condition, Rule
from sqlmine.udfs.classifier.search import Find, Search
from sqlmine.udfs.classifier.table import Table
from sqlmine.udfs.classifier.votes import Votes
from sqlmine.udfs.core.workspace import Workspace

_MOST_STEPS = 30
# The next rule is searched for once a step is this short. The last fit goes on until they are far shorter.
_ROUGH, _FINE = 1.0, 1e-3


def _cosine(left: np.ndarray, right: np.ndarray) -> float:
    lengths = np.sqrt(np.einsum("i,i", left, left) * np.einsum("i,i", right, right))
    return np.einsum("i,i", left, right) / lengths if lengths else 0


class Booster:
    def __init__(self, sample: Table, masses: np.ndarray, search: Search, max_rules: int, work: Workspace) -> None:
        self._sample, self._masses, self._search, self._work = sample, masses, search, work
        self._max_rules = max_rules
        self._degrees = np.empty((max_rules, len(sample)))
        self._taken: set[tuple[Condition, ...]] = set()
        # What each class gained when it was last searched. With two classes, one search serves both.
        self._hopes = 2 * settings.LONGEST_STEP * sample.counts[: 1 if len(sample.counts) == 2 else None]
        sizes = np.full(2, sample.counts.min()) if len(sample.counts) == 2 else sample.counts
        self._ridges = settings.RIDGE * np.minimum(1, sizes / settings.SMALL_CLASS)
        self.rules: list[Rule] = []
        self.weights = np.empty(0)
        self._copies = np.empty(0)  # How often each rule was found. Two copies would halve the ridge.

    def run(self) -> None:
        # Some finds are copies, and a rule that later ones make useless goes, so there are more rounds than rules.
        for _ in range(2 * self._max_rules):
            if len(self.rules) == self._max_rules or not (rule := self._next_rule(votes := self._votes())):
                break
            self._add(rule, votes)
            self._fit(_ROUGH)
        self._fit(_FINE)

    def step(self, slopes: np.ndarray, curvatures: np.ndarray, longest: float = settings.LONGEST_STEP) -> np.ndarray:
        """One step of Newton's method for the weights."""
        ridges = self._ridges[[rule.class_ for rule in self.rules]] / self._copies
        step = np.linalg.solve(curvatures + np.diag(ridges), slopes - ridges * self.weights)
        return step * (longest / np.abs(step).max(initial=longest))

    def _add(self, rule: Rule, votes: Votes) -> None:
        self._taken.add(rule.conditions)
        rule.degrees(self._sample, self._degrees[len(self.rules)])
        original = self._original_of(rule, votes)
        if original is None:
            self.rules.append(rule)
            self.weights, self._copies = np.append(self.weights, 0), np.append(self._copies, 1)
        else:
            self._copies[original] += 1

    def _original_of(self, rule: Rule, votes: Votes) -> int | None:
        """The rule that this one would only repeat, to share out a weight that the ridge holds back."""
        degrees = self._degrees[len(self.rules)]
        pull = np.einsum("i,i", votes.by_row(rule.class_)[0], degrees)
        is_held_back = pull <= settings.COPY_PULL * self._ridges[rule.class_] * self.weights
        cosines = {
            number: _cosine(degrees, self._degrees[number])
            for number, other in enumerate(self.rules)
            if other.class_ == rule.class_ and is_held_back[number]
        }
        nearest = max(cosines, key=cosines.__getitem__, default=None)
        return nearest if nearest is not None and cosines[nearest] >= settings.COPY_COSINE else None

    def _votes(self) -> Votes:
        return Votes(self._sample, self._masses, self.rules, self._degrees[: len(self.rules)], self.weights)

    def _next_rule(self, votes: Votes) -> Rule | None:
        finds: dict[int, Find] = {}
        for rank, class_ in enumerate(np.argsort(-self._hopes, kind="stable").tolist()):
            if rank >= settings.CLASSES_TRIED and (finds or not self._hopes[class_]):
                break
            find = self._search.best(*votes.by_row(class_), self._ridges[class_], self._taken)
            self._hopes[class_] = 0
            if find and find.gain > 0:
                finds[class_], self._hopes[class_] = find, find.gain
        if not finds:
            return None
        class_, find = max(finds.items(), key=lambda pair: pair[1].gain)
        return Rule(find.conditions, 1 - class_ if find.is_against else class_)

    def _fit(self, tolerance: float) -> None:
        longest, last = settings.LONGEST_STEP, np.zeros(len(self.rules))
        for _ in range(_MOST_STEPS):
            step = self.step(*self._votes().by_rule(self._work), longest)
            if step @ last < 0:
                longest /= 2
            self.weights, last = self.weights + step, step
            if np.abs(step).max(initial=0) < tolerance:
                break
        if len(self._sample.counts) == 2:
            self._turn_negative_votes()
        elif (self.weights < 0).any():
            self._drop(int(self.weights.argmin()))
            self._fit(tolerance)

    def _turn_negative_votes(self) -> None:
        """A vote against one of two classes is a vote for the other."""
        for number in np.flatnonzero(self.weights < 0):
            self.rules[number] = replace(self.rules[number], class_=1 - self.rules[number].class_)
        self.weights = np.abs(self.weights)

    def _drop(self, number: int) -> None:
        del self.rules[number]
        self.weights, self._copies = np.delete(self.weights, number), np.delete(self._copies, number)
        self._degrees[number : len(self.rules)] = self._degrees[number + 1 : len(self.rules) + 1]
