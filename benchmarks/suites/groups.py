"""A thousand small groups beside one call on the same rows, for a like number of results."""

from benchmarks.baskets import load
from benchmarks.measure import best_seconds, to_arrow
from benchmarks.report import Report

# The function, the least count in a group of 100 baskets, and the least count in all 100,000.
CASES = [("frequent_itemsets", 2, 7), ("closed_itemsets", 2, 12), ("association_rules", 3, 100)]


def run(report: Report) -> None:
    con = load("baskets/T10I4D100K.dat.gz")
    con.execute("CREATE OR REPLACE TABLE shops AS SELECT *, tid % 1000 AS shop FROM t")
    report.header("function", "rows, grouped", "rows, whole", "grouped s", "whole s", "ratio")
    for function, in_group, in_all in CASES:
        grouped = to_arrow(con, f"FROM {function}('shops', min_count := {in_group}, group_col := 'shop')")
        whole = to_arrow(con, f"FROM {function}('shops', min_count := {in_all})")
        rows, times = (len(grouped()), len(whole())), (best_seconds(grouped), best_seconds(whole))
        report.row(function, *rows, *times, report.at_most(times[0] / times[1], 2))
