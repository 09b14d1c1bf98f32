"""The known answers again, with text items on both sides."""

from dataclasses import replace

from benchmarks.baskets import against_pyfim, pyfim_cases
from benchmarks.report import Report


def run(report: Report) -> None:
    against_pyfim(report, [replace(case, as_text=True) for case in pyfim_cases()], mean=2)
