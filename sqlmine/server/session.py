"""Answers the statements that drivers send about their session, and makes a `Query` of any other."""

import re
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

from pg_mimic import messages
from pg_mimic.connection import Connection
from pg_mimic.errors import IN_FAILED_SQL_TRANSACTION, PgError

from sqlmine.server.database import Database
from sqlmine.server.query import Query
from sqlmine.server.settings import DEFAULTS, Settings, setting_name
from sqlmine.server.text import unquoted
from sqlmine.templates import render

_pattern = partial(re.compile, flags=re.IGNORECASE | re.DOTALL)
_SHOW = _pattern(r"SHOW\s+(.+)")
_SET = _pattern(r"SET\s+(?:SESSION\s+|(LOCAL)\s+)?(TIME\s+ZONE|[\w\"]+)\s*(?:=|\bTO\b)?\s*(.+)")
_RESET = _pattern(r"RESET\s+(.+)")
_DEALLOCATE = _pattern(r"DEALLOCATE\s+(?:PREPARE\s+)?(.+)")
_DISCARD = _pattern(r"DISCARD\s+ALL")
_BEGIN = _pattern(r"(?:BEGIN|START\s+TRANSACTION)\b.*")
_END = _pattern(r"(?:(COMMIT|END)|ROLLBACK|ABORT)(?:\s+(?:WORK|TRANSACTION))?")
_ROLLBACK_TO = _pattern(r"ROLLBACK\s+(?:WORK\s+|TRANSACTION\s+)?TO\s.+")
_NO_EFFECT = _pattern(r"(SAVEPOINT|RELEASE)\s.+|(SET)\s+(?:SESSION\s+CHARACTERISTICS\s+AS\s+)?TRANSACTION\s.+")
_SNAPSHOT = _pattern(r"\b(?:SERIALIZABLE|REPEATABLE)\b")


@dataclass(frozen=True)
class Command:
    """A statement without rows."""

    tag: str
    run: Callable[[], object] = lambda: None


class Session:
    """Transactions are only tracked: nothing can be written, and each query sees the file as it is then."""

    def __init__(self, database: Database, connection: Connection) -> None:
        self._database, self._connection = database, connection
        self._settings = Settings(connection.pid, connection.startup_params)
        self._after_transaction: dict[str, str] = {}
        self._reported_zone: str | None = None

    async def plan(self, sql: str) -> Command | Query:
        if command := self._ending_a_failure(sql):
            return command
        if self._connection.tx_status == b"E":
            raise PgError(IN_FAILED_SQL_TRANSACTION, "the transaction has failed. End it with ROLLBACK.")
        if command := self._transaction_command(sql) or await self._setting_command(sql):
            return command
        if (match := _SHOW.fullmatch(sql)) and (name := setting_name(match[1])) in DEFAULTS:
            sql = render("server/show.sql", name=name, value=self._settings.values[name])
        return await self._described(sql, self._settings)

    async def _described(self, sql: str, settings: Settings) -> Query:
        stream = self._connection.stream
        query = Query(self._database, sql, settings, lambda: stream.reader.at_eof() or stream.writer.is_closing())
        await query.describe()
        return query

    def _ending_a_failure(self, sql: str) -> Command | None:
        if match := _END.fullmatch(sql):
            return Command("COMMIT" if match[1] and self._connection.tx_status != b"E" else "ROLLBACK", self._end)
        if _ROLLBACK_TO.fullmatch(sql) and self._connection.tx_status != b"I":
            return Command("ROLLBACK", self._begin)
        return None

    def _transaction_command(self, sql: str) -> Command | None:
        if not (match := _BEGIN.fullmatch(sql) or _NO_EFFECT.fullmatch(sql)):
            return None
        if _SNAPSHOT.search(sql):
            raise PgError("0A000", "the file may change between two queries, so the isolation is READ COMMITTED.")
        return Command("BEGIN", self._begin) if match.re is _BEGIN else Command((match[1] or match[2]).upper())

    async def _setting_command(self, sql: str) -> Command | None:
        if match := _SET.fullmatch(sql):
            name, trial = setting_name(match[2]), Settings(self._connection.pid, {})
            trial.set(name, match[3])
            if name in ("search_path", "timezone"):  # A bad value would fail every later query.
                await self._described(render("server/show.sql", name=name, value=""), trial)
            return Command("SET", partial(self._set, name, match[3], is_local=bool(match[1])))
        if match := _RESET.fullmatch(sql):
            name = setting_name(match[1])
            return Command("RESET", self._settings.reset if name == "all" else partial(self._set, name, "default"))
        if match := _DEALLOCATE.fullmatch(sql):
            statements, name = self._connection.statements, unquoted(match[1])
            return Command("DEALLOCATE", statements.clear if name.lower() == "all" else lambda: statements.pop(name, 0))
        return Command("DISCARD ALL", self._discard) if _DISCARD.fullmatch(sql) else None

    def _set(self, name: str, text: str, is_local: bool = False) -> None:
        if is_local and self._connection.tx_status == b"I":
            return
        if is_local:
            self._after_transaction.setdefault(name, self._settings.values[name])
        else:
            self._after_transaction.pop(name, None)
        self._settings.set(name, text)

    def report_time_zone(self) -> None:
        """Tells the client of any change, since it shows binary timestamps in the zone that it last heard of."""
        if (zone := self._settings.values["timezone"]) != self._reported_zone:
            self._reported_zone = zone
            self._connection.stream.write(messages.make_parameter_status("TimeZone", zone))

    def _begin(self) -> None:
        self._connection.tx_status = b"T"

    def _end(self) -> None:
        self._connection.tx_status = b"I"
        self._settings.values |= self._after_transaction
        self._after_transaction = {}

    def _discard(self) -> None:
        self._settings.reset()
        self._connection.statements.clear()
