"""The one task runner: threads, Ctrl-C, progress and the memory limit."""

import copy
import ctypes
import itertools
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import Self

import numpy as np

from sqlmine.udfs.core.errors import MiningError, Stopped
from sqlmine.udfs.core.request import Request
from sqlmine.udfs.core.results import Results
from sqlmine.udfs.core.workspace import EXPECT_ROWS, FUEL, GROW_SCRATCH, NEW_BLOCK, Workspace
from sqlmine.udfs.status import Progress

# Searches the branches `first`, `first + step` and so on. Tasks share nothing that changes.
Task = Callable[[int, int], None]

_TASKS_PER_THREAD = 64
_FIRST_SCRATCH = 1 << 20
_Callback = ctypes.CFUNCTYPE(ctypes.c_int64, ctypes.c_int64, ctypes.c_int64)


@dataclass
class _Shared:
    """The state of a call, whichever of its searches changes it."""

    progress: Progress | None = None
    failure: BaseException | None = None
    scratch_sizes: dict[int, int] = field(default_factory=dict)
    held: int = 0


class Runner:
    """Runs the searches of one call."""

    def __init__(self, request: Request, is_interrupted: Callable[[], bool]) -> None:
        self._threads, self._memory_limit = request.threads, request.memory_limit
        self._most_tasks = _TASKS_PER_THREAD * request.threads
        self._is_interrupted = is_interrupted
        self._function, self._narrowing = request.function, request.narrowing
        self._shared = _Shared()
        self._tasks = self._tasks_done = 0

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        if self._shared.progress:
            self._shared.progress.close()

    @contextmanager
    def workspace(self, results: Results) -> Iterator[Workspace]:
        """A workspace for kernels on this thread. Its scratch memory lasts as long as the block."""
        work = Workspace(fuel=FUEL)
        scratch: list[np.ndarray] = []
        callback = _Callback(lambda request, amount: self._serve(work, scratch, results, request, amount))
        work.runner = ctypes.cast(callback, ctypes.c_void_p).value or 0
        results.attach(work)
        try:
            yield work
            results.collect(work)
        except BaseException as error:
            raise self._fail(error) from None
        finally:
            self._shared.scratch_sizes.pop(id(work), None)
            scratch.clear()  # The callback is in a reference cycle, so this would otherwise wait for the collector.

    def run(self, results: Results, branches: int, prepare: Callable[[Workspace], Task]) -> None:
        """Deals the branches into tasks. Each thread calls `prepare` once, then takes tasks until none is left."""
        tasks = self._tasks = min(branches, self._most_tasks)
        self._tasks_done = 0
        queue = itertools.count()

        def work_through_queue() -> None:
            with self.workspace(results) as work:
                task = prepare(work)
                while (first := next(queue)) < tasks and self._shared.failure is None:
                    task(first, tasks)
                    self._tasks_done += 1

        if min(self._threads, tasks) < 2:
            return work_through_queue()
        with ThreadPoolExecutor(self._threads) as pool:
            helpers = [pool.submit(work_through_queue) for _ in range(min(self._threads, tasks) - 1)]
            work_through_queue()
        for helper in helpers:
            helper.result()

    @contextmanager
    def sharing(self, threads: int) -> Iterator["Runner"]:
        """A runner for searches beside others, on fewer threads. All share the limits, and stop if one fails."""
        part = copy.copy(self)
        part._threads, part._most_tasks = threads, self._most_tasks if threads > 1 else 1
        try:
            yield part
        except BaseException as error:
            raise self._fail(error) from None

    def keep(self, size: int) -> None:
        """Counts bytes that stay taken against the memory limit."""
        self._check_memory(size)
        self._shared.held += size

    @contextmanager
    def holding(self, size: int) -> Iterator[None]:
        """Counts bytes that the miner is about to take against the memory limit."""
        self.keep(size)
        yield
        self._shared.held -= size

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

    def _check_memory(self, more: int) -> None:
        if more + self._shared.held + sum(self._shared.scratch_sizes.copy().values()) > self._memory_limit:
            raise MiningError(
                f"the search needs more than the memory_limit of {self._memory_limit / 2**20:,.0f} MiB. "
                f"Raise it with SET memory_limit, or ask for less with {self._narrowing}."
            )

    def _serve(self, work: Workspace, scratch: list[np.ndarray], results: Results, request: int, amount: int) -> bool:
        """Answers a kernel. False makes it unwind, since an exception cannot cross its frames."""
        try:
            if request == NEW_BLOCK:
                results.renew_block(work, amount)
            elif request == EXPECT_ROWS:
                results.expect(amount)
            elif request == GROW_SCRATCH:
                self._shared.scratch_sizes[id(work)] = self._shared.scratch_sizes.get(id(work), 0) + amount
            self._refuel(work, results)
            if request == GROW_SCRATCH:
                # Spans in the old memory stay valid, and the pages of the new are not touched until they are used.
                scratch.append(np.empty(max(2 * amount, _FIRST_SCRATCH), np.uint8))
                work.scratch_address, work.scratch_size = scratch[-1].ctypes.data, len(scratch[-1])
        except BaseException as error:
            self._fail(error)
        return self._shared.failure is None

    def _refuel(self, work: Workspace, results: Results) -> None:
        self.check_in()
        self._check_memory(results.size)
        results.update_bar(work)
        work.fuel = FUEL
        # Started by the first check-in, so that compiling does not count as a long search.
        self._shared.progress = self._shared.progress or Progress(self._function)
        self._shared.progress.update(self._tasks_done, self._tasks, results.rows)
