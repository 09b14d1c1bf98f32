"""Every function through the command line, the shell and the server, beside Python, on one of its corners."""

import subprocess
import sys
import tempfile
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path

import sqlmine
from benchmarks.corners import CORNERS, SIZES, Corner, create_inputs
from benchmarks.measure import seconds
from benchmarks.report import Report, agree
from benchmarks.servers import sqlmine_server
from sqlmine.catalogue import FUNCTIONS
from sqlmine.cli.options import command_name, option_name

_COMMAND = [sys.executable, "-m", "sqlmine"]
_END = "end of the rows"


def run(report: Report) -> None:
    corners = [corner for corner in _one_for_each_function() if report.wants(corner.name)]
    clients = ("Python", "command", "shell", "server")
    report.header("case", *(f"{size}: {client} s" for size in SIZES for client in clients))
    with tempfile.TemporaryDirectory() as name:
        folder, db = Path(name), Path(name, "corners.duckdb")
        with sqlmine.connect(db) as con:
            for size in SIZES.values():
                create_inputs(con, folder, size)
                for corner in corners:
                    corner.prepare(con, size)
        with sqlmine.connect(db, read_only=True) as con, _shell(db) as shell, sqlmine_server(db) as server:
            con.execute("SET enable_progress_bar = false")

            def jobs(corner: Corner, size: int) -> list[Callable[[], int] | None]:
                """Each returns the number of rows that it got. The server reads no files."""
                query = corner.query(folder, size)
                return [
                    lambda: len(con.sql(query).to_arrow_table()),
                    partial(_command, db, corner, corner.arguments(folder, size)),
                    partial(shell, query),
                    None if corner.reads_file else lambda: server.execute(query).rowcount,
                ]

            for corner in corners:
                python, _, *sessions = jobs(corner, SIZES["small"])
                for job in filter(None, (python, *sessions)):
                    job()  # Loads the kernels. A command must do that each time.
                report.row(
                    corner.name, *(cell for size in SIZES.values() for cell in _times(corner, jobs(corner, size)))
                )


def _one_for_each_function() -> Iterator[Corner]:
    """The functions take their shapes in turn."""
    for turn, function in enumerate(FUNCTIONS):
        own = [corner for corner in CORNERS if corner.function == function]
        yield own[turn % len(own)]


def _times(corner: Corner, jobs: list[Callable[[], int] | None]) -> list[float | None]:
    rows: list[int] = []
    times = [job and seconds(job, check=rows.append) for job in jobs]
    agree(corner.name, set(rows), {rows[0]})
    return times


def _command(db: Path, corner: Corner, arguments: dict[str, object]) -> int:
    (_, data), *others = arguments.items()
    options = [
        f"{option_name(name)}={each}"
        for name, value in others
        for each in (value if isinstance(value, list) else [value])
    ]
    command = [*_COMMAND, command_name(corner.function), str(data), "--db", str(db), *options]
    return subprocess.run(command, capture_output=True, check=True).stdout.count(b"\n") - 1


@contextmanager
def _shell(db: Path) -> Iterator[Callable[[str], int]]:
    command = [*_COMMAND, "shell", str(db), "-readonly", "-bail", "-csv", "-noheader"]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True) as shell:

        def count_rows(query: str) -> int:
            print(f"{query};\n.print {_END}", file=shell.stdin, flush=True)
            return next(rows for rows, line in enumerate(shell.stdout) if line.startswith(_END))

        yield count_rows
