"""Sends a search to Dask's workers, and its batches to whichever is free. Dask repeats those of a worker that dies."""

import asyncio
import concurrent.futures
import time
from collections.abc import Callable
from functools import cached_property
from typing import Any, cast

from distributed import Client, Future, KilledWorker, Worker, get_worker

from sqlmine.udfs.cluster import release
from sqlmine.udfs.cluster.clients import POLL_SECONDS, checked_client, explaining, finish, start
from sqlmine.udfs.cluster.host import Batch, Host, Outcome
from sqlmine.udfs.cluster.parcel import Parcel, pack
from sqlmine.udfs.core.errors import MiningError
from sqlmine.udfs.core.results import Bar

_NEWS_SECONDS = 0.25
_NO_WORKER = "sqlmine-keeps-its-copies"


class DaskWorkers:
    def __init__(self, scheduler: str) -> None:
        self._scheduler = scheduler
        self._running: set[concurrent.futures.Future[Outcome | MiningError]] = set()
        self._data: Any = None
        # The data, then the host. Each is followed by the tasks that keep its copies.
        self._sent: list[list[Future]] = []
        self._bar: Bar | None = None
        self._counted_at = self._announced_at = 0.0
        self._check_in: Callable[[], None] = lambda: None
        self.threads = 0

    @cached_property
    def _client(self) -> Client:
        return checked_client(self._scheduler, self._check_in)

    @property
    def busy(self) -> int:
        return len(self._running)

    def begin(self, data: Any, host: Host, check_in: Callable[[], None]) -> None:
        self._check_in = check_in
        with explaining(self._scheduler):
            workers = self._count_workers()
            del self._sent[1 if data is self._data else 0 :]
            self._data, self._announced_at = data, time.monotonic()
            for contents in (data, host)[len(self._sent) :]:
                self._sent.append(finish(self._client, self._broadcast(pack(contents), workers), check_in))

    async def _broadcast(self, parcel: Parcel, workers: int) -> list[Future]:
        """Dask drops a copy for which no task waits, and would send it again. So tasks that never run come first."""
        sent = await self._client.scatter(parcel, hash=False, asynchronous=True)
        keepers = self._client.map(id, [sent] * workers, workers=[_NO_WORKER], pure=False)
        keys = [keeper.key for keeper in keepers]
        while None in (await self._client.scheduler.get_task_status(keys=keys)).values():
            await asyncio.sleep(0.001)
        await self._client.replicate([sent], asynchronous=True)
        return [sent, *keepers]

    def submit(self, batch: Batch) -> None:
        (data, *_), (host, *_) = self._sent
        with explaining(self._scheduler):
            task = _Task(release.RELEASE, batch)
            self._running.add(self._client.get_executor(pure=False).submit(_search, task, data, host))

    def finished(self) -> list[Outcome]:
        done, self._running = concurrent.futures.wait(self._running, POLL_SECONDS, "FIRST_COMPLETED")
        with explaining(self._scheduler):
            if time.monotonic() > self._counted_at + _NEWS_SECONDS:
                self._count_workers()
            return [self._outcome(future) for future in done]

    def announce(self, bar: Bar) -> None:
        """A new batch brings the bar with it, so this is for those that run long."""
        if self._running and bar != self._bar and time.monotonic() > self._announced_at + _NEWS_SECONDS:
            self._bar, self._announced_at = bar, time.monotonic()
            key = self._sent[1][0].key
            start(self._client, self._client.run(_raise_bar, key, bar, on_error="ignore", asynchronous=True))

    def close(self) -> None:
        """Cancelling the data cancels every task that needs it."""
        if self._sent and self._client.status == "running":
            start(self._client, self._client.cancel([futures[0] for futures in self._sent], asynchronous=True))
        self._sent, self._data, self._check_in = [], None, lambda: None

    def _count_workers(self) -> int:
        threads = finish(self._client, self._client.nthreads(asynchronous=True), self._check_in)
        if not threads:
            raise MiningError(f"the scheduler {self._scheduler!r} has no worker. Start one with `dask worker`.")
        self.threads, self._counted_at = sum(threads.values()), time.monotonic()
        return len(threads)

    def _outcome(self, future: concurrent.futures.Future[Outcome | MiningError]) -> Outcome:
        if future.cancelled() or isinstance(future.exception(), KilledWorker):
            raise MiningError(
                f"the search was lost with the scheduler {self._scheduler!r}, or with all workers that ran it. "
                "See their logs. If they ran out of memory, SET memory_limit below what a worker has."
            )
        if isinstance(outcome := future.result(), MiningError):
            raise outcome
        return outcome


class _Task:
    """Dask would look through a tuple's items for tasks of its own."""

    def __init__(self, callers_release: str, batch: Batch) -> None:
        self.release, self.batch = callers_release, batch


def _search(task: _Task, data: Parcel, host: Parcel) -> Outcome | MiningError:
    """Runs on a worker. A user's error is no fault for the worker's log, so it returns as a value."""
    worker = get_worker()
    if task.release != release.RELEASE:  # It joined after the caller's check.
        return release.other_release(worker.address, release.RELEASE, task.release)
    # Dask cannot stop a thread. It only marks the task, also when the caller has gone.
    state = worker.state.tasks.get(worker.get_current_task())

    def is_cancelled() -> bool:
        return state is None or state.state == "cancelled"

    try:
        return host.unpacked().run(data.unpacked(), data.size, task.batch, is_cancelled)
    except MiningError as error:
        return MiningError(str(error))


def _raise_bar(key: str, bar: Bar, dask_worker: Worker) -> None:
    cast(Parcel, dask_worker.data[key]).unpacked().raise_bar(bar)
