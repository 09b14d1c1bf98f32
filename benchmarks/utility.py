"""High-utility cases, as sqlmine and SPMF each run them."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import lru_cache

import duckdb

import sqlmine
from benchmarks.baskets import GENERATED
from benchmarks.data import DATA, known_answers, short_name
from benchmarks.measure import Job, to_arrow

_CONNECT = f"read_spmf_utility('{DATA}/utility/connect_synthutil.txt.gz')"
_SOURCES = {
    **{
        f"connect_x{copies}": f"(SELECT tid, item + 200 * range AS item, utility FROM {_CONNECT}, range({copies}))"
        for copies in (2, 3)
    },
    "many_items": f"(SELECT *, (1 + hash(item) % 40) * (1 + hash(tid, item) % 4) AS utility "
    f"FROM {GENERATED['many_items']})",
    "order_lines": "(SELECT InvoiceNo AS tid, Description AS item, Quantity * UnitPrice AS utility "
    f"FROM '{DATA}/tables/online_retail.csv.gz' WHERE StockCode NOT IN ('DOT', 'POST'))",
}


@dataclass(frozen=True)
class Case:
    file: str
    parameter: str = ""  # Empty for a first look.
    value: int = 0
    known: tuple[int, int] | None = None  # Rows, and the sum of their utilities.

    @property
    def name(self) -> str:
        setting = {"": "first look", "top_k": f"top {self.value}"}.get(self.parameter, str(self.value))
        return f"{short_name(self.file)} {setting}"

    @property
    def con(self) -> duckdb.DuckDBPyConnection:
        return _load(self.file)

    @property
    def touch(self) -> int:
        return 250 * self.known[0] if self.known else 0

    def query(self, algorithm: str = "auto") -> str:
        setting = f", {self.parameter} := {self.value}" if self.parameter else ""
        return f"FROM utility_itemsets('t', algorithm := '{algorithm}'{setting})"

    def job(self, algorithm: str = "auto") -> Job:
        return to_arrow(self.con, self.query(algorithm))

    def totals(self, algorithm: str = "auto") -> tuple[int, int]:
        return self.con.sql(f"SELECT count(*), sum(utility::BIGINT) {self.query(algorithm)}").fetchall()[0]

    def spmf_lines(self) -> Iterator[str]:
        """The total of a line is that of its positive utilities, which is what FHN expects."""
        rows = self.con.sql(
            "SELECT string_agg(item, ' ' ORDER BY item), sum(greatest(utility, 0))::BIGINT, "
            "string_agg(utility::BIGINT, ' ' ORDER BY item) FROM t GROUP BY tid ORDER BY tid"
        ).fetchall()
        return (":".join(map(str, row)) for row in rows)


@lru_cache(2)
def _load(file: str) -> duckdb.DuckDBPyConnection:
    con, source = sqlmine.connect(), _SOURCES.get(file, f"read_spmf_utility('{DATA / file}')")
    con.execute("SET enable_progress_bar = false")
    con.execute(f"CREATE TABLE t AS FROM {source} ORDER BY tid")
    return con


def known_cases() -> list[Case]:
    return [
        Case(row["file"], row["parameter"], int(row["value"]), (int(row["rows"]), int(row["sum_utility"])))
        for row in known_answers("utility")
    ]


WIDE_CASES = [Case("connect_x2", "top_k", 1000), Case("connect_x3", "top_k", 1000)]
FIRST_LOOK = Case("order_lines")
MANY_ITEMS = Case("many_items", "min_utility", 5000)
