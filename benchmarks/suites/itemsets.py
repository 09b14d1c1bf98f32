"""Every known answer under 25 million rows, beside pyfim."""

from benchmarks.baskets import against_pyfim, pyfim_cases
from benchmarks.report import Report


def run(report: Report) -> None:
    against_pyfim(report, pyfim_cases(), mean=5, each=1.5, over=0.2)
