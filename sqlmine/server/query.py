"""Runs a client's SELECT on a worker thread, where a cancel, the time limit or a lost client can stop it."""

import asyncio
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager

import duckdb
import pyarrow as pa
from pg_mimic.errors import INTERNAL_ERROR, PgError

from sqlmine.cli.errors import reason
from sqlmine.server.database import Database
from sqlmine.server.dialect import reads_catalogue, translate
from sqlmine.server.read_only import FORBIDDEN
from sqlmine.server.rows import Rows
from sqlmine.server.settings import Settings
from sqlmine.server.types import Column, column_for
from sqlmine.templates import identifier, render
from sqlmine.udfs.core.cancelled import cancelled_connections

_BATCH_ROWS = 16_384
_POLL_SECONDS = 0.05
_CANCELLED = "57014"
_STATES: dict[type[Exception], str] = {
    duckdb.BinderException: "42000",
    duckdb.CatalogException: "42704",
    duckdb.ConversionException: "22P02",
    duckdb.InvalidInputException: "22023",
    duckdb.IOException: "58030",
    duckdb.NotImplementedException: "0A000",
    duckdb.OutOfMemoryException: "53200",
    duckdb.OutOfRangeException: "22003",
    duckdb.ParserException: "42601",
}


class Query:
    def __init__(self, database: Database, sql: str, settings: Settings, is_abandoned: Callable[[], bool]) -> None:
        self._database, self._is_abandoned = database, is_abandoned
        self._sql = translate(sql, settings.values, settings.pid)
        self._time_zone = settings.values["timezone"]
        self._schemas = settings.schemas
        self._reads_catalogue = reads_catalogue(sql)
        self._lock = threading.Lock()
        self._running: tuple[duckdb.DuckDBPyConnection, int] | None = None
        self._is_stopped = False
        self.columns: list[Column] = []

    async def describe(self) -> None:
        """Checks the query and finds its columns, without running it."""
        self.columns = await self._on_thread(self._describe)

    async def fetch(self, binary: list[bool]) -> Rows:
        """The whole result, so that a slow client does not hold the file."""
        assert self.columns, "only a query that was described has been checked"
        return await self._on_thread(lambda cursor: self._fetch(cursor, binary))

    def _describe(self, cursor: duckdb.DuckDBPyConnection) -> list[Column]:
        self._database.gate.check(cursor, self._sql)
        relation = cursor.sql(self._sql)
        return list(map(column_for, relation.columns, relation.types, strict=True))

    def _fetch(self, cursor: duckdb.DuckDBPyConnection, binary: list[bool]) -> Rows:
        rows, limit = Rows(), self._database.limits.max_result_mb
        result = cursor.sql(render("server/result.sql", query=self._sql, columns=self.columns, binary=binary))
        for batch in result.to_arrow_reader(_BATCH_ROWS):
            if batch.nbytes <= limit * 10**6:
                rows.add(batch, self.columns, binary)
            if max(batch.nbytes, rows.size) > limit * 10**6:
                raise PgError("54000", f"the result is over this server's limit of {limit} MB. Ask for fewer rows.")
        return rows

    async def _on_thread[T](self, job: Callable[[duckdb.DuckDBPyConnection], T]) -> T:
        def run() -> T:
            with _as_pg_errors(), self._database.cursor() as cursor, self._stoppable(cursor):
                return job(cursor)

        loop, limit = asyncio.get_running_loop(), self._database.limits.time_limit
        future, deadline = loop.run_in_executor(None, run), loop.time() + limit
        try:
            while not (await asyncio.wait([future], timeout=_POLL_SECONDS))[0]:
                if loop.time() > deadline:
                    raise PgError(_CANCELLED, f"the query passed this server's time limit of {limit:g} seconds.")
                if self._is_abandoned():
                    raise PgError(_CANCELLED, "the client has gone.")
        except BaseException:
            self._stop(future)
            raise
        return future.result()

    @contextmanager
    def _stoppable(self, cursor: duckdb.DuckDBPyConnection) -> Iterator[None]:
        own = [f"{identifier(self._database.name)}.{identifier(schema)}" for schema in self._schemas]
        begin = render("server/begin.sql", schemas=own, catalogue=self._reads_catalogue, time_zone=self._time_zone)
        ((connection,),) = cursor.execute(begin).fetchall()
        with self._lock:
            if self._is_stopped:
                raise PgError(_CANCELLED, "the query was cancelled.")
            self._running = cursor, connection
        try:
            yield
        finally:
            with self._lock:
                self._running = None
                cancelled_connections.discard(connection)

    def _stop[T](self, future: asyncio.Future[T]) -> None:
        """Repeats until the thread is done, since DuckDB forgets an interrupt when its next statement starts."""
        if future.done():
            future.exception()  # The client has had its answer.
            return
        with self._lock:
            self._is_stopped = True
            if self._running:
                cursor, connection = self._running
                cancelled_connections.add(connection)
                cursor.interrupt()
        asyncio.get_running_loop().call_later(_POLL_SECONDS, self._stop, future)


@contextmanager
def _as_pg_errors() -> Iterator[None]:
    try:
        yield
    except duckdb.PermissionException:
        raise PgError(FORBIDDEN, "files and URLs are not allowed: this server reads its database only.") from None
    except duckdb.Error as error:
        raise PgError(_STATES.get(type(error), INTERNAL_ERROR), reason(error)) from None
    except (OSError, pa.ArrowException) as error:  # How Arrow passes on an error in a later batch.
        raise PgError("22000", reason(duckdb.Error(str(error)))) from None
