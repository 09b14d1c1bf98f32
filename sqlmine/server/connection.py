"""One client's messages. pg-mimic reads and dispatches them; this binds before describing, and sends rows in bulk."""

from dataclasses import dataclass
from typing import Any

from pg_mimic import connection, messages, types
from pg_mimic.errors import FEATURE_NOT_SUPPORTED, PROTOCOL_VIOLATION, SYNTAX_ERROR, PgError
from pg_mimic.results import format_code_for

from sqlmine.server import limits, text
from sqlmine.server.database import Database
from sqlmine.server.query import Query
from sqlmine.server.rows import Rows
from sqlmine.server.session import Command, Session

_EMPTY = Command("")


@dataclass
class _Statement:
    sql: str
    oids: list[int | None]
    # Drivers remember the first description of a statement.
    result_oids: list[int] | None = None


@dataclass
class _Portal:
    plan: Command | Query
    formats: list[int]
    statement: _Statement | None = None
    rows: Rows | None = None


class Connection(connection.Connection):
    statements: dict[str, _Statement]
    portals: dict[str, _Portal]

    async def log_in(self) -> bool:
        return await self._authenticate()

    async def serve(self, database: Database) -> None:
        self._session = Session(database, self)
        self._session.report_time_zone()
        await self._send_startup_completion()
        await self._command_loop()

    async def _dispatch(self, tag: bytes, payload: bytes) -> None:
        await super()._dispatch(tag, payload)
        if tag in (messages.SYNC, messages.QUERY) and self.tx_status != b"T":
            self.portals.clear()

    async def _handle_simple_query(self, sql: str) -> None:
        for statement in text.statements(sql) or [""]:
            portal = _Portal(await self._plan(statement), [])
            if isinstance(portal.plan, Query):
                self._describe(portal)
            await self._execute(portal, 0)

    async def _handle_parse(self, parsed: messages.ParsedParse) -> None:
        sql, *others = text.statements(parsed.sql) or [""]
        if others:
            raise PgError(SYNTAX_ERROR, "a prepared statement can hold only one command.")
        _check_room(self.statements, parsed.statement_name, limits.PREPARED_STATEMENTS, "prepared statements")
        untyped = [None] * (text.parameter_count(sql) - len(parsed.param_oids))
        self.statements[parsed.statement_name] = _Statement(
            sql, [*(oid or None for oid in parsed.param_oids), *untyped]
        )
        self.stream.write(messages.make_parse_complete())

    async def _handle_bind(self, parsed: messages.ParsedBind) -> None:
        statement = self._get_statement(parsed.statement_name)
        if len(parsed.params) != len(statement.oids):
            raise PgError(PROTOCOL_VIOLATION, f"got {len(parsed.params)} parameters for {len(statement.oids)}.")
        _check_room(self.portals, parsed.portal_name, limits.PORTALS, "open results")
        values = [self._value(parsed, statement.oids, index) for index in range(len(parsed.params))]
        plan = await self._plan(text.with_parameters(statement.sql, values, statement.oids))
        if parsed.statement_name and statement.result_oids not in (None, _result_oids(plan)):
            # Drivers know these words and this routine, and prepare the statement again.
            raise PgError(FEATURE_NOT_SUPPORTED, "cached plan must not change result type", R="RevalidateCachedQuery")
        self.portals[parsed.portal_name] = _Portal(plan, parsed.result_format_codes, statement)
        self.stream.write(messages.make_bind_complete())

    def _value(self, parsed: messages.ParsedBind, oids: list[int | None], index: int) -> Any:
        binary = format_code_for(parsed.param_format_codes, index)
        # An untyped parameter is described as text, whose two formats are the same.
        value = self._decode_param(parsed.params[index], binary if oids[index] else 0, oids, index)
        return value + "+00" if value and binary and oids[index] == types.TIMESTAMPTZ else value

    async def _handle_describe(self, parsed: messages.ParsedDescribeOrClose) -> None:
        if parsed.kind != messages.TARGET_STATEMENT:
            portal = self._get_portal(parsed.name)
        else:
            statement = self._get_statement(parsed.name)
            plan = await self._plan(text.with_parameters(statement.sql, [None] * len(statement.oids), statement.oids))
            portal = _Portal(plan, [], statement)
            self.stream.write(messages.make_parameter_description([oid or types.TEXT for oid in statement.oids]))
        portal.statement.result_oids = _result_oids(portal.plan)
        self._describe(portal)

    async def _handle_execute(self, parsed: messages.ParsedExecute) -> None:
        portal = self._get_portal(parsed.portal_name)
        await self._execute(portal, parsed.max_rows)

    async def _plan(self, sql: str) -> Command | Query:
        return await self._session.plan(sql) if sql else _EMPTY

    def _describe(self, portal: _Portal) -> None:
        if isinstance(portal.plan, Command):
            self.stream.write(messages.make_no_data())
            return
        fields = [
            messages.FieldSpec(column.name, column.oid, format_code=format_code_for(portal.formats, index))
            for index, column in enumerate(portal.plan.columns)
        ]
        self.stream.write(messages.make_row_description(fields))

    async def _execute(self, portal: _Portal, max_rows: int) -> None:
        plan = portal.plan
        if isinstance(plan, Command):
            plan.run()
            self._session.report_time_zone()
            self.stream.write(
                messages.make_command_complete(plan.tag) if plan.tag else messages.make_empty_query_response()
            )
            return
        if portal.rows is None:
            portal.rows = await plan.fetch([bool(format_code_for(portal.formats, i)) for i in range(len(plan.columns))])
        for run in portal.rows.take(max_rows):
            self.stream.writer.write(run)
            await self.stream.drain()
        done = messages.make_command_complete(f"SELECT {portal.rows.sent}")
        self.stream.write(messages.make_portal_suspended() if portal.rows else done)


def _result_oids(plan: Command | Query) -> list[int]:
    return [column.oid for column in plan.columns] if isinstance(plan, Query) else []


def _check_room(held: dict[str, Any], name: str, limit: int, noun: str) -> None:
    if name not in held and len(held) >= limit:
        raise PgError("54000", f"a connection may hold {limit} {noun}. Close some.")
