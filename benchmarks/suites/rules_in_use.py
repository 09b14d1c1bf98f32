"""rule_measures, score_rules and recommend, and how often a recommendation is right."""

import warnings
from functools import partial
from itertools import product

import duckdb
from mlxtend.frequent_patterns import association_rules

import sqlmine
from benchmarks.baskets import load
from benchmarks.data import DATA
from benchmarks.measure import best_seconds, seconds, to_arrow
from benchmarks.report import Report, agree

# The obvious join is linear in rules, and is timed on this share of them.
_SAMPLE = 500


def run(report: Report) -> None:
    for case, part in {"measures": _measures, "matching": _matching, "hit rate": _hit_rate}.items():
        if report.wants(case):
            part(report)


def _measures(report: Report) -> None:
    con = load("baskets/T10I4D100K.dat.gz")
    mining = "FROM association_rules('t', min_count := 9)"
    con.execute(f"CREATE OR REPLACE TABLE r AS {mining}")
    ours = best_seconds(to_arrow(con, "FROM rule_measures('r')"))
    itemsets = con.sql("SELECT support, items AS itemsets FROM frequent_itemsets('t', min_count := 80)").df()
    itemsets["itemsets"] = itemsets["itemsets"].map(frozenset)
    # mlxtend cannot measure without generating, so its measures are what a call takes beyond the same with one.
    with warnings.catch_warnings(action="ignore"):
        call = partial(association_rules, itemsets, 100_000, min_threshold=0.3)
        beyond = best_seconds(call) - best_seconds(partial(call, return_metrics=["confidence"]))
        per_rule = max(beyond, 0.0) / len(call())
    rules, mined = len(con.table("r")), best_seconds(to_arrow(con, mining))
    report.header("rules", "mining them s", "mlxtend's measures s", "rule_measures s")
    report.row(rules, mined, per_rule * rules, report.at_most(ours, max(mined, per_rule * rules)))


def _matching(report: Report) -> None:
    con = load("baskets/T10I4D100K.dat.gz")
    con.execute("CREATE OR REPLACE TABLE r AS FROM association_rules('t', top_k := 50000, rank_by := 'count')")
    con.execute(f"CREATE OR REPLACE TABLE few AS FROM r USING SAMPLE {50_000 // _SAMPLE} ROWS (reservoir, 1)")
    con.execute("CREATE OR REPLACE TABLE baskets AS SELECT tid, list(item) AS items FROM t GROUP BY tid")
    join = "FROM few JOIN baskets ON list_has_all(items, antecedent)"
    obvious = {
        "score_rules": f"SELECT count(*), count(*) FILTER (list_has_all(items, consequent)) {join} GROUP BY few",
        "recommend": f"SELECT tid, consequent, max(confidence) {join} AND consequent[1] NOT IN items GROUP BY ALL",
    }
    agree(
        "score_rules",
        *(con.sql(f"SELECT sum(count) FROM {rules}").fetchall() for rules in ("score_rules('t', 'r')", "r")),
    )
    report.header("50,000 rules, 100,000 baskets", "obvious join s", "sqlmine s", "ratio")
    for function, query in obvious.items():
        theirs, ours = (
            _SAMPLE * seconds(to_arrow(con, query)),
            best_seconds(to_arrow(con, f"FROM {function}('t', 'r')")),
        )
        report.row(function, theirs, ours, report.at_least(theirs / ours, 10))


def _hit_rate(report: Report) -> None:
    """Settings are chosen inside the earlier 80% of invoices, by the same test on its own last fifth."""
    con = sqlmine.connect()
    con.execute(f"""
        CREATE TABLE lines AS
        WITH bought AS (FROM '{DATA}/tables/online_retail.csv.gz' WHERE Quantity > 0 AND Description IS NOT NULL)
        SELECT DISTINCT InvoiceNo AS tid, Description AS item, age
        FROM bought JOIN (
            SELECT InvoiceNo, cume_dist() OVER (ORDER BY min(InvoiceDate), InvoiceNo) AS age
            FROM bought GROUP BY InvoiceNo
        ) USING (InvoiceNo)
    """)
    settings = [
        f"min_count := {count}, max_length := {length}, min_confidence := 0.05, min_improvement := 0"
        for count, length in [*product((5, 10, 20), (2,)), *product((30, 50), (3,))]
    ]
    chosen = max(settings, key=lambda arguments: _hide_one(con, 0.64, 0.8, arguments)[0])
    hits, covered, best_sellers = _hide_one(con, 0.8, 1, chosen)
    report.header("settings", "hidden item in the top five, %", "baskets served, %", "best-sellers, %")
    report.row(f"`{chosen}`", report.at_least(hits, 17), report.at_least(covered, 95), best_sellers)


def _hide_one(con: duckdb.DuckDBPyConnection, cut: float, end: float, arguments: str) -> tuple[float, float, float]:
    return con.sql(f"""
        WITH past AS (FROM lines WHERE age <= {cut}),
        later AS (
            SELECT tid, item, row_number() OVER (PARTITION BY tid ORDER BY md5('1' || tid || item)) = 1 AS is_hidden
            FROM lines WHERE age > {cut} AND age <= {end} QUALIFY count(*) OVER (PARTITION BY tid) >= 2
        ),
        shown AS (FROM later WHERE NOT is_hidden),
        found AS (FROM association_rules('past', {arguments})),
        offers AS (SELECT tid, list(item) AS offered FROM recommend('shown', 'found') GROUP BY tid),
        sellers AS (
            SELECT tid, max_by(item, sold, 5) AS popular
            FROM (SELECT DISTINCT tid FROM shown)
            CROSS JOIN (SELECT item, count(*) AS sold FROM past GROUP BY item ORDER BY sold DESC LIMIT 500)
            ANTI JOIN shown USING (tid, item)
            GROUP BY tid
        )
        SELECT 100 * avg(((item IN offered) IS true)::INT), 100 * avg((offered IS NOT NULL)::INT),
            100 * avg((item IN popular)::INT)
        FROM later LEFT JOIN offers USING (tid) JOIN sellers USING (tid) WHERE is_hidden
    """).fetchall()[0]
