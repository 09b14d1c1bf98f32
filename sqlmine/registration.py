"""Makes the functions ready on a DuckDB connection."""

from collections.abc import Iterable
from contextlib import closing
from typing import Any

import duckdb

from sqlmine.catalogue import FUNCTIONS
from sqlmine.macros import cached_macro
from sqlmine.templates import render
from sqlmine.udfs import UDFS, Udf
from sqlmine.udfs.cluster import admit
from sqlmine.udfs.core.errors import MiningError

_parsed: dict[str, list[duckdb.Statement]] = {}


def connect(*args: Any, scheduler: str | None = None, **kwargs: Any) -> duckdb.DuckDBPyConnection:
    """Open a plain DuckDB connection with every function ready. Takes the arguments of `duckdb.connect`.

    `scheduler` is the address of a Dask scheduler, whose workers then run the searches.
    """
    connection = duckdb.connect(*args, **kwargs)
    if scheduler is not None:
        try:
            use_scheduler(connection, scheduler, "connect")
        except duckdb.Error:
            connection.close()
            raise
    return register(connection)


def register(connection: duckdb.DuckDBPyConnection, *, scheduler: str | None = None) -> duckdb.DuckDBPyConnection:
    """Make every function ready on a connection or cursor, and return it. Nothing is written to the database.

    Inside a transaction, a rollback undoes this too. `scheduler` is as for `connect`.
    """
    if scheduler is not None:
        use_scheduler(connection, scheduler, "register")
    return register_some(connection, FUNCTIONS)


def use_scheduler(connection: duckdb.DuckDBPyConnection, scheduler: str, caller: str) -> None:
    """Sends this connection's searches to a Dask cluster."""
    if not isinstance(scheduler, str) or not scheduler:
        raise duckdb.InvalidInputException(
            f"{caller}: scheduler is {scheduler!r}. Give its address as text, such as 'tcp://host:8786'."
        )
    try:
        admit(scheduler)
    except MiningError as error:
        raise duckdb.ConnectionException(f"{caller}: {error}") from None
    connection.execute(render("registration/use_scheduler.sql", scheduler=scheduler))


def register_some(connection: duckdb.DuckDBPyConnection, names: Iterable[str]) -> duckdb.DuckDBPyConnection:
    """Like `register`, for the functions of these names."""
    if _is_in_transaction(connection):
        _create_udfs_in_transaction(connection)
    else:
        with closing(connection.cursor()) as cursor:
            create_udfs(cursor, UDFS)
    for name in names:
        register_macro(connection, name)
    return connection


def _is_in_transaction(connection: duckdb.DuckDBPyConnection) -> bool:
    query = render("registration/transaction_id.sql")
    return connection.execute(query).fetchall() == connection.execute(query).fetchall()


def _create_udfs_in_transaction(connection: duckdb.DuckDBPyConnection) -> None:
    """An open transaction would not see what a cursor commits, and making a UDF twice would abort it."""
    visible = {name for (name,) in connection.execute(render("registration/visible_udfs.sql")).fetchall()}
    try:
        create_udfs(connection, (udf for udf in UDFS if udf.name not in visible))
    except duckdb.NotImplementedException:
        # The connection still holds the names of UDFs that were rolled back.
        raise duckdb.TransactionException(
            "register: an earlier registration was rolled back, and cannot be repeated inside a transaction. "
            "Call sqlmine.register before BEGIN."
        ) from None


def create_udfs(connection: duckdb.DuckDBPyConnection, udfs: Iterable[Udf]) -> None:
    for udf in udfs:
        try:
            connection.create_function(  # type: ignore[call-overload]
                udf.name,
                udf,
                list(udf.parameters),
                udf.returns,
                type="arrow",
                null_handling="special",
                side_effects=True,
            )
        except duckdb.CatalogException, duckdb.TransactionException:
            continue  # UDFs belong to the database, so another connection may have made it already.


def register_macro(connection: duckdb.DuckDBPyConnection, name: str) -> None:
    """Parsing is two thirds of the cost of creating a macro, so a process does it once."""
    if name not in _parsed:
        # With integer_division, this connection's parser would turn each `/` into `//`.
        [(would_round,)] = connection.execute(render("registration/integer_division.sql")).fetchall()
        _parsed[name] = (duckdb.connect() if would_round else connection).extract_statements(cached_macro(name))
    for statement in _parsed[name]:
        connection.execute(statement)
