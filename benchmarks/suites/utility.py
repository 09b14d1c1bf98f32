"""High-utility itemsets beside SPMF, the stated baselines and a GROUP BY."""

from benchmarks import spmf
from benchmarks.baselines import scaled
from benchmarks.measure import best_seconds, geometric_mean, one_thread, to_arrow
from benchmarks.report import Report, agree
from benchmarks.utility import FIRST_LOOK, WIDE_CASES, Case, known_cases

# For each case, the fastest of EFIM, D2HUP, FHN and THUI that can run it.
_PEERS = {
    "chess_negative 130000": "FHN",
    "chess_utility 340000": "EFIM",
    "chess_utility top 1000": "THUI",
    "connect_synthutil 11000000": "EFIM",
    "mushroom_negative 300000": "FHN",
    "mushroom_utility 100000": "EFIM",
    "online_retail_utility 3200000": "D2HUP",
    "retail_synthutil 1300": "D2HUP",
}
_STATED = {
    "chess_utility 340000": ("DPHIM", 3.2),
    "connect_synthutil 11000000": ("DPHIM", 2.7),
    "mushroom_utility 100000": ("DPHIM", 1.2),
    "online_retail_utility 3200000": ("MEHUIM", 1.9),
    "retail_synthutil 1300": ("MEHUIM", 2.8),
}
_PATIENCE = 3  # SPMF is stopped once it is this many times slower than the target asks.


def run(report: Report) -> None:
    cases = [case for case in known_cases() if case.name in _PEERS and report.wants(case.name)]
    report.header("case", "rows", "SPMF", "SPMF s", "sqlmine s", "ratio", "one thread")
    ours = {case.name: _against_spmf(report, case, _PEERS[case.name], 15) for case in cases}
    for case in (case for case in WIDE_CASES if report.wants(case.name)):
        _against_spmf(report, case, "THUI", 1)

    report.header("case", "peer", "scaled s", "sqlmine s", "ratio")
    ratios = []
    for name, (peer, stated) in _STATED.items():
        if name in ours:
            ratios.append(scaled(stated) / ours[name])
            report.row(name, peer, scaled(stated), ours[name], report.at_least(ratios[-1], 6))
    report.row("geometric mean", None, None, None, report.at_least(geometric_mean(ratios), 10))

    if report.wants(FIRST_LOOK.name):
        agree(FIRST_LOOK.name, FIRST_LOOK.totals(), FIRST_LOOK.totals("list"))
        grouping = best_seconds(to_arrow(FIRST_LOOK.con, "SELECT tid, item, sum(utility) FROM t GROUP BY tid, item"))
        looking = best_seconds(FIRST_LOOK.job())
        report.header("case", "GROUP BY s", "sqlmine s", "times as long")
        report.row(FIRST_LOOK.name, grouping, looking, report.at_most(looking / grouping, 5))


def _against_spmf(report: Report, case: Case, algorithm: str, target: float) -> float:
    """Returns our time."""
    answer = case.totals()
    agree(case.name, answer, case.known or case.totals("tree"))
    ours = best_seconds(case.job(), touch=case.touch)
    with spmf.input_file(case.spmf_lines()) as source:
        timeout = spmf.start_up_seconds() + max(3, _PATIENCE * target * ours)
        theirs = spmf.run(algorithm, source, case.value, timeout=timeout)
    if theirs.lines is not None:
        agree(case.name, answer, (len(theirs.lines), sum(int(line.split()[-1]) for line in theirs.lines)))
    alone = None
    if not report.brief:
        with one_thread(case.con):
            alone = theirs.seconds / best_seconds(case.job(), touch=case.touch)
    peer = algorithm + (", stopped" if theirs.lines is None else "")
    report.row(case.name, answer[0], peer, theirs.seconds, ours, report.at_least(theirs.seconds / ours, target), alone)
    return ours
