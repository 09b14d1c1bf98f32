"""One DuckDB instance for all clients. The macros stay in its memory, and the file is attached only while in use."""

import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import duckdb
from pg_mimic.errors import PgError

from sqlmine.macros import macro_script
from sqlmine.registration import create_udfs
from sqlmine.server.limits import IDLE_SECONDS, Limits
from sqlmine.server.read_only import Gate
from sqlmine.server.types import JSON, SCALARS, TEXT
from sqlmine.templates import render
from sqlmine.udfs import UDFS

USER = "sqlmine"
VERSION = "15.0"
_RESERVED_NAMES = ("main", "memory", "system", "temp", "information_schema", "pg_catalog", "pg", "information")
_CATALOGUE = ("functions", "types", "relations", "constraints", "empty", "information_schema")


class Database:
    def __init__(self, path: Path, limits: Limits, spill: Path) -> None:
        stem = path.name.lstrip(".").partition(".")[0]
        self.name = stem + "_db" if stem.lower() in _RESERVED_NAMES else stem
        self.limits = limits
        self._path = path.absolute()
        self._lock = threading.Lock()
        self._users = 0
        self._is_attached = False
        self._last_used = 0.0

        self._root = duckdb.connect(config={"disable_database_invalidation": True})
        create_udfs(self._root, UDFS)
        self._root.execute(macro_script(temporary=False))
        facts = {"database": self.name, "user": USER, "version": VERSION, "types": SCALARS, "text": TEXT, "json": JSON}
        for part in _CATALOGUE:
            self._root.execute(render(f"server/catalogue/{part}.sql", **facts))
        self.gate = Gate(self._root)
        self._root.execute(render("server/lock_down.sql", path=str(self._path), spill=str(spill), limits=limits))
        self._check_file()

    @contextmanager
    def cursor(self) -> Iterator[duckdb.DuckDBPyConnection]:
        """A cursor for one query, so that no session holds the file or leaves anything behind."""
        with self._lock:
            if not self._is_attached:
                self._attach()
                threading.Thread(target=self._detach_when_idle, daemon=True).start()
            self._users += 1
            cursor = self._root.cursor()
        try:
            with cursor:
                yield cursor
        finally:
            with self._lock:
                self._users -= 1
                self._last_used = time.monotonic()

    def _check_file(self) -> None:
        """Refuses a file that is no database. One that is being written may be served later."""
        try:
            self._attach()
        except PgError:
            return
        self._detach()

    def _attach(self) -> None:
        try:
            self._root.execute(render("server/attach.sql", path=str(self._path), name=self.name))
        except duckdb.IOException as error:
            if "lock" not in str(error).replace(str(self._path), ""):
                raise
            raise PgError("55P03", f"another program is writing to {self.name}. Try again when it is done.") from None
        self._is_attached = True

    def _detach_when_idle(self) -> None:
        while True:
            time.sleep(IDLE_SECONDS / 10)
            with self._lock:
                if not self._users and time.monotonic() > self._last_used + IDLE_SECONDS:
                    self._detach()
                    return

    def _detach(self) -> None:
        self._root.execute(render("server/detach.sql", name=self.name))
        self._is_attached = False
