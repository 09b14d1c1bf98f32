"""Fuzzy rules beside the stated times of nuggets, and the product beside the minimum."""

import sqlmine
from benchmarks.baselines import scaled
from benchmarks.data import DATA, known_answers, short_name
from benchmarks.measure import best_seconds, one_thread, to_arrow
from benchmarks.report import Report, agree

NUGGETS = {"fuzzy_10kx60 0.05": 1.65, "fuzzy_10kx60 0.02": 7.3, "fuzzy_100kx60 0.05": 16.0}


def run(report: Report) -> None:
    con = sqlmine.connect()
    report.header("case", "rules", "nuggets s", "minimum s", "ratio", "one thread", "product / minimum")
    for row in known_answers("fuzzy_rules"):
        case = f"{short_name(row['file'])} {row['min_support']}"
        if not report.wants(case):
            continue
        con.execute(
            "CREATE OR REPLACE TABLE t AS SELECT *, split_part(item, '=', 1) AS attribute "
            f"FROM matrix_items('{DATA / row['file']}')"
        )
        arguments = f"'t', min_support := {row['min_support']}, max_length := {row['max_length']}"
        rules = f"FROM association_rules({arguments}, min_confidence := {row['min_confidence']}, t_norm := '{{}}')"
        minimum = to_arrow(con, rules.format("min"))
        agree(case, len(con.sql(f"FROM frequent_itemsets({arguments})")), int(row["itemsets"]))
        agree(case, len(minimum()), int(row["rules"]))
        ours, product = best_seconds(minimum), best_seconds(to_arrow(con, rules.format("product")))
        ratios: list[object] = [None] * 3
        if case in NUGGETS:
            theirs = scaled(NUGGETS[case])
            with one_thread(con):
                ratios = [theirs, report.at_least(theirs / ours, 10), theirs / best_seconds(minimum)]
        report.row(case, int(row["rules"]), ratios[0], ours, *ratios[1:], report.at_most(product / ours, 4))
