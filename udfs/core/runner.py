"""The one task runner: threads, Ctrl-C, progress and the memory limit."""

import ctypes
import itertools
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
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


class Runner:
    """Runs the searches of one call."""

    def __init__(self, request: Request, is_interrupted: Callable[[], bool]) -> None:
        self._threads, self._memory_limit = request.threads, request.memory_limit
        self._is_interrupted = is_interrupted
        self._function = request.function
        self._progress: Progress | None = None
        self._failure: BaseException | None = None
        self._scratch_sizes: dict[int, int] = {}
        self._tasks = self._tasks_done = 0
        self._held = 0

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        if self._progress:
            self._progress.close()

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
            # The first failure stops the other threads, and is the one reported.
            if self._failure is None and not isinstance(error, Stopped):
                self._failure = error
            raise self._failure or error from None
        finally:
            self._scratch_sizes.pop(id(work), None)
            scratch.clear()  # The callback is in a reference cycle, so this would otherwise wait for the collector.

    def run(self, results: Results, branches: int, prepare: Callable[[Workspace], Task]) -> None:
        """Deals the branches into tasks. Each thread calls `prepare` once, then takes tasks until none is left."""
        tasks = self._tasks = min(branches, _TASKS_PER_THREAD * self._threads)
        self._tasks_done = 0
        queue = itertools.count()

        def work_through_queue() -> None:
            with self.workspace(results) as work:
                task = prepare(work)
                while (first := next(queue)) < tasks and self._failure is None:
                    task(first, tasks)
                    self._tasks_done += 1

        with ThreadPoolExecutor(self._threads) as pool:
            helpers = [pool.submit(work_through_queue) for _ in range(min(self._threads, tasks) - 1)]
            work_through_queue()
        for helper in helpers:
            helper.result()

    @contextmanager
    def holding(self, size: int) -> Iterator[None]:
        """Counts bytes that the miner is about to take against the memory limit."""
        self._check_memory(size)
        self._held += size
        yield
        self._held -= size

    def _check_memory(self, more: int) -> None:
        if more + self._held + sum(self._scratch_sizes.copy().values()) > self._memory_limit:
            raise MiningError(
                f"the search needs more than the memory_limit of {self._memory_limit / 2**20:,.0f} MiB. "
                "Raise it with SET memory_limit, or ask for less with a higher threshold, max_length or top_k."
            )

    def _serve(self, work: Workspace, scratch: list[np.ndarray], results: Results, request: int, amount: int) -> bool:
        """Answers a kernel. False makes it unwind, since an exception cannot cross its frames."""
        try:
            if request == NEW_BLOCK:
                results.renew_block(work, amount)
            elif request == EXPECT_ROWS:
                results.expect(amount)
            elif request == GROW_SCRATCH:
                self._scratch_sizes[id(work)] = self._scratch_sizes.get(id(work), 0) + amount
            self._check_in(work, results)
            if request == GROW_SCRATCH:
                # Spans in the old memory stay valid, and the pages of the new are not touched until they are used.
                scratch.append(np.empty(max(2 * amount, _FIRST_SCRATCH), np.uint8))
                work.scratch_address, work.scratch_size = scratch[-1].ctypes.data, len(scratch[-1])
        except BaseException as error:
            self._failure = self._failure or error
        return self._failure is None

    def _check_in(self, work: Workspace, results: Results) -> None:
        if self._is_interrupted():
            raise MiningError("interrupted")
        self._check_memory(results.size)
        results.update_bar(work)
        work.fuel = FUEL
        # Started by the first check-in, so that compiling does not count as a long search.
        self._progress = self._progress or Progress(self._function)
        self._progress.update(self._tasks_done, self._tasks, results.rows)
