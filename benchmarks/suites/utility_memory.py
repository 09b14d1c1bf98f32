"""The memory of a high-utility search, beyond that of reading its input and holding its result."""

from dataclasses import replace
from functools import partial

from benchmarks.measure import Job, growth_mb
from benchmarks.report import Report
from benchmarks.utility import FIRST_LOOK, MANY_ITEMS, WIDE_CASES, Case, known_cases

_UNREACHABLE = 10**12


def run(report: Report) -> None:
    # Each file at its lowest threshold that gives under two million rows.
    cases = {case.file: case for case in known_cases() if case.known[0] < 2_000_000 and case.parameter != "top_k"}
    report.header("case", "input alone MB", "result MB", "whole call MB", "beyond both MB")
    for case in (case for case in (*cases.values(), FIRST_LOOK, MANY_ITEMS, *WIDE_CASES) if report.wants(case.name)):
        reading = growth_mb(partial(_job, replace(case, parameter="min_utility", value=_UNREACHABLE)))
        whole, result = growth_mb(partial(_job, case)), case.job()().nbytes / 1e6
        report.row(case.name, reading, result, whole, report.at_most(max(0.0, whole - reading - result), 200))


def _job(case: Case) -> Job:
    warm_up = "WITH t AS (FROM (VALUES (1, 1, 1), (2, 2, 1)) AS _(tid, item, utility)) FROM utility_itemsets('t')"
    case.con.sql(warm_up).fetchall()  # Loads the kernels.
    return case.job()
