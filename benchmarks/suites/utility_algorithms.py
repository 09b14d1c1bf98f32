"""The switch between the tree and list searches, beside each of them alone."""

from benchmarks.measure import seconds
from benchmarks.report import Report, agree
from benchmarks.utility import FIRST_LOOK, MANY_ITEMS, WIDE_CASES, known_cases

_MOST_ROWS = 5_000_000
_ROUNDS = 5
# Without merged rows, these take far longer.
_NOT_AS_LISTS = ("chess_utility 340000", "connect_synthutil 11000000", "connect_x2 top 1000")


def run(report: Report) -> None:
    cases = [case for case in known_cases() if case.known[0] < _MOST_ROWS] + [FIRST_LOOK, MANY_ITEMS, WIDE_CASES[0]]
    report.header("case", "auto s", "tree s", "list s", "auto over the better")
    for case in (case for case in cases if report.wants(case.name)):
        algorithms = ("auto", "tree") if case.name in _NOT_AS_LISTS else ("auto", "tree", "list")
        expected = case.known or case.totals()
        for algorithm in algorithms:
            agree(case.name, case.totals(algorithm), expected)
        # They take turns, so that a slow moment of the machine falls on all alike.
        rounds = [[seconds(case.job(algorithm), case.touch) for algorithm in algorithms] for _ in range(_ROUNDS)]
        auto, *forced = map(min, zip(*rounds, strict=True))
        report.row(case.name, auto, *[*forced, None][:2], report.at_most(auto / min(forced), 1.2))
