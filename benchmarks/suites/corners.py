"""Every function on inputs of awkward shapes, beside the floor of reading its input and its stored result."""

import tempfile
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import duckdb
import pyarrow as pa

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
            corner.prepare(con, SIZES["small"])
            small = min(seconds(to_arrow(con, corner.query(folder, SIZES["small"]))) for _ in range(2))
            try:
                rows, floor, large = _beside_floor(con, corner, folder, SIZES["large"])
                report.row(corner.name, small, rows, floor, large, large / floor)
            except TimeoutError:
                report.misses += 1
                report.row(corner.name, small, None, None, f"**over {_PATIENCE}**", None)


def _beside_floor(con: duckdb.DuckDBPyConnection, corner: Corner, folder: Path, size: int) -> tuple[int, float, float]:
    """The result's rows, the floor and our time."""

    def store(result: pa.Table) -> None:
        con.execute("CREATE OR REPLACE TABLE stored AS FROM result")

    corner.prepare(con, size)
    with _stopped_late(con):
        ours = seconds(to_arrow(con, corner.query(folder, size)), check=store)
    floor = sum(best_seconds(to_arrow(con, query)) for query in (corner.reading(folder, size), "FROM stored"))
    return len(con.table("stored")), floor, ours


@contextmanager
def _stopped_late(con: duckdb.DuckDBPyConnection) -> Iterator[None]:
    timer = threading.Timer(_PATIENCE, con.interrupt)
    timer.start()
    try:
        yield
    except duckdb.InterruptException:
        raise TimeoutError from None
    finally:
        timer.cancel()
