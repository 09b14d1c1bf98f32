"""The paper's experiment: 42 products under 14 and 7 categories, and about 7 products a transaction."""

import random

import duckdb
import pyarrow as pa

import sqlmine
from benchmarks.report import Report

_LEVELS = "taxonomy := 'tree', levels := ['top', 'middle']"
_TREE = "CREATE TABLE tree AS SELECT range AS item, range // 6 AS top, range // 3 % 2 AS middle FROM range(42)"
_COHERENT = f"FROM coherent_rules('t', {_LEVELS}, terms := 'shapes', max_length := 3)"

# The same items under a support and a confidence: one level on the left, and no node with its ancestor.
_ASSOCIATION = f"""
    WITH items AS (
        SELECT tid, item || '=' || label AS item, item AS attribute,
            least(1, greatest(0, least((quantity - a) / (b - a), (d - quantity) / (d - c)))) AS degree
        FROM rollup_items('t', {_LEVELS}), shapes
    ),
    rules AS (
        SELECT *, list_transform(antecedent, lambda x: split_part(x, '=', 1) || ' > ') AS nodes,
            split_part(consequent[1], '=', 1) || ' > ' AS target, len(split(nodes[1], ' > ')) - 1 AS level
        FROM association_rules('items', min_support := 0.04, min_confidence := 0.3, max_length := 3, t_norm := 'min')
        WHERE len(split(nodes[-1], ' > ')) - 1 = level
            AND len(list_filter(nodes, lambda x: x ^@ target OR target ^@ x)) = 0
    ),
    used AS (SELECT target, list_distinct(flatten(list(nodes))) AS lower FROM rules GROUP BY target)
    SELECT level, 'positive' AS sign, lift,
        level < 3 AND list_filter(lower, lambda x: x NOT IN nodes AND (x ^@ nodes[1] OR x ^@ nodes[-1])) = []
            AS rare_generalized
    FROM rules JOIN used USING (target)
"""
_SUMMARY = """
    SELECT count(*) FILTER (level = 1), count(*) FILTER (level = 2), count(*) FILTER (level = 3),
        count(*) FILTER (sign = 'negative'), count(*) FILTER (rare_generalized), median(lift)
"""


def run(report: Report) -> None:
    report.header(
        "data", "labels", "rules", "level 1", "level 2", "level 3", "negative", "rare generalized", "median lift"
    )
    with sqlmine.connect() as con:
        con.execute(_TREE)
        for name, is_planted in (("independent", False), ("planted", True)):
            con.register("t", _lines(1000, is_planted))
            for labels in (2, 3, 5) if report.wants(name) else ():
                _make_terms(con, labels)
                report.row(name, labels, "coherent", *con.sql(f"{_SUMMARY} {_COHERENT}").fetchall()[0])
                if labels == 3:
                    report.row(name, labels, "association", *con.sql(f"{_SUMMARY} FROM ({_ASSOCIATION})").fetchall()[0])


def _lines(transactions: int, is_planted: bool) -> pa.Table:
    """Planted, in like amounts: product 0 with product 6, and the category of 12 to 14 with that of 18 to 20."""
    generator, lines = random.Random(1), []
    for tid in range(transactions):
        basket = {item: generator.randint(1, 11) for item in generator.sample(range(42), generator.randint(3, 11))}
        if is_planted:
            for leaders, followers in (([0], [6]), ([12, 13, 14], [18, 19, 20])):
                basket = {item: amount for item, amount in basket.items() if item not in followers}
                if amount := sum(basket.get(item, 0) for item in leaders):
                    basket[generator.choice(followers)] = amount
        lines += [{"tid": tid, "item": item, "quantity": amount} for item, amount in basket.items()]
    return pa.Table.from_pylist(lines)


def _make_terms(con: duckdb.DuckDBPyConnection, labels: int) -> None:
    """Triangles that peak evenly from 1 to 11, open at both ends."""
    con.execute(
        "CREATE OR REPLACE TABLE shapes AS SELECT '*' AS attribute, range AS label, lag(peak) OVER peaks AS a, "
        "CASE WHEN range > 0 THEN peak END AS b, CASE WHEN peak < 11 THEN peak END AS c, lead(peak) OVER peaks AS d "
        f"FROM (SELECT range, 1 + 10 * range / {labels - 1} AS peak FROM range({labels})) "
        "WINDOW peaks AS (ORDER BY peak)"
    )
