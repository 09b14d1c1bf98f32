"""Inputs on which miners tend to fall off a cliff, and some that the search was not tuned to, beside pyfim."""

from benchmarks.baskets import Case, against_pyfim
from benchmarks.report import Report

CASES = [
    Case("baskets/connect.dat.gz", "closed_itemsets", 6756),
    Case("baskets/mushroom.dat.gz", "closed_itemsets", 20, copies=20),
    Case("baskets/mushroom.dat.gz", "maximal_itemsets", 160, copies=20),
    Case("baskets/online_retail.dat.gz", "association_rules", 15, min_confidence=0.8),
    Case("many_items", "frequent_itemsets", 8),
    Case("many_items", "closed_itemsets", 5),
    Case("many_items", "association_rules", 100, min_confidence=0.5),
    Case("long_baskets", "frequent_itemsets", 15),
    Case("long_baskets", "maximal_itemsets", 12),
]


def run(report: Report) -> None:
    against_pyfim(report, CASES, each=2)
