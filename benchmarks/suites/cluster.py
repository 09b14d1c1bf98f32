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
from benchmarks.measure import one_thread, seconds
from benchmarks.report import Report, agree

_LINK = 10e9 / 8  # Bytes a second. This is assumed; all else is measured.
_EMPTY_TASKS = 100
_SIZES = (8, 64)


class Case(NamedTuple):
    name: str
    load: Callable[[], duckdb.DuckDBPyConnection]
    function: str
    arguments: str

    def job(self, con: duckdb.DuckDBPyConnection) -> Callable[[], object]:
        return lambda: con.sql(f"SELECT count(*) FROM {self.function}('t', {self.arguments})").fetchall()

    def warm_up(self, con: duckdb.DuckDBPyConnection) -> None:
        """Loads the kernels, on every worker too."""
        few = "SELECT range // 9 AS tid, hash(range) % 12 AS item, 1 AS utility FROM range(300)"
        least = "min_utility" if self.function == "utility_itemsets" else "min_count"
        con.sql(f"WITH t AS ({few}) SELECT count(*) FROM {self.function}('t', {least} := 1)").fetchall()


def _baskets(name: str) -> Callable[[], duckdb.DuckDBPyConnection]:
    return partial(baskets.load, f"baskets/{name}.dat.gz")


def _utilities(name: str) -> Callable[[], duckdb.DuckDBPyConnection]:
    return lambda: utility.Case(f"utility/{name}.txt.gz").con


def _graded() -> duckdb.DuckDBPyConnection:
    source = f"matrix_items('{DATA}/graded/rand_200x20_L5_d50.csv', id_col := 'object')"
    return sqlmine.connect().execute(f"CREATE TABLE t AS FROM {source}")


SHORT = [
    Case("chess closed, trivial", _baskets("chess"), "closed_itemsets", "min_count := 3000"),
    Case("chess maximal", _baskets("chess"), "maximal_itemsets", "min_count := 100, min_length := 22"),
    Case("connect rules", _baskets("connect"), "association_rules", "min_count := 33000, min_lift := 1.4"),
    Case("online_retail closed", _baskets("online_retail"), "closed_itemsets", "min_count := 5, min_length := 30"),
    Case("chess utility", _utilities("chess_utility"), "utility_itemsets", "min_utility := 5e4, min_length := 26"),
    Case("graded 200x20", _graded, "graded_concepts", "min_count := 1"),
]
# These search long for few rows, which is what a cluster is for.
LONG = [
    Case("long connect maximal", _baskets("connect"), "maximal_itemsets", "min_count := 20, min_length := 36"),
    Case("long connect rules", _baskets("connect"), "association_rules", "min_count := 20000, min_lift := 1.8"),
    Case(
        "long connect utility",
        _utilities("connect_synthutil"),
        "utility_itemsets",
        "min_utility := 6e4, min_length := 34",
    ),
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
    report.header("case", "rows", "2 threads s", "2 workers s", "added s")
    for case in cases:
        con, answers = case.load(), []
        case.warm_up(con.execute("SET threads = 2"))
        here = seconds(case.job(con), check=answers.append)
        with searching_on(con, cluster.address):
            case.warm_up(con)
            there = seconds(case.job(con), check=answers.append)
        agree(case.name, *answers)
        report.row(case.name, answers[0][0][0], here, there, there - here)


def _cpu_seconds(job: Callable[[], object]) -> float:
    start = time.process_time()
    job()
    return time.process_time() - start


def _estimate(report: Report, cases: list[Case], costs: tuple[float, float]) -> None:
    columns = ("workers", "batches", "largest batch %", "work added %", "search speed-up", "call speed-up")
    report.header("case", "1 thread s", *columns)
    for case in cases:
        con = case.load()
        job = case.job(con)
        with one_thread(con):
            case.warm_up(con)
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
    """The long cases take minutes, so they run only with `--only long`."""
    is_long = report.only.pattern.startswith("long")
    cases = [case for case in (LONG if is_long else SHORT) if report.wants(case.name)]
    with loopback_cluster() as cluster:
        cluster.add_workers(2)
        costs = _dask_costs(cluster)
        report.header("an empty Dask task there and back ms", "each in a stream ms")
        report.row(*(1000 * cost for cost in costs))
        if not is_long:
            _measure(report, cluster, cases)
    _estimate(report, [case for case in cases if "trivial" not in case.name], costs)
