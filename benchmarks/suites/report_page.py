"""A report on many rules: the command, the page's size, and the time that Chromium takes to draw it."""

import shutil
import subprocess
import sys
import tempfile
from functools import partial
from pathlib import Path

from playwright.sync_api import Browser, sync_playwright

import sqlmine
from benchmarks.data import DATA
from benchmarks.measure import REPEATS, seconds
from benchmarks.report import Report, agree

CASES = {
    "chess": f"""WITH t AS (FROM read_fimi('{DATA}/baskets/chess.dat.gz'))
        FROM association_rules('t', min_count := 2000)""",
    "online_retail": f"""FROM association_rules(
        '{DATA}/tables/online_retail.csv.gz', tid_col := 'InvoiceNo', item_col := 'Description', min_count := 70)""",
}


def _opening(browser: Browser, file: Path, rules: int) -> float:
    """From asking for the page until both charts are drawn, with nothing cached."""
    with browser.new_page() as page:
        elapsed = seconds(lambda: (page.goto(file.as_uri()), page.wait_for_selector("body[aria-busy=false]")))
        agree(file.name, f" of {rules:,} rules" in page.inner_text("#summary"), True)
        agree(file.name, page.locator("#scatter .point").count(), 2000)
        return elapsed


def run(report: Report) -> None:
    if not (program := shutil.which("chromium")):
        print("Skipped: chromium is not on the PATH.")
        return
    report.header("rules of", "rules", "command s", "page MB", "opens in s")
    with tempfile.TemporaryDirectory() as folder, sync_playwright() as driver, sqlmine.connect() as con:
        browser = driver.chromium.launch(executable_path=program)
        saved, page = Path(folder, "rules.parquet"), Path(folder, "rules.html")
        for case in filter(report.wants, CASES):
            [(rules,)] = con.execute(f"COPY ({CASES[case]}) TO '{saved}'").fetchall()
            command = [sys.executable, "-m", "sqlmine", "report", saved, "-o", page]
            making = seconds(partial(subprocess.run, command, check=True, capture_output=True))
            opening = min(_opening(browser, page, rules) for _ in range(REPEATS))
            size = page.stat().st_size / 1e6
            report.row(case, rules, making, report.at_most(size, 10), report.at_most(opening, 3))
