"""Coherent rules beside the self-join that counts every pair, and rules across a taxonomy beside pyfim."""

from functools import partial
from itertools import combinations

import duckdb
import fim

from benchmarks.measure import Job, best_seconds, growth_mb, one_thread, seconds, to_arrow
from benchmarks.report import Report, agree
from benchmarks.shops import LEVELS, load_shop

_TEACUP, _KIT = "GREEN REGENCY TEACUP AND SAUCER", "product 69998"
_CASES = [
    ("online_retail", False, _TEACUP),
    ("online_retail", True, _TEACUP),
    ("shop", False, _KIT),
    ("shop", True, _KIT),
]
_RULE_CASES = [
    ("groceries", 100, 0.5),
    ("groceries", 50, 0.5),
    ("online_retail", 600, 0.6),
    ("online_retail", 400, 0.6),
    ("shop", 6000, 0.5),
]

_SELF_JOIN = """
    CREATE OR REPLACE TABLE pairs AS
    SELECT a.node AS x, b.node AS y, count(*) AS q1
    FROM rolled AS a JOIN rolled AS b ON a.tid = b.tid AND a.node < b.node
    GROUP BY ALL HAVING q1 >= 5
"""
_COHERENT_PAIRS = """
    WITH nodes AS (SELECT node, any_value(item) AS name, count(*) AS n FROM rolled GROUP BY node)
    SELECT 2 * count(*), 2 * sum(q1)
    FROM pairs LEFT JOIN nodes AS a ON a.node = x LEFT JOIN nodes AS b ON b.node = y
    WHERE least(q1, (SELECT count(DISTINCT tid) FROM t) - a.n - b.n + q1) > greatest(a.n, b.n) - q1
        AND NOT starts_with(b.name, a.name || ' > ')
"""


def run(report: Report) -> None:
    report.header(
        "case",
        "quantities",
        "rules",
        "join s",
        "all s",
        "of the join",
        "one s",
        "of the join",
        "all, one thread s",
        "all MB",
    )
    for shop, has_levels, consequent in _CASES:
        if report.wants(name := shop + (", 3 levels" if has_levels else "")):
            _beside_self_join(report, name, shop, has_levels, consequent)
    if report.wants("ten times"):
        _ten_times(report)
    report.header(
        "association_rules", "min_count", "min_confidence", "rules", "pyfim rules", "pyfim s", "sqlmine s", "ratio"
    )
    for case in _RULE_CASES:
        if report.wants(f"pyfim {case[0]}"):
            _beside_pyfim(report, *case)


def _query(has_levels: bool, has_quantities: bool, more: str = "") -> str:
    return (
        f"FROM coherent_rules('t'{f', {LEVELS}' * has_levels}{', quantity_col := NULL' * (not has_quantities)}{more})"
    )


def _job(shop: str, query: str) -> Job:
    return to_arrow(load_shop(shop), query)


def _roll_up(con: duckdb.DuckDBPyConnection, has_levels: bool) -> None:
    """The join is given its input ready: rolled up, free of repeats, and numbered."""
    nodes = f"rollup_items('t', {LEVELS})" if has_levels else "(SELECT DISTINCT tid, item FROM t)"
    con.execute(
        "CREATE OR REPLACE TABLE rolled AS SELECT item, dense_rank() OVER (ORDER BY item)::INTEGER AS node, "
        f"dense_rank() OVER (ORDER BY tid)::INTEGER AS tid FROM {nodes} WHERE item IS NOT NULL"
    )


def _beside_self_join(report: Report, name: str, shop: str, has_levels: bool, consequent: str) -> None:
    con = load_shop(shop)
    _roll_up(con, has_levels)
    join = partial(con.execute, _SELF_JOIN)
    theirs = seconds(join) if has_levels else best_seconds(join)  # With levels, one run is long enough to be steady.
    ours = con.sql(f"SELECT count(*), sum(q1) {_query(has_levels, False, ', max_length := 2')} WHERE sign = 'positive'")
    agree(name, ours.fetchall(), con.sql(_COHERENT_PAIRS).fetchall())
    for has_quantities in (False, True):
        query = _query(has_levels, has_quantities)
        every, one = (
            _job(shop, query),
            _job(shop, _query(has_levels, has_quantities, f", consequent_items := ['{consequent}']")),
        )
        rules = every().num_rows
        all_seconds, one_seconds = seconds(every) if has_levels else best_seconds(every), best_seconds(one)
        more = [None, None]
        if not (report.brief or has_levels):
            with one_thread(con):
                more = [seconds(every), growth_mb(partial(_job, shop, query))]
        report.row(
            name, "yes" if has_quantities else "no", rules, theirs,
            all_seconds, report.at_most(all_seconds / theirs, 2),
            one_seconds, report.at_most(one_seconds / theirs, 0.2), *more,
        )  # fmt: skip


def _ten_times(report: Report) -> None:
    report.header("ten times the transactions", "10,000 s", "100,000 s", "ratio")
    for name, has_levels in (("shop", False), ("shop, 3 levels", True)):
        small, large = (best_seconds(_job(shop, _query(has_levels, True))) for shop in ("shop / 10", "shop"))
        report.row(name, small, large, report.at_most(large / small, 12))


def _beside_pyfim(report: Report, shop: str, min_count: int, min_confidence: float) -> None:
    """pyfim gets the extended baskets ready, and also reports the rules that hold a node with its ancestor."""
    con = load_shop(shop)
    rolled = f"SELECT list(item) FILTER (item IS NOT NULL) FROM rollup_items('t', {LEVELS}) GROUP BY tid"
    baskets = [basket or [] for (basket,) in con.sql(rolled).fetchall()]
    options = {"target": "r", "supp": -min_count, "conf": 100 * min_confidence, "mode": "o", "zmin": 2, "report": "a"}
    jobs = [partial(miner, baskets, **options) for miner in (fim.fpgrowth, fim.eclat)]
    query = f"FROM association_rules('t', {LEVELS}, min_count := {min_count}, min_confidence := {min_confidence})"
    rules = jobs[0]()
    counts = [count for right, left, count in rules if not _has_kin((right, *left))]
    agree(shop, con.sql(f"SELECT count(*), sum(count) {query}").fetchall()[0], (len(counts), sum(counts)))
    theirs, ours = best_seconds(*jobs), best_seconds(to_arrow(con, query))
    report.row(
        shop, min_count, min_confidence, len(counts), len(rules), theirs, ours, report.at_least(theirs / ours, 2)
    )


def _has_kin(nodes: tuple[str, ...]) -> bool:
    return any(other.startswith(one + " > ") for one, other in combinations(sorted(nodes), 2))
