"""A Dask cluster of processes on loopback, and a simulated one of any size. The tests use both too."""

import heapq
import logging
import pickle
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from types import SimpleNamespace
from typing import Any
from unittest.mock import patch

import duckdb
from distributed import Client, LocalCluster

from sqlmine.registration import use_scheduler
from sqlmine.udfs.cluster import clients, dask_workers, host
from sqlmine.udfs.cluster.host import Batch, Host, Outcome
from sqlmine.udfs.cluster.parcel import pack
from sqlmine.udfs.core import runner

_LOOPBACK = "127.0.0.1"


@dataclass
class Loopback:
    address: str
    client: Client
    folder: str
    processes: list[subprocess.Popen] = field(default_factory=list)

    def add_workers(self, count: int, threads: int = 1, **options: Any) -> list[subprocess.Popen]:
        """The options are those of `Popen`."""
        command = [sys.executable, "-m", "distributed.cli.dask_worker", self.address, "--no-nanny", "--no-dashboard"]
        command += ["--host", _LOOPBACK, "--dashboard-address", f"{_LOOPBACK}:0", "--nthreads", str(threads)]
        command += ["--memory-limit", "0", "--local-directory", self.folder]
        wanted = len(self.client.nthreads()) + count
        added = [subprocess.Popen(command, stderr=subprocess.DEVNULL, **options) for _ in range(count)]
        self.processes += added
        self.client.wait_for_workers(wanted, timeout=120)
        return added


@contextmanager
def loopback_cluster() -> Iterator[Loopback]:
    """It starts with no worker."""
    options = {"host": _LOOPBACK, "dashboard_address": f"{_LOOPBACK}:0", "scheduler_kwargs": {"dashboard": False}}
    with (
        tempfile.TemporaryDirectory() as folder,
        LocalCluster(n_workers=0, silence_logs=logging.CRITICAL, **options) as scheduler,
        Client(scheduler, set_as_default=False) as client,
    ):
        cluster = Loopback(scheduler.scheduler_address, client, folder)
        try:
            yield cluster
        finally:
            if ours := clients._clients.pop(cluster.address, None):
                ours.close()  # Or it would log that it has lost the scheduler.
            for process in cluster.processes:
                process.kill()
                process.wait()


@dataclass
class Simulation:
    """Runs each batch here and now, and lets it end on a clock as if each thread were a machine."""

    threads: int
    latency: float = 0  # What a batch's way there and back adds to its time.
    dispatch: float = 0  # What a batch costs the caller, who handles one at a time.
    bytes_per_second: float = float("inf")  # Of the caller's link.

    clock: float = 0
    spent: float = 0  # The real time of all that the clock stands for.
    batch_times: list[float] = field(default_factory=list)
    deepest: int = 0  # The longest path of a task.
    _ends: list[tuple[float, int, Outcome]] = field(default_factory=list)

    @property
    def busy(self) -> int:
        return len(self._ends)

    def begin(self, data: Any, search: Host, check_in: object) -> None:
        """Workers pass the data on, so each doubling of its holders takes one transfer. All then open the root."""
        start = time.thread_time()
        self._data, self._host = (pickle.loads(pickle.dumps(pack(each))).unpacked() for each in (data, search))
        self._host.open(self._data, 0, bool)
        opening = time.thread_time() - start
        self.spent += opening
        self.clock += opening + 2 * self.latency + self.threads.bit_length() * pack(data).size / self.bytes_per_second

    def submit(self, batch: Batch) -> None:
        start = time.thread_time()
        outcome = self._host.run(self._data, 0, batch, bool)
        self.batch_times.append(time.thread_time() - start)
        self.spent += self.batch_times[-1]
        self.deepest = max(self.deepest, *(len(stride.path) for stride in batch.strides))
        self.clock += self.dispatch
        heapq.heappush(self._ends, (self.clock + self.latency + self.batch_times[-1], len(self.batch_times), outcome))

    def finished(self) -> list[Outcome]:
        end, _, outcome = heapq.heappop(self._ends)
        self.clock = max(self.clock, end) + sum(data.nbytes for _, data in outcome.share.blocks) / self.bytes_per_second
        return [outcome]

    def announce(self, bar: object) -> None:
        """Its batches have already run."""

    def close(self) -> None:
        """It holds nothing outside this process."""


@contextmanager
def searching_on(con: duckdb.DuckDBPyConnection, workers: str | Simulation) -> Iterator[None]:
    """The connection's searches go to the scheduler at this address, or to a simulation."""
    if isinstance(workers, Simulation):
        with (
            patch.object(clients, "checked_client"),
            patch.object(dask_workers, "DaskWorkers", return_value=workers),
            # Batches pause by the processor's time too, so that a busy machine changes nothing.
            patch.object(host, "time", SimpleNamespace(monotonic=time.thread_time)),
            patch.object(runner, "time", SimpleNamespace(monotonic=time.thread_time)),
            searching_on(con, "simulated"),
        ):
            yield
        return
    use_scheduler(con, workers, "register")
    try:
        yield
    finally:
        con.execute("RESET VARIABLE sqlmine_scheduler")
