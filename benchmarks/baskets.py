"""Itemset and rule cases on basket files, as sqlmine and pyfim each run them."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import lru_cache, partial
from operator import itemgetter

import duckdb
import fim

import sqlmine
from benchmarks.data import DATA, known_answers, short_name
from benchmarks.measure import Job, best_seconds, geometric_mean, growth_mb, one_thread, to_arrow
from benchmarks.report import Report, agree

DEFAULT_MAX_RESULTS = 25_000_000
_TARGETS = {"frequent_itemsets": "s", "closed_itemsets": "c", "maximal_itemsets": "m", "association_rules": "r"}
_BYTES_PER_ROW = 220  # About what pyfim takes.


def _skewed(baskets: int, length: int, items: int) -> str:
    """Baskets of about this length, in which an item's share falls with its number. Some themes recur."""
    uniform = "hash(CASE WHEN hash(tid, line) % 4 = 0 THEN tid % 997 ELSE -tid END, line, 1) % 1000003 / 1000003"
    return (
        f"(SELECT DISTINCT tid, (pow({uniform}, 2.5) * {items})::BIGINT AS item "
        f"FROM range({baskets}) AS _(tid), range({2 * length}) AS __(line) WHERE line <= hash(tid) % {2 * length})"
    )


GENERATED = {"many_items": _skewed(300_000, 10, 80_000), "long_baskets": _skewed(10_000, 150, 40_000)}


@dataclass(frozen=True)
class Case:
    file: str
    function: str
    min_count: int
    min_confidence: float = 0
    max_consequent_length: str = "1"
    known: tuple[int, int] | None = None  # Rows, and the sum of their counts.
    copies: int = 1
    as_text: bool = False

    @property
    def name(self) -> str:
        copies = f" x{self.copies}" if self.copies > 1 else ""
        longer = ", any consequent" if self.max_consequent_length != "1" else ""
        kind = self.function.removesuffix("_itemsets").removeprefix("association_")
        return f"{short_name(self.file)}{copies} {kind} {self.min_count}{longer}"

    @property
    def query(self) -> str:
        arguments = f"'t', min_count := {self.min_count}, max_results := 1e9"
        if self.function == "association_rules":
            arguments += f", min_confidence := {self.min_confidence}"
            arguments += f", max_consequent_length := {self.max_consequent_length}"
        return f"FROM {self.function}({arguments})"

    @property
    def touch(self) -> int:
        return _BYTES_PER_ROW * self.known[0] if self.known else 0

    @property
    def con(self) -> duckdb.DuckDBPyConnection:
        return load(self.file, self.copies, self.as_text)

    def totals(self) -> tuple[int, int]:
        return self.con.sql(f"SELECT count(*), sum(count) {self.query}").fetchall()[0]

    def pyfim_jobs(self) -> list[Job]:
        baskets = fetch_baskets(self.con)
        options = {"target": _TARGETS[self.function], "supp": -self.min_count, "report": "a"}
        if self.function == "association_rules":
            options |= {"conf": 100 * self.min_confidence, "mode": "o", "zmin": 2}
        return [partial(miner, baskets, **options) for miner in (fim.fpgrowth, fim.eclat)]


def known_cases() -> Iterator[Case]:
    for row in known_answers("itemsets") + known_answers("rules"):
        yield Case(
            row["file"],
            row.get("function", "association_rules"),
            int(row["min_count"]),
            float(row.get("min_confidence", 0)),
            row.get("max_consequent_length", "1"),
            (int(row["rows"]), int(row["sum_count"])),
        )


def pyfim_cases() -> list[Case]:
    """The known answers within the default limit, but for one with longer consequents, which pyfim cannot give."""
    return [case for case in known_cases() if case.known[0] < DEFAULT_MAX_RESULTS and case.max_consequent_length == "1"]


@lru_cache(1)
def load(file: str, copies: int = 1, as_text: bool = False) -> duckdb.DuckDBPyConnection:
    """A connection with the file as the table `t`."""
    con = sqlmine.connect()
    item = "'item ' || item" if as_text else "item"
    source = GENERATED.get(file, f"read_fimi('{DATA / file}')")
    con.execute(
        f"CREATE TABLE t AS SELECT tid * {copies} + range AS tid, {item} AS item "
        f"FROM {source}, range({copies}) ORDER BY 1"
    )
    return con


def fetch_baskets(con: duckdb.DuckDBPyConnection, tid: str = "tid", item: str = "item") -> list[list[object]]:
    rows = con.sql(f"SELECT coalesce(list({item}) FILTER ({item} IS NOT NULL), []) FROM t GROUP BY {tid}").fetchall()
    return [basket for (basket,) in rows]


def _our_job(case: Case) -> Job:
    case.con.sql(f"WITH t AS (SELECT 1 AS tid, 1 AS item) {case.query}").to_arrow_table()  # Loads the kernels.
    return to_arrow(case.con, case.query)


def _pyfim_job(case: Case) -> Job:
    return case.pyfim_jobs()[0]


def _check(case: Case, rows: list[tuple]) -> None:
    ours = case.totals()
    agree(case.name, ours, case.known or ours)
    theirs = len(rows), sum(map(itemgetter(-1), rows))
    # pyfim leaves out the one itemset that is made of the items that every basket holds.
    total = case.con.sql("SELECT count(DISTINCT tid) FROM t").fetchall()[0][0]
    agree(case.name, ours, theirs if ours[0] == theirs[0] else (theirs[0] + 1, theirs[1] + total))


def against_pyfim(report: Report, cases: list[Case], each: float = 0, mean: float = 0, over: float = 0) -> None:
    """`each` is the least ratio where pyfim needs `over` seconds, and `mean` the least geometric mean."""
    report.header("case", "rows", "pyfim s", "sqlmine s", "ratio", "one thread", "pyfim MB", "sqlmine MB")
    ratios = []
    for case in (case for case in cases if report.wants(case.name)):
        jobs, job = case.pyfim_jobs(), to_arrow(case.con, case.query)
        theirs = best_seconds(*jobs, touch=case.touch, check=partial(_check, case))
        ours = best_seconds(job, touch=case.touch)
        ratios.append(theirs / ours)
        more: list[object] = [None] * 3
        if not report.brief:
            with one_thread(case.con):
                alone = best_seconds(job, touch=case.touch)
            their_mb = growth_mb(partial(_pyfim_job, case))
            more = [theirs / alone, their_mb, report.at_most(growth_mb(partial(_our_job, case)), max(their_mb, 200))]
        ratio = report.at_least(ratios[-1], each if theirs > over else 0)
        report.row(case.name, (case.known or case.totals())[0], theirs, ours, ratio, *more)
    report.row("geometric mean", None, None, None, report.at_least(geometric_mean(ratios), mean), *[None] * 3)
