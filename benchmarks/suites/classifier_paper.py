"""Tables 5 and 6 of Huang and Yao (2012), on sqlmine's own 33,000 customers."""

import sqlmine
from benchmarks.report import Report
from sqlmine.customers import PLANTED, customers

_SHARES = (25, 50, 75)
_GRIDS = (2, 5, 10)
_CRISP_RULES = """
SELECT list_transform(conditions, lambda c: c.categories[1]), class FROM m WHERE stage IN ('pure', 'crisp')
"""
# As in the paper, only the rows that no crisp rule decides.
_FUZZY_SCORES = """
SELECT 100 * avg((probabilities[class] >= 0.25)::INT), 100 * avg((predicted = class)::INT)
FROM classify('held_out', 'm')
WHERE coalesce(rule_ids[1], 0) NOT IN (SELECT rule_id FROM m WHERE stage IN ('pure', 'crisp'))
"""


def run(report: Report) -> None:
    if report.wants("table 5"):
        _table_5(report)
    if report.wants("table 6"):
        _table_6(report)


def _train(con, table, percent: int, settings: str) -> None:
    cut = len(table) * percent // 100
    con.register("training", table[:cut])
    con.register("held_out", table[cut:])
    con.execute(
        f"CREATE OR REPLACE TABLE m AS FROM train_classifier('training', 'class', method := 'two_stage', {settings})"
    )


def _table_5(report: Report) -> None:
    con, table = sqlmine.connect(), customers()
    planted = {(values, class_) for values, class_, _ in PLANTED}
    report.header("training %", "min_support", "crisp rules", "planted rules found")
    for percent in (*_SHARES, 100):
        for support in (0.002, 0.004, 0.006):
            _train(con, table, percent, f"min_support := {support}")
            rules = {(tuple(values), class_) for values, class_ in con.execute(_CRISP_RULES).fetchall()}
            cells = len(rules), len(rules & planted)
            if support == 0.004:
                cells = report.at_most(cells[0], 12), report.at_least(cells[1], 10)
            report.row(percent, support, *cells)


def _table_6(report: Report) -> None:
    con = sqlmine.connect()
    report.header("classes", "training %", *(f"{size} by {size}: lenient / plain" for size in _GRIDS))
    for classes in (20, 30, 50):
        table = customers(classes=classes)
        for percent in _SHARES:
            cells = []
            for size in _GRIDS:
                _train(con, table, percent, f"labels := {[f'level {number}' for number in range(size)]}")
                cells.append("{:.0f} / {:.0f}".format(*con.execute(_FUZZY_SCORES).fetchall()[0]))
            report.row(classes, percent, *cells)
