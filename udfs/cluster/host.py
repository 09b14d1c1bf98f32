"""A worker's side of one search. It opens the root once, and runs the tasks that it is given."""

import threading
import time
from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np

from sqlmine.udfs.cluster.strides import Stride
from sqlmine.udfs.core.budget import Budget
from sqlmine.udfs.core.request import Request
from sqlmine.udfs.core.results import Bar, Results, Share, Standing
from sqlmine.udfs.core.runner import Runner
from sqlmine.udfs.core.tasks import Plan, Root
from sqlmine.udfs.core.workspace import Workspace

# A task runs this many times as long as it took to reach its node before it may pause.
_LEAST_YIELD = 8


class Batch(NamedTuple):
    strides: list[Stride]
    seconds: float  # After these, what is not done goes back.
    standing: Standing


class Outcome(NamedTuple):
    share: Share
    tallies: list[tuple[range, np.ndarray]]
    done: int
    left: list[Stride]
    seconds: float


class Host:
    """It is made by the caller, and travels before its first batch."""

    def __init__(self, request: Request, plan: Plan, results: Results) -> None:
        self._request, self._plan, self._blank = request, plan._replace(data=None), results.blank()
        self._set_up()

    def __getstate__(self) -> tuple[Any, ...]:
        return self._request, self._plan, self._blank

    def __setstate__(self, state: tuple[Any, ...]) -> None:
        self._request, self._plan, self._blank = state
        self._set_up()

    def _set_up(self) -> None:
        self._budget, self._lock = Budget(self._request), threading.Lock()
        self._root: Root | None = None

    def run(self, data: Any, data_size: int, batch: Batch, is_cancelled: Callable[[], bool]) -> Outcome:
        root = self.open(data, data_size, is_cancelled)
        part, start = self._blank.blank(batch.standing), time.monotonic()
        deadline = start + batch.seconds
        tallies, left, done = [], [], 0
        strides = sorted(batch.strides, key=lambda stride: stride.path)
        with (
            Runner(self._request, is_cancelled, budget=self._budget) as runner,
            runner.workspace(self._blank.blank()) as work,
        ):
            trail = _Trail(root, work)
            for stride in strides:
                if done and time.monotonic() > deadline:
                    break
                left += _search(runner, trail, stride, part, deadline)
                done += 1
                if root.tallies is not None:
                    tallies.append((stride.branches, root.tallies[stride.branches]))
        return Outcome(part.share(), tallies, done, left + strides[done:], time.monotonic() - start)

    def raise_bar(self, bar: Bar) -> None:
        """Reaches the tasks that are running."""
        for desk in self._budget.desks.copy() if self._root else ():
            desk.results.raise_bar(bar)

    def open(self, data: Any, data_size: int, is_cancelled: Callable[[], bool]) -> Root:
        """The caller has the root's own rows, so they are dropped here."""
        with self._lock:
            if self._root is None:
                with Runner(self._request, is_cancelled) as runner, runner.desk(self._blank.blank()) as desk:
                    root = self._plan._replace(data=data).open(desk.work)
                    self._budget.take(data_size + desk.size)
                    self._root, self._root_memory = root, desk.scratch
            return self._root


class _Trail:
    """The open nodes from the root down, which neighbouring tasks share. Earlier tasks have written their rows."""

    def __init__(self, root: Root, work: Workspace) -> None:
        self._work = work
        self._path: tuple[int, ...] = ()
        self._nodes = [(root, work.scratch_used)]  # Each with the end of its scratch memory.

    def follow(self, path: tuple[int, ...]) -> Root:
        while path[: len(self._path)] != self._path:
            self._path = self._path[:-1]
            self._nodes.pop()
        node, self._work.scratch_used = self._nodes[-1]
        for branch in path[len(self._path) :]:
            assert node.descend
            node = node.descend(self._work, node.branches + branch)
            self._nodes.append((node, self._work.scratch_used))
        self._path = path
        return node


def _search(runner: Runner, trail: _Trail, stride: Stride, part: Results, deadline: float) -> list[Stride]:
    """Returns what is left of the stride."""
    start = time.monotonic()
    node = trail.follow(stride.path)
    with runner.desk(part) as desk:
        # The branches of a top-k search's node depend on the bar, so another process could not find them again.
        if not part.is_ranked:
            desk.deadline = max(deadline, start + _LEAST_YIELD * (time.monotonic() - start))
        node.prepare(desk.work)(node.branches + stride.branches.start, stride.branches.step)
        return stride.rest(desk.left)
