"""What a process still holds after a thousand calls, and after fifty connections. Needs glibc."""

import ctypes
import gc
import itertools
import os
from collections.abc import Callable
from pathlib import Path

import duckdb
import pyarrow as pa

import sqlmine
from benchmarks.report import Report
from sqlmine import shop

_TABLES = """
CREATE TABLE orders AS SELECT *, tid % 3 AS shop, length(item) AS utility FROM demo;
CREATE TABLE baskets AS SELECT count(*) AS lines, bool_or(item = 'jam') AS jam FROM orders GROUP BY tid;
"""
_CALLS = (
    "frequent_itemsets('orders', min_count := 5)",
    "closed_itemsets('orders', min_count := 5, group_col := 'shop')",
    "association_rules('orders')",
    "utility_itemsets('orders', top_k := 1000)",
    "concept_lattice('orders', min_count := 20)",
    "graded_concepts('orders', min_count := 20)",
    "train_classifier('baskets', 'jam')",
)
_REFUSED = "frequent_itemsets('orders', min_count := 1, max_results := 1000)"
# DuckDB itself keeps a few KB of each query until the database is closed.
_MOST_MB = 15


class _HeapFacts(ctypes.Structure):
    _fields_ = (("fields", ctypes.c_size_t * 10),)


def _heap_mb() -> float:
    """What is allocated, in the heap and in mappings. The resident size also holds freed pages, and so it wanders."""
    mallinfo = ctypes.CDLL(None).mallinfo2
    mallinfo.restype = _HeapFacts
    fields = mallinfo().fields
    return (fields[7] + fields[4]) / 1e6


def _connect() -> duckdb.DuckDBPyConnection:
    con = sqlmine.connect()
    con.register("demo", shop.orders())
    return con.execute(_TABLES)


def _held() -> tuple[float, ...]:
    gc.collect()
    pa.default_memory_pool().release_unused()
    resident = int(Path("/proc/self/statm").read_text().split()[1]) * os.sysconf("SC_PAGE_SIZE") / 1e6
    threads, files = (len(os.listdir(f"/proc/self/{part}")) for part in ("task", "fd"))
    return _heap_mb(), resident, len(gc.get_objects()), pa.total_allocated_bytes(), threads, files


def _measure(report: Report, name: str, times: int, job: Callable[[], object]) -> None:
    if not report.wants(name):
        return
    marks = []
    for repeats in (times // 5, times):  # The first round fills the caches.
        for _ in range(repeats):
            job()
        marks.append(_held())
    heap, resident, objects, *others = (after - before for before, after in zip(*marks, strict=True))
    report.row(name, times, report.at_most(heap, _MOST_MB), resident, report.at_most(objects, times // 2), *others)


def run(report: Report) -> None:
    con, calls = _connect(), itertools.cycle((*_CALLS, _REFUSED))

    def mine() -> None:
        call = next(calls)
        try:
            con.sql(f"FROM {call}").to_arrow_table()
        except duckdb.InvalidInputException:
            if call != _REFUSED:
                raise

    def reconnect() -> None:
        with _connect() as own:
            own.sql(f"FROM {_CALLS[0]}").to_arrow_table()

    report.header("Rise after", "Times", "Heap MB", "Resident MB", "Objects", "Arrow bytes", "Threads", "Files")
    _measure(report, "calls", 1000, mine)
    _measure(report, "connections", 50, reconnect)
