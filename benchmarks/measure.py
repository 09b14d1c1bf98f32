"""Time and memory."""

import gc
import math
import multiprocessing
import re
import time
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import ProcessPoolExecutor
from contextlib import contextmanager
from pathlib import Path

import duckdb
import numpy as np

Job = Callable[[], object]
REPEATS = 3


def seconds(job: Job, touch: int = 0) -> float:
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
        del result
        return elapsed
    finally:
        gc.enable()


def best_seconds(*jobs: Job, touch: int = 0) -> float:
    """The best of three runs of the fastest of these jobs. Checking the answers beforehand is what warms them."""
    firsts = [seconds(job, touch) for job in jobs]
    contenders = [job for job, first in zip(jobs, firsts, strict=True) if first <= 1.5 * min(firsts)]
    return min(*firsts, *(seconds(job, touch) for job in contenders for _ in range(REPEATS - 1)))


def to_arrow(con: duckdb.DuckDBPyConnection, query: str) -> Job:
    return lambda: con.sql(query).to_arrow_table()


@contextmanager
def one_thread(con: duckdb.DuckDBPyConnection) -> Iterator[None]:
    con.execute("SET threads = 1")
    yield
    con.execute("RESET threads")


def growth_mb(prepare: Callable[[], Job]) -> float:
    """How far the peak memory rises during a job, in a new process. `prepare` must pickle. Linux only."""
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as pool:
        return pool.submit(_growth_here, prepare).result()


def _growth_here(prepare: Callable[[], Job]) -> float:
    job = prepare()
    Path("/proc/self/clear_refs").write_text("5")  # Resets the peak.
    before = _peak_mb()
    seconds(job)
    return _peak_mb() - before


def _peak_mb() -> float:
    return int(re.findall(r"VmHWM:\s*(\d+)", Path("/proc/self/status").read_text())[0]) * 1024 / 1e6


def geometric_mean(values: Iterable[float]) -> float:
    logs = [math.log(value) for value in values]
    return math.exp(sum(logs) / len(logs)) if logs else math.nan
