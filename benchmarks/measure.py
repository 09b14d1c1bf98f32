"""Time and memory."""

import gc
import math
import multiprocessing
import os
import re
import signal
import time
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import ProcessPoolExecutor
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from typing import Any

import duckdb
import numpy as np

Job = Callable[[], object]
REPEATS = 3
_TRIAL_MARGIN = 1.25


def seconds(job: Job, touch: int = 0, check: Callable[[Any], None] | None = None) -> float:
    """One run, with the collector off. Freeing the result is not counted.

    A virtual machine may hand freed memory back to its host, and then the first touch of a page costs eight times
    as much. Touching and freeing `touch` bytes just before the run takes that noise away, for both sides alike.
    """
    np.ones(touch, np.uint8)
    gc.disable()
    try:
        start = time.perf_counter()
        result = job()
        elapsed = time.perf_counter() - start
        if check:
            check(result)
        del result
        return elapsed
    finally:
        gc.enable()


def best_seconds(*jobs: Job, touch: int = 0, check: Callable[[Any], None] | None = None) -> float:
    """The best of three runs of the fastest of these jobs. `check` gets the first job's first result."""
    best = min(seconds(jobs[0], touch, check), *(seconds(jobs[0], touch) for _ in range(REPEATS - 1)))
    for job in jobs[1:]:
        if _ends_within(job, _TRIAL_MARGIN * best + 0.1, touch):
            best = min(best, best_seconds(job, touch=touch))
    return best


def _ends_within(job: Job, limit: float, touch: int) -> bool:
    """Tries a rival job in a child process, since the slower of two miners can take minutes."""
    np.ones(touch, np.uint8)
    if (child := os.fork()) == 0:
        try:
            signal.setitimer(signal.ITIMER_REAL, limit)
            seconds(job, check=lambda _: os._exit(0))
        finally:
            os._exit(1)
    return os.waitpid(child, 0)[1] == 0


def to_arrow(con: duckdb.DuckDBPyConnection, query: str) -> Job:
    return lambda: con.sql(query).to_arrow_table()


@contextmanager
def one_thread(con: duckdb.DuckDBPyConnection) -> Iterator[None]:
    con.execute("SET threads = 1")
    yield
    con.execute("RESET threads")


def growth_mb(prepare: Callable[[], Job]) -> float:
    """How far the peak memory rises during a job, in a new process. `prepare` must pickle. Linux only."""
    return in_new_process(partial(_growth_here, prepare))


def in_new_process[T](job: Callable[[], T]) -> T:
    # DuckDB takes a spawned process for an interactive one, and would draw its progress bar among the figures.
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn"), os.dup2, (2, 1)) as pool:
        return pool.submit(job).result()


def _growth_here(prepare: Callable[[], Job]) -> float:
    job = prepare()
    Path("/proc/self/clear_refs").write_text("5")  # Resets the peak.
    before = peak_mb()
    seconds(job)
    return peak_mb() - before


def peak_mb() -> float:
    return int(re.findall(r"VmHWM:\s*(\d+)", Path("/proc/self/status").read_text())[0]) * 1024 / 1e6


def geometric_mean(values: Iterable[float]) -> float:
    logs = [math.log(value) for value in values]
    return math.exp(sum(logs) / len(logs)) if logs else math.nan
