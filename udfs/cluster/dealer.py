"""The caller's side: keeps every worker thread busy with a batch of tasks, and gathers the rows."""

import heapq
import math
from collections.abc import Callable, Iterable
from typing import Any, Protocol

from sqlmine.udfs.cluster.host import Batch, Host, Outcome
from sqlmine.udfs.cluster.strides import Stride
from sqlmine.udfs.core.request import Request
from sqlmine.udfs.core.results import Bar, Results
from sqlmine.udfs.core.tasks import TASKS_PER_THREAD, Plan, Root

# How long a batch runs before it hands back the rest.
_LEAST_SECONDS, _MOST_SECONDS = 0.04, 0.5
# About what a batch costs Dask's scheduler, which handles one at a time.
_DISPATCH_SECONDS = 0.002


class Workers(Protocol):
    threads: int

    @property
    def busy(self) -> int:
        """The number of batches that are out."""

    def begin(self, data: Any, host: Host, check_in: Callable[[], None]) -> None:
        """Readies the workers for a search. `check_in` raises if the call should stop."""

    def submit(self, batch: Batch) -> None: ...

    def finished(self) -> list[Outcome]:
        """Waits a moment. Each batch has exactly one outcome, however often a worker had to begin it."""

    def announce(self, bar: Bar) -> None: ...

    def close(self) -> None: ...


class _Queue:
    """Tasks come in the order of their paths, so that a batch has few nodes to open on the way.

    Neighbouring branches are alike in size, so a hash parts them.
    """

    def __init__(self, strides: Iterable[Stride]) -> None:
        self._heap: list[tuple[tuple[int, ...], int, int, Stride]] = []
        self.add(strides)

    def __len__(self) -> int:
        return len(self._heap)

    def add(self, strides: Iterable[Stride]) -> None:
        for stride in strides:
            heapq.heappush(self._heap, (stride.path, hash(stride), stride.branches.start, stride))

    def take(self, count: int) -> list[Stride]:
        return [heapq.heappop(self._heap)[-1] for _ in range(count)]


class Dealer:
    def __init__(self, request: Request, workers: Workers) -> None:
        self._request, self._workers = request, workers

    def run(self, plan: Plan, root: Root, results: Results, check_in: Callable[[int, int], None]) -> None:
        workers, done, worked = self._workers, 0, 0.0
        workers.begin(plan.data, Host(self._request, plan, results), lambda: check_in(0, root.branches))
        waiting = _Queue(Stride((), range(-root.branches, 0)).cut(TASKS_PER_THREAD * workers.threads))
        while waiting or workers.busy:
            check_in(done, done + workers.busy + len(waiting))
            self._deal(waiting, results, done, worked)
            for outcome in workers.finished():
                results.merge(outcome.share)
                if root.tallies is not None:
                    for branches, tallies in outcome.tallies:
                        root.tallies[branches] = tallies
                waiting.add(outcome.left)
                done, worked = done + outcome.done, worked + outcome.seconds
            if results.is_ranked:
                workers.announce(results.standing.bar)

    def _deal(self, waiting: _Queue, results: Results, done: int, worked: float) -> None:
        """Batches shrink as the tasks run out, but not below what repays the sending.

        They are brief at first and when tasks are scarce, so that large tasks soon fall into smaller ones.
        """
        workers, threads = self._workers, self._workers.threads
        brief = max(_LEAST_SECONDS, _DISPATCH_SECONDS * threads)
        worth_sending = brief * done / worked if worked else math.inf
        while waiting and workers.busy < threads:
            share = len(waiting) / (2 * threads)
            size = math.ceil(max(share, min(worth_sending, len(waiting) / (threads - workers.busy))))
            seconds = max(brief, min(worked / threads / 4, _MOST_SECONDS)) if share > 1 else brief
            workers.submit(Batch(waiting.take(size), seconds, results.standing))

    def close(self) -> None:
        self._workers.close()
