"""Every function on inputs of awkward shapes, beside the floor of reading its input and its stored result."""

import tempfile
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import duckdb

import sqlmine
from benchmarks.corners import CORNERS, SIZES, Corner, create_inputs
from benchmarks.measure import best_seconds, seconds, to_arrow
from benchmarks.report import Report, agree
from sqlmine.catalogue import FUNCTIONS

_PATIENCE = 10


def run(report: Report) -> None:
    agree("the functions that have a corner", {corner.function for corner in CORNERS}, set(FUNCTIONS))
    report.header("case", "small s", "large: rows", "floor s", "sqlmine s", "times the floor")
    with tempfile.TemporaryDirectory() as name, sqlmine.connect() as con:
        folder = Path(name)
        con.execute("SET enable_progress_bar = false")
        for size in SIZES.values():
            create_inputs(con, folder, size)
        for corner in (corner for corner in CORNERS if report.wants(corner.name)):
            try:
                (_, _, small), (rows, floor, large) = (_measure(con, corner, folder, size) for size in SIZES.values())
                report.row(corner.name, small, rows, floor, large, large / floor)
            except TimeoutError:
                report.misses += 1
                report.row(corner.name, None, None, None, f"**over {_PATIENCE}**", None)


def _measure(con: duckdb.DuckDBPyConnection, corner: Corner, folder: Path, size: int) -> tuple[int, float, float]:
    """The result's rows, the floor and our time. The call that stores the result also warms the kernels."""
    query = corner.query(folder, size)
    with _stopped_late(con, None if size == SIZES["small"] else _PATIENCE):  # The small call may have to compile.
        corner.prepare(con, size)
        con.execute(f"CREATE OR REPLACE TABLE stored AS {query}")
    rows = len(con.table("stored"))
    floor = sum(best_seconds(to_arrow(con, each)) for each in (corner.reading(folder, size), "FROM stored"))
    return rows, floor, seconds(to_arrow(con, query), check=lambda result: agree(corner.name, len(result), rows))


@contextmanager
def _stopped_late(con: duckdb.DuckDBPyConnection, limit: float | None) -> Iterator[None]:
    timer = threading.Timer(limit or threading.TIMEOUT_MAX, con.interrupt)
    timer.start()
    try:
        yield
    except duckdb.InterruptException:
        raise TimeoutError from None
    finally:
        timer.cancel()
