"""Whole commands, warm and on the first run."""

import os
import subprocess
import sys
import tempfile
from functools import partial

from benchmarks.data import DATA
from benchmarks.measure import Job, best_seconds, seconds
from benchmarks.report import Report


def _python(*arguments: str, **environment: str) -> Job:
    command = [sys.executable, *arguments]
    return partial(subprocess.run, command, check=True, capture_output=True, env=os.environ | environment)


def run(report: Report) -> None:
    groceries = "-m", "sqlmine", "association-rules", str(DATA / "tables/groceries.csv.gz"), "--tid-col", "basket"
    _python(*groceries)()
    floor, warm = best_seconds(_python("-c", "import duckdb, numba, pyarrow")), best_seconds(_python(*groceries))
    with tempfile.TemporaryDirectory() as empty:
        cold = seconds(_python(*groceries, NUMBA_CACHE_DIR=empty))
    report.header("importing duckdb, numba, pyarrow s", "warm command s", "ratio", "first command s", "--help s")
    helping = best_seconds(_python("-m", "sqlmine", "--help"))
    report.row(floor, warm, report.at_most(warm / floor, 4), report.at_most(cold, 20), helping)
