"""graded_concepts beside the stated times of fcaR and FCbO, on awkward shapes, and in the paper's experiment."""

import time
from dataclasses import dataclass
from functools import lru_cache, partial
from unittest.mock import patch

import duckdb
import numpy as np
import pyarrow as pa

import sqlmine
from benchmarks.baselines import scaled
from benchmarks.data import DATA, known_answers, short_name
from benchmarks.measure import REPEATS, Job, best_seconds, geometric_mean, growth_mb, one_thread, to_arrow
from benchmarks.report import Report, agree
from sqlmine.udfs.graded import mine
from sqlmine.udfs.graded.inclose import VARIANTS, InClose, run_inclose

# The peer, its stated seconds, and the ratio to reach.
_BASELINES = {
    ("rand_100x15_L5_d50", "goedel"): ("fcaR", 0.18, 3),
    ("rand_200x20_L5_d50", "goedel"): ("fcaR", 5.0, 6),
    ("rand_500x20_L3_d50", "goedel"): ("fcaR", 4.0, 6),
    ("rand_100x15_L5_d50", "lukasiewicz"): ("FCbO", 0.39, 2),
    ("rand_500x20_L3_d50", "lukasiewicz"): ("FCbO", 1.1, 2),
}
_CLIFF = 10
_BYTES_PER_CONCEPT = 400


@dataclass(frozen=True)
class Drawn:
    """A random context. `density` percent of its degrees are above 0, evenly among the other grades."""

    logic: str
    objects: int
    items: int
    grades: int
    density: int

    @property
    def name(self) -> str:
        return f"{self.logic} {self.objects}x{self.items} L{self.grades} d{self.density}"

    def connect(self) -> duckdb.DuckDBPyConnection:
        random, cells = np.random.default_rng(1), self.objects * self.items
        degrees = (
            random.integers(1, self.grades, cells) / (self.grades - 1) * (random.random(cells) < self.density / 100)
        )
        tids, items = np.divmod(np.arange(cells), self.items)
        con = sqlmine.connect()
        con.register("drawn", pa.table({"tid": tids, "item": items, "degree": degrees}))
        return con.execute("CREATE TABLE t AS SELECT tid, 'm' || item AS item, degree FROM drawn")

    def query(self, algorithm: str = "auto") -> str:
        return (
            f"FROM graded_concepts('t', logic := '{self.logic}', grades := {self.grades}, algorithm := '{algorithm}')"
        )


_SHAPES = (
    Drawn("goedel", 50, 10, 101, 60),
    Drawn("lukasiewicz", 12, 3, 101, 90),
    Drawn("goedel", 20_000, 9, 5, 50),
    Drawn("lukasiewicz", 20_000, 8, 5, 50),
    Drawn("goedel", 200, 100, 3, 15),
    Drawn("lukasiewicz", 19, 100, 3, 50),
)
_EXPERIMENT = (
    *(Drawn("goedel", 100, 15, 5, density) for density in (10, 30, 50)),
    *(Drawn("goedel", objects, items, 5, 30) for objects, items in ((20, 15), (500, 15), (100, 30))),
    *(Drawn("goedel", 100, 15, grades, 30) for grades in (2, 11)),
    *(Drawn("lukasiewicz", 50, 10, grades, density) for grades, density in ((3, 10), (3, 50), (5, 50))),
)


def run(report: Report) -> None:
    per_concept = _against_baselines(report)
    _awkward_shapes(report, geometric_mean(per_concept))
    _experiment(report)


@lru_cache(1)
def _load(file: str) -> duckdb.DuckDBPyConnection:
    return sqlmine.connect().execute(f"CREATE TABLE t AS FROM matrix_items('{DATA / file}', id_col := 'object')")


def _job(file: str, query: str) -> Job:
    _load(file).sql(f"WITH t AS (SELECT 1 AS tid, 1 AS item, 1e0 AS degree) {query}").fetchall()  # Loads the kernels.
    return to_arrow(_load(file), query)


def _totals(con: duckdb.DuckDBPyConnection, query: str) -> tuple[int, int]:
    return con.sql(f"SELECT count(*), sum(hash(hash(intent) + hash(count)::HUGEINT)) {query}").fetchall()[0]


def _against_baselines(report: Report) -> list[float]:
    """Returns each case's seconds per concept."""
    report.header("case", "concepts", "peer", "peer s", "sqlmine s", "ratio", "one thread", "ns per concept", "MB")
    per_concept = []
    for row in known_answers("graded_concepts"):
        key, concepts = (short_name(row["file"]), row["logic"]), int(row["rows"])
        if key not in _BASELINES or not report.wants(name := " ".join(key)):
            continue
        peer, stated, target = _BASELINES[key]
        prepare = partial(_job, row["file"], f"FROM graded_concepts('t', logic := '{row['logic']}')")
        job, touch = prepare(), _BYTES_PER_CONCEPT * concepts
        agree(name, len(job()), concepts)
        theirs, ours, alone, memory = scaled(stated), best_seconds(job, touch=touch), None, None
        if not report.brief:
            with one_thread(_load(row["file"])):
                alone = theirs / best_seconds(job, touch=touch)
            memory = growth_mb(prepare)
        per_concept.append(ours / concepts)
        ratio = report.at_least(theirs / ours, target)
        report.row(name, concepts, peer, theirs, ours, ratio, alone, 1e9 * per_concept[-1], memory)
    return per_concept


def _awkward_shapes(report: Report, usual: float) -> None:
    report.header("shape", "concepts", "sqlmine s", "ns per concept", "times the mean above")
    for case in (case for case in _SHAPES if report.wants("shape " + case.name)):
        con = case.connect()
        job = to_arrow(con, case.query())
        concepts = len(job())
        if not report.brief:
            agree(case.name, _totals(con, case.query()), _totals(con, case.query("inclose4b")))
        ours = best_seconds(job, touch=_BYTES_PER_CONCEPT * concepts)
        report.row(case.name, concepts, ours, 1e9 * ours / concepts, report.at_most(ours / concepts / usual, _CLIFF))


def _observe(con: duckdb.DuckDBPyConnection, query: str) -> tuple[float, InClose, tuple[int, int]]:
    """The best time of the search alone, its counters, and the totals of its answer."""
    runs = []

    def timed(*arguments):
        start = time.perf_counter()
        search = run_inclose(*arguments)
        runs.append((time.perf_counter() - start, search))
        return search

    with patch.object(mine, "run_inclose", timed):
        totals = _totals(con, query)
        for _ in range(REPEATS - 1):
            con.sql(f"SELECT count(*) {query}").fetchall()
    return *min(runs, key=lambda run: run[0]), totals


def _experiment(report: Report) -> None:
    """Each cell has InClose2, 4a and 4b."""
    report.header("experiment", "concepts", "search ms", "intersections", "partial tests", "full tests")
    for case in (case for case in _EXPERIMENT if report.wants("experiment " + case.name)):
        con = case.connect()
        expected = _totals(con, case.query())
        times, searches, totals = zip(*(_observe(con, case.query(algorithm)) for algorithm in VARIANTS), strict=True)
        agree(case.name, set(totals), {expected})
        counters = [
            " / ".join(f"{getattr(search, name):,}" for search in searches)
            for name in ("intersections", "partial_tests", "full_tests")
        ]
        report.row(case.name, expected[0], " / ".join(f"{1e3 * time:.3g}" for time in times), *counters)
