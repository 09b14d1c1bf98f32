"""Streams the result as text. DuckDB formats each line, so no row becomes a Python object."""

from collections.abc import Iterator
from io import BufferedIOBase
from typing import BinaryIO

import duckdb

from sqlmine.cli.database import Connection, first_row, result_types, sql_text

_BATCH_ROWS = 65_536


def write_text(con: Connection, order: str, form: str, file: BinaryIO | BufferedIOBase, escapes: bool) -> None:
    """`escapes` puts a ' before each formula."""
    columns = result_types(con)
    file.write(first_row(con, "text/header", form=form, columns=columns, escapes=escapes)[0].encode())
    chunks = _chunks(con.sql(sql_text("text/rows", form=form, columns=columns, escapes=escapes, order=order)))
    if form == "json":
        # Each row starts with a comma, which the first must lose.
        file.write(next(chunks, b",")[1:])
    file.writelines(chunks)
    if form == "json":
        file.write(b"\n]\n")


def write_lines(con: Connection, query: str, file: BinaryIO | BufferedIOBase) -> None:
    file.writelines(_chunks(con.sql(query)))


def _chunks(lines: duckdb.DuckDBPyRelation) -> Iterator[memoryview]:
    """Arrow holds a column's strings end to end, so its buffer is already the text."""
    for batch in lines.to_arrow_reader(_BATCH_ROWS):
        _, offsets, text = batch.column(0).cast("large_string").buffers()
        bounds = memoryview(offsets).cast("q")
        yield memoryview(text)[bounds[0] : bounds[batch.num_rows]]
