"""Two worker processes beside two threads, and an estimate from the tasks' times for 8 and 64 workers."""

import time
from collections.abc import Callable
from functools import partial
from typing import NamedTuple

import duckdb

import sqlmine
from benchmarks import baskets, utility
from benchmarks.clusters import Loopback, Simulation, loopback_cluster, searching_on
from benchmarks.data import DATA
from benchmarks.measure import best_seconds, one_thread, seconds
from benchmarks.report import Report, agree

_LINK = 10e9 / 8  # Bytes a second. This is assumed; all else is measured.
_EMPTY_TASKS = 100
_SIZES = (8, 64)


class Case(NamedTuple):
    name: str
    load: Callable[[], duckdb.DuckDBPyConnection]
    call: str  # With a place for the threshold.
    thresholds: tuple[int, int, int]  # For a trivial search, a short one and a long one.

    def job(self, con: duckdb.DuckDBPyConnection, threshold: int) -> Callable[[], object]:
        return lambda: con.sql(f"SELECT count(*) FROM {self.call.format(threshold)}").fetchall()


def _baskets(name: str) -> Callable[[], duckdb.DuckDBPyConnection]:
    return partial(baskets.load, f"baskets/{name}.dat.gz")


def _utilities() -> duckdb.DuckDBPyConnection:
    return utility.Case("utility/chess_utility.txt.gz").con


def _graded() -> duckdb.DuckDBPyConnection:
    source = f"matrix_items('{DATA}/graded/rand_200x20_L5_d50.csv', id_col := 'object')"
    return sqlmine.connect().execute(f"CREATE TABLE t AS FROM {source}")


# Each searches long for few rows, which is what a cluster is for.
CASES = [
    Case(
        "chess maximal", _baskets("chess"), "maximal_itemsets('t', min_count := {}, min_length := 22)", (3000, 100, 16)
    ),
    Case(
        "connect rules",
        _baskets("connect"),
        "association_rules('t', min_count := {}, min_lift := 1.4)",
        (67000, 33000, 23000),
    ),
    Case(
        "online_retail closed",
        _baskets("online_retail"),
        "closed_itemsets('t', min_count := {}, min_length := 30)",
        (900, 5, 2),
    ),
    Case(
        "chess utility",
        _utilities,
        "utility_itemsets('t', min_utility := {}, min_length := 26)",
        (600000, 50000, 15000),
    ),
    Case("graded 200x20", _graded, "graded_concepts('t', min_count := {})", (90, 1, 0)),
]


def _dask_costs(cluster: Loopback) -> tuple[float, float]:
    """The time of an empty task there and back, and of each in a stream of them."""
    executor = cluster.client.get_executor(pure=False)

    def one_by_one() -> None:
        for _ in range(_EMPTY_TASKS):
            executor.submit(int).result()

    def all_at_once() -> None:
        for future in [executor.submit(int) for _ in range(_EMPTY_TASKS)]:
            future.result()

    return seconds(one_by_one) / _EMPTY_TASKS, seconds(all_at_once) / _EMPTY_TASKS


def _measure(report: Report, cluster: Loopback, cases: list[Case]) -> None:
    report.header("case", "rows", "2 threads s", "2 workers s", "ratio", "added to a trivial call ms")
    for case in cases:
        con, times, answers = case.load(), [], []
        trivial, short = (case.job(con, threshold) for threshold in case.thresholds[:2])
        con.execute("SET threads = 2")
        times += [best_seconds(trivial), seconds(short, check=answers.append)]
        with searching_on(con, cluster.address):
            times += [best_seconds(trivial), seconds(short, check=answers.append)]
        agree(case.name, *answers)
        report.row(case.name, answers[0][0][0], *times[1::2], times[3] / times[1], 1000 * (times[2] - times[0]))


def _cpu_seconds(job: Callable[[], object]) -> float:
    start = time.process_time()
    job()
    return time.process_time() - start


def _estimate(report: Report, cases: list[Case], length: int, costs: tuple[float, float]) -> None:
    columns = ("workers", "batches", "largest batch %", "work added %", "search speed-up", "call speed-up")
    report.header("case", "1 thread s", *columns)
    for case in cases:
        con = case.load()
        job = case.job(con, case.thresholds[length])
        with one_thread(con):
            case.job(con, case.thresholds[0])()
            alone = _cpu_seconds(job)
            for size in _SIZES:
                workers = Simulation(size, *costs, _LINK)
                with searching_on(con, workers):
                    serial = _cpu_seconds(job) - workers.spent
                search, times = alone - serial, workers.batch_times
                shares = 100 * max(times) / sum(times), round(100 * (sum(times) / search - 1))
                speed_ups = search / workers.clock, alone / (serial + workers.clock)
                report.row(case.name, alone, size, len(times), *shares, *speed_ups)


def run(report: Report) -> None:
    """`--only long` estimates for searches of about half a minute instead, and takes several minutes."""
    is_long = report.only.pattern.startswith("long")
    cases = [case for case in CASES if report.wants("long " * is_long + case.name)]
    with loopback_cluster() as cluster:
        cluster.add_workers(2)
        costs = _dask_costs(cluster)
        report.header("an empty Dask task there and back ms", "each in a stream ms")
        report.row(*(1000 * cost for cost in costs))
        if not is_long:
            _measure(report, cluster, cases)
    _estimate(report, cases, 1 + is_long, costs)
