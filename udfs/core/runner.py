"""The one task runner: threads, Ctrl-C, progress and the memory limit."""

import copy
import itertools
import threading
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from functools import partial
from typing import Any, Self

from sqlmine.udfs.core.budget import Budget
from sqlmine.udfs.core.desk import Desk
from sqlmine.udfs.core.errors import MiningError, Stopped
from sqlmine.udfs.core.request import Request
from sqlmine.udfs.core.results import Results
from sqlmine.udfs.core.tasks import TASKS_PER_THREAD, Cluster, Plan, Root, Task
from sqlmine.udfs.core.workspace import CHECK_IN, EXPECT_ROWS, FUEL, GROW_SCRATCH, LEAVE, NEW_BLOCK, Workspace
from sqlmine.udfs.status import Progress

_STEPS_WORTH_A_THREAD = 125_000


@dataclass
class _Shared:
    """The state of a call, whichever of its searches changes it."""

    progress: Progress | None = None
    failure: BaseException | None = None


def _starts(thread: threading.Thread) -> bool:
    try:
        thread.start()
    except RuntimeError:  # The system has no room for another thread.
        return False
    return True


class Runner:
    """Runs the searches of one call."""

    def __init__(
        self,
        request: Request,
        is_interrupted: Callable[[], bool],
        cluster: Cluster | None = None,
        budget: Budget | None = None,
    ) -> None:
        self._function, self._threads = request.function, request.threads
        self._most_tasks = TASKS_PER_THREAD * request.threads
        self._is_interrupted, self._cluster, self._budget = is_interrupted, cluster, budget or Budget(request)
        self._shared = _Shared()
        self._idle_desks: list[Desk] = []
        self._tasks = self._tasks_done = 0

    def __enter__(self) -> Self:
        return self

    def __exit__(self, _: object, error: BaseException | None, __: object) -> None:
        self._shared.failure = None  # Its traceback leads back here, and would keep the results until a collection.
        if self._shared.progress:
            self._shared.progress.close()
        if self._cluster:
            self._cluster.close()
        if isinstance(error, MemoryError):
            raise self._budget.refused_by_system() from None

    @property
    def is_local(self) -> bool:
        """Then a root is opened only once, so a call's last search may spoil its data."""
        return self._cluster is None

    @contextmanager
    def desk(self, results: Results) -> Iterator[Desk]:
        """A place for kernels on this thread. Its scratch memory lasts as long as the block."""
        try:
            desk = self._idle_desks.pop()
        except IndexError:
            desk = Desk()
        desk.open(results, self._serve)
        self._budget.desks.add(desk)
        try:
            yield desk
            results.collect(desk.work)
        except BaseException as error:
            raise self._fail(error) from None
        finally:
            self._budget.desks.remove(desk)
            desk.close()
        self._idle_desks.append(desk)

    @contextmanager
    def workspace(self, results: Results) -> Iterator[Workspace]:
        with self.desk(results) as desk:
            yield desk.work

    def search(self, results: Results, open_root: Callable[..., Root], data: Any, **settings: Any) -> Root:
        """Opens a root and runs its tasks, on the cluster if there is one. `Plan` describes the arguments."""
        plan = Plan(open_root, data, settings)
        with self.desk(results) as desk:
            root = plan.open(desk.work)
            if self._cluster and root.branches:
                self._cluster.run(plan, root, results, partial(self._watch, results))
            else:
                self._run_from(desk, root.branches, root.prepare)
        return root

    def run(self, results: Results, branches: int, prepare: Callable[[Workspace], Task]) -> None:
        """Deals the branches into tasks, in this process. Each thread calls `prepare` once."""
        with self.desk(results) as desk:
            self._run_from(desk, branches, prepare)

    def _run_from(self, desk: Desk, branches: int, prepare: Callable[[Workspace], Task]) -> None:
        tasks = self._tasks = min(branches, self._most_tasks)
        self._tasks_done = 0
        queue = itertools.count()

        def work_through_queue(work: Workspace) -> None:
            task = prepare(work)
            while (first := next(queue)) < tasks and self._shared.failure is None:
                task(first, tasks)
                self._tasks_done += 1

        def help_out() -> None:
            with self.workspace(desk.results) as work:
                work_through_queue(work)

        self.with_helpers(partial(work_through_queue, desk.work), help_out, min(self._threads, tasks) - 1)

    def shares(self, size: int, steps: int, own_steps: int = 0) -> list[tuple[int, int]]:
        """Cuts `range(size)` into as many ranges as a pass is worth threads. Each thread also costs `own_steps`."""
        shares = max(1, min(self._threads, steps // max(_STEPS_WORTH_A_THREAD, own_steps)))
        return list(itertools.pairwise(size * share // shares for share in range(shares + 1)))

    def at_once(self, jobs: Sequence[Callable[[], object]]) -> None:
        """Runs short jobs, each on a thread of its own."""
        queue = iter(jobs)

        def work_through_queue() -> None:
            for job in queue:
                job()

        self.with_helpers(work_through_queue, work_through_queue, len(jobs) - 1)

    def with_helpers(self, job: Callable[[], None], help_out: Callable[[], None], helpers: int) -> None:
        """Runs the job here, while other threads help with its queue. It must be able to do without them."""

        def attempt(part: Callable[[], None]) -> None:
            try:
                part()
            except BaseException as error:
                self._fail(error)

        threads = [threading.Thread(target=attempt, args=(help_out,)) for _ in range(helpers)]
        started = list(itertools.takewhile(_starts, threads))
        attempt(job)
        for thread in started:
            thread.join()
        if self._shared.failure:
            raise self._shared.failure

    def alone(self) -> Runner:
        """A runner for small searches on this thread, beside others. All share the limits, and stop if one fails."""
        part = copy.copy(self)
        part._threads, part._most_tasks, part._cluster = 1, 1, None
        return part

    def keep(self, size: int) -> None:
        """Counts bytes that stay taken against the memory limit."""
        self._budget.take(size)

    @contextmanager
    def holding(self, size: int) -> Iterator[None]:
        """Counts bytes that the miner is about to take against the memory limit."""
        self._budget.take(size)
        yield
        self._budget.give_back(size)

    def check_in(self) -> None:
        """Raises if the call should stop."""
        if self._shared.failure:
            raise Stopped
        if self._is_interrupted():
            raise MiningError("interrupted")

    def _fail(self, error: BaseException) -> BaseException:
        """The first failure stops the other threads, and is the one reported."""
        if self._shared.failure is None and not isinstance(error, Stopped):
            self._shared.failure = error
        return self._shared.failure or error

    def _serve(self, desk: Desk, request: int, amount: int) -> bool:
        """Answers a kernel. False makes it unwind, since an exception cannot cross its frames."""
        work, results = desk.work, desk.results
        try:
            if request == CHECK_IN:
                work.fuel, work.is_late = FUEL, time.monotonic() > desk.deadline
            elif request == NEW_BLOCK:
                results.renew_block(work, amount)
            elif request == EXPECT_ROWS:
                results.expect(amount)
            elif request == LEAVE:
                desk.left.append(amount)
            elif request == GROW_SCRATCH:
                self._budget.check(amount - work.scratch_size)
                desk.grow(amount)
            self._watch(results, self._tasks_done, self._tasks)
            results.update_bar(work)
        except BaseException as error:
            self._fail(error)
        return self._shared.failure is None

    def _watch(self, results: Results, tasks_done: int, tasks: int) -> None:
        self.check_in()
        self._budget.check()
        # Started by the first check-in, so that compiling does not count as a long search.
        self._shared.progress = self._shared.progress or Progress(self._function)
        self._shared.progress.update(tasks_done, tasks, results.rows)
