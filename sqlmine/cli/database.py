"""Opens the command's connection, and runs the templates of sql/cli on it."""

import os
import re
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import duckdb

from sqlmine.catalogue import FUNCTIONS
from sqlmine.cli.errors import Failure, explaining
from sqlmine.cli.signals import scratch_folder
from sqlmine.registration import register_macro, register_some, use_scheduler
from sqlmine.templates import render

Connection = duckdb.DuckDBPyConnection
# The temporary table where every command leaves its rows for the writers.
RESULT = "__sqlmine_result"
_MISSING_FUNCTION = re.compile(r"Table Function with name (\w+) does not exist")


@dataclass(frozen=True)
class Database:
    db: Path | None = None
    threads: int | None = None
    memory_limit: str | None = None
    scheduler: str | None = None

    @contextmanager
    def open(self, writable: bool = False, functions: Iterable[str] = FUNCTIONS) -> Iterator[Connection]:
        """Only these functions are ready at once, but `run` adds any other that a query calls."""
        if self.db and not writable and not self.db.exists():
            raise Failure(f"--db {self.db} does not exist. Give the path of a DuckDB file.")
        with scratch_folder() as spill, self._connect(writable) as con:
            register_some(con, functions)
            run(con, "settings", spill=str(spill), threads=self.threads)
            if self.memory_limit:
                with explaining(f"--memory-limit {self.memory_limit} is not a size such as 4GB: "):
                    run(con, "memory_limit", size=self.memory_limit)
            if self.scheduler is not None:
                use_scheduler(con, self.scheduler, "--scheduler")
            yield con

    def _connect(self, writable: bool) -> Connection:
        if not self.db:
            return duckdb.connect()
        is_new = not os.path.lexists(self.db)
        try:
            return connect_file(self.db, writable)
        except duckdb.IOException as error:
            if is_new and "Could not write" in str(error):
                self.db.unlink(missing_ok=True)  # DuckDB would refuse the stub that a full disk left.
            raise


def connect_file(path: Path, writable: bool) -> Connection:
    """Without the prefix, DuckDB opens a CSV or Parquet file as a database in memory, and what is stored is lost."""
    return duckdb.connect(f"duckdb:{path}", read_only=not writable)


def sql_text(template: str, **values: object) -> str:
    return render(f"cli/{template}.sql", result=RESULT, **values).strip()


def run(con: Connection, template: str, **values: object) -> Connection:
    query, added = sql_text(template, **values), set()
    while True:
        try:
            return con.execute(query)
        except duckdb.CatalogException as error:
            name = missing[1].lower() if (missing := _MISSING_FUNCTION.search(str(error))) else ""
            if name not in FUNCTIONS or name in added:
                raise
            register_macro(con, name)
            added.add(name)


def first_row(con: Connection, template: str, **values: object) -> tuple[Any, ...]:
    """Empty if there is no row."""
    return next(iter(run(con, template, **values).fetchall()), ())


def column_types(con: Connection, query: str) -> dict[str, str]:
    return dict(run(con, "describe", query=query).fetchall())


def result_types(con: Connection) -> dict[str, str]:
    return column_types(con, sql_text("table", name=RESULT))


def result_size(con: Connection) -> int:
    return int(first_row(con, "count_result")[0])
