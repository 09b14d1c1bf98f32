"""The largest results beside rusket, to Arrow. Past 25 million rows, our answer is checked and counted in SQL."""

from functools import partial

import numpy as np
from rusket import _rusket

from benchmarks.baskets import DEFAULT_MAX_RESULTS, Case, fetch_baskets, known_cases
from benchmarks.measure import Job, best_seconds, seconds, to_arrow
from benchmarks.report import Report, agree

_LARGE = 3_000_000


def run(report: Report) -> None:
    cases = [case for case in known_cases() if report.wants(case.name)]
    report.header("case", "rows", "rusket s", "sqlmine s", "ratio", "stored result s")
    for case in cases:
        if case.function == "frequent_itemsets" and _LARGE < case.known[0] < DEFAULT_MAX_RESULTS:
            jobs = _rusket_jobs(case)
            agree(case.name, case.totals(), case.known)
            # One at a time: its threads would not survive the child process in which a rival is tried.
            theirs = min(best_seconds(job, touch=case.touch, check=partial(_check, case)) for job in jobs)
            ours = best_seconds(to_arrow(case.con, case.query), touch=case.touch)
            report.row(case.name, case.known[0], theirs, ours, report.at_least(theirs / ours, 1), _export_seconds(case))

    report.header("case", "rows", "sqlmine s")
    for case in cases:
        if case.known[0] >= DEFAULT_MAX_RESULTS or case.max_consequent_length != "1":
            agree(case.name, case.totals(), case.known)
            report.row(case.name, case.known[0], seconds(case.totals))


def _export_seconds(case: Case) -> float:
    """Reading the finished rows from a table to Arrow, with no mining at all."""
    case.con.execute(f"CREATE TABLE stored AS {case.query}")
    elapsed = best_seconds(to_arrow(case.con, "FROM stored"), touch=case.touch)
    case.con.execute("DROP TABLE stored")
    return elapsed


def _check(case: Case, arrays: tuple[np.ndarray, ...]) -> None:
    agree(case.name, case.known, (len(arrays[0]), int(arrays[0].sum())))


def _rusket_jobs(case: Case) -> list[Job]:
    """Its native calls, from a ready sparse matrix to flat arrays, without the data frames that it builds on top."""
    baskets = fetch_baskets(case.con)
    starts = np.cumsum([0, *map(len, baskets)]).astype(np.int32)
    items = np.concatenate([sorted(basket) for basket in baskets]).astype(np.int32)
    arguments = starts, items, int(items.max()) + 1, case.min_count, None
    # On sparse baskets its eclat takes minutes.
    is_dense = len(items) > len(baskets) * items.max() / 10
    miners = [_rusket.fpgrowth_from_csr, *[_rusket.eclat_from_csr] * bool(is_dense)]
    return [partial(miner, *arguments) for miner in miners]
