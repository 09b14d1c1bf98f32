"""Makes the functions ready on a DuckDB connection."""

from functools import cache
from typing import Any

import duckdb

from sqlmine.catalogue import FUNCTIONS
from sqlmine.templates import render
from sqlmine.udfs import UDFS


def connect(*args: Any, **kwargs: Any) -> duckdb.DuckDBPyConnection:
    """Open a plain DuckDB connection with every function ready. Takes the arguments of `duckdb.connect`."""
    return register(duckdb.connect(*args, **kwargs))


def register(connection: duckdb.DuckDBPyConnection) -> duckdb.DuckDBPyConnection:
    """Make every function ready on a connection or cursor, and return it. Nothing is written to the database."""
    # Through a cursor, the UDFs outlive a rollback of the caller's transaction.
    with connection.cursor() as cursor:
        _create_udfs(cursor)
    connection.execute(_macro_script())
    return connection


def _create_udfs(cursor: duckdb.DuckDBPyConnection) -> None:
    for udf in UDFS:
        try:
            cursor.create_function(  # type: ignore[call-overload]
                udf.name,
                udf,
                list(udf.parameters),
                udf.returns,
                type="arrow",
                null_handling="special",
                side_effects=True,
            )
        except (duckdb.CatalogException, duckdb.TransactionException):
            continue  # UDFs belong to the database, so another connection may have made it already.


@cache
def _macro_script() -> str:
    return "\n".join(render("core/create_macro.sql", function=function) for function in FUNCTIONS.values())
