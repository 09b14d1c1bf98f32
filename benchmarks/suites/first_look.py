"""Calls with no threshold."""

from functools import partial

import fim

import sqlmine
from benchmarks.baskets import fetch_baskets, load
from benchmarks.data import DATA, short_name
from benchmarks.measure import best_seconds, to_arrow
from benchmarks.report import Report

_FUNCTIONS = ("association_rules", "frequent_itemsets", "closed_itemsets")


def run(report: Report) -> None:
    report.header("file", *(f"{function} s" for function in _FUNCTIONS))
    for path in sorted(DATA.glob("baskets/*")):
        if report.wants(path.name):
            times = [best_seconds(to_arrow(load(str(path)), f"FROM {function}('t')")) for function in _FUNCTIONS]
            report.row(short_name(path.name), *(report.at_most(time, 1) for time in times))
    if report.wants("order lines"):
        _order_lines(report)


def _order_lines(report: Report) -> None:
    """pyfim is told the count at which our first look ended, and must fetch its baskets from the same table."""
    con = sqlmine.connect()
    con.execute(f"CREATE TABLE t AS FROM '{DATA}/tables/online_retail.csv.gz' WHERE Quantity > 0")
    query = "FROM association_rules('t', tid_col := 'InvoiceNo', item_col := 'Description')"
    least = con.sql(f"SELECT min(count) {query}").fetchall()[0][0]

    def pyfim(miner):
        baskets = fetch_baskets(con, "InvoiceNo", "Description")
        return miner(baskets, target="r", supp=-least, conf=10, zmin=2, zmax=4, mode="o")

    theirs = best_seconds(partial(pyfim, fim.fpgrowth), partial(pyfim, fim.eclat))
    ours = best_seconds(to_arrow(con, query))
    report.header("case", "least count", "pyfim s", "sqlmine s", "ratio")
    report.row("online_retail order lines", least, theirs, ours, report.at_least(theirs / ours, 1))
