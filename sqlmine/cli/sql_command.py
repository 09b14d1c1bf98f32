"""`sqlmine sql`: any SQL, with the functions ready."""

import re
from contextlib import nullcontext
from typing import Any

import click
import duckdb

from sqlmine.cli import options
from sqlmine.cli.database import RESULT, Connection, Database, sql_text
from sqlmine.cli.errors import Failure, explaining
from sqlmine.cli.output import Output

_VIEW = "__sqlmine_last_statement"
_LISTING = re.compile(r"\s*(show|pragma)\b", re.IGNORECASE)


@click.command(params=[*options.OUTPUT_OPTIONS, *options.DATABASE_OPTIONS])
@click.argument("query")
@click.option("--write", is_flag=True, help="Let the query change --db, and create the file if it is missing.")
def sql(query: str, write: bool, **typed: Any) -> None:
    """Run any SQL with the functions ready.

    QUERY may hold several statements, and the rows of the last are shown. If one fails, none takes effect.
    """
    database, output = options.gather(Database, typed), options.gather(Output, typed)
    if write and not database.db:
        raise Failure("--write needs --db, the DuckDB file to change.")
    output.check(inputs=[database.db, query])
    with explaining(), database.open(writable=write) as con:
        is_ours = write and not _has_transactions(con, query)
        if is_ours:
            con.begin()
        has_rows = _run_statements(con, query)
        if output.output and not has_rows:
            raise Failure(f"there are no rows for {output.output}. End the query with a SELECT.")
        with output.writing(con) if has_rows else nullcontext():
            if is_ours:
                con.commit()


def _has_transactions(con: Connection, query: str) -> bool:
    return any(statement.type == duckdb.StatementType.TRANSACTION for statement in con.extract_statements(query))


def _run_statements(con: Connection, query: str) -> bool:
    """Tells whether the last statement gave a result."""
    try:
        relation = con.sql(query)
    except duckdb.InvalidInputException as error:
        if "read-only mode" in str(error):
            raise Failure("the query would change --db, which is opened read-only. Add --write to allow it.") from None
        raise
    if relation is None:
        return False
    last = con.extract_statements(query)[-1]
    if _LISTING.match(last.query):
        # Read first, or it would list our own view and table.
        relation = con.from_arrow(relation.to_arrow_table())
    relation.query(_VIEW, sql_text("load", table=RESULT, query=sql_text("table", name=_VIEW)))
    is_change = duckdb.ExpectedResultType.CHANGED_ROWS in last.expected_result_type
    return not (is_change and relation.columns in (["Count"], ["Success"]))
