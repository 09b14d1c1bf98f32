"""The shell and the server beside Python, the stock shell and PostgreSQL."""

import subprocess
import sys
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path

import duckdb_cli
import psycopg

import sqlmine
from benchmarks.data import DATA
from benchmarks.measure import Job, best_seconds
from benchmarks.report import Report, agree
from benchmarks.servers import postgresql_server, sqlmine_server

SHELL = [sys.executable, "-m", "sqlmine", "shell"]
STOCK_SHELL = [str(Path(duckdb_cli.__file__).with_name("duckdb"))]
TABLES = f"""
CREATE TABLE chess AS FROM read_fimi('{DATA / "baskets/chess.dat.gz"}');
CREATE TABLE lines AS SELECT basket AS tid, item FROM '{DATA / "tables/groceries.csv.gz"}';
CREATE TABLE rules AS FROM association_rules('lines', min_count := 5, min_confidence := 0.1) LIMIT 100000;
CREATE TABLE numbers AS FROM chess LIMIT 100000;
CREATE TABLE labels AS SELECT array_to_string(antecedent, ', ') || ' → ' || consequent[1] AS rule, lift FROM rules;
"""
SEARCH = "SELECT count(*), sum(count)::BIGINT FROM maximal_itemsets('chess', min_count := 320)"
COLUMNS = {
    "rules": "antecedent text[], consequent text[], support float8, confidence float8, lift float8, "
    "count int8, antecedent_count int8, consequent_count int8, total int8",
    "labels": "rule text, lift float8",
    "numbers": "tid int8, item int8",
}


def run(report: Report) -> None:
    with tempfile.TemporaryDirectory() as folder:
        db = Path(folder, "bench.duckdb")
        with sqlmine.connect(db) as con:
            con.execute(TABLES)
        with sqlmine_server(db) as ours:
            for name, case in (
                ("search", partial(_search, db, ours)),
                ("rows", partial(_rows, ours)),
                ("start", _start),
            ):
                if report.wants(name):
                    case(report)


def _search(db: Path, server: psycopg.Connection, report: Report) -> None:
    with sqlmine.connect(db, read_only=True) as con, _shell(db) as shell:
        jobs = [lambda: con.execute(SEARCH).fetchone(), shell, lambda: server.execute(SEARCH).fetchone()]
        for job in jobs[1:]:
            agree("search", job(), jobs[0]())
        python, *others = map(best_seconds, jobs)
    report.header("a search through", "s", "Python s", "ratio")
    for name, seconds in zip(("the shell", "the server"), others, strict=True):
        report.row(name, seconds, python, report.at_most(seconds / python, 1.2))


@contextmanager
def _shell(db: Path) -> Iterator[Job]:
    command = [*SHELL, str(db), "-readonly", "-list", "-noheader"]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True) as shell:

        def search() -> tuple[int, ...]:
            print(SEARCH + ";", file=shell.stdin, flush=True)
            return tuple(map(int, shell.stdout.readline().split("|")))

        yield search


def _rows(ours: psycopg.Connection, report: Report) -> None:
    report.header("100,000 rows", "format", "sqlmine s", "PostgreSQL s", "ratio")
    with postgresql_server() as theirs:
        for table, columns in COLUMNS.items():
            query = f"SELECT * FROM {table}"
            theirs.execute(f"CREATE TABLE {table} ({columns})")
            with theirs.cursor().copy(f"COPY {table} FROM STDIN") as copy:
                for row in ours.execute(query):
                    copy.write_row(row)
            theirs.execute(f"VACUUM {table}")
            for binary in (False, True):
                # `execute` receives every row and converts none, so the client's share is as small as it can be.
                jobs = [partial(server.execute, query, binary=binary) for server in (ours, theirs)]
                rows, their_rows = (sorted(job().fetchall()) for job in jobs)
                agree(table, (len(rows), rows == their_rows), (100_000, True))
                mine, other = map(best_seconds, jobs)
                report.row(table, "binary" if binary else "text", mine, other, report.at_most(mine / other, 2))
        report.row(
            "SELECT 1", "text", *(best_seconds(partial(each.execute, "SELECT 1")) for each in (ours, theirs)), None
        )


def _start(report: Report) -> None:
    jobs = [partial(subprocess.check_output, [*shell, "-list", "-c", "SELECT 1"]) for shell in (SHELL, STOCK_SHELL)]
    agree("start", *(job() for job in jobs))
    ours, stock = map(best_seconds, jobs)
    report.header("sqlmine shell s", "stock shell s", "more s")
    report.row(ours, stock, report.at_most(ours - stock, 0.5))
