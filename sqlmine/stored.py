"""Stores the macros that need no Python in a database file.

A macro is ours if its comment ends with the mark. Replacing a macro drops its comment, so it becomes the user's.
"""

import re
from dataclasses import dataclass, replace

import duckdb

from sqlmine.catalogue import FUNCTIONS
from sqlmine.declaration import Function
from sqlmine.macros import create_macro
from sqlmine.templates import render
from sqlmine.udfs import UDFS

# Raise it when a release stores something that this code could not replace or remove.
FORMAT = 1
_MARK = re.compile(r" \[sqlmine, format (\d+)\]\Z")


@dataclass(frozen=True)
class Changes:
    stored: list[str]
    removed: list[str]
    # The user's own macros that have one of our names.
    kept: list[str]


def needs_python(function: Function) -> bool:
    text = create_macro(function)
    return any(udf.name in text for udf in UDFS)


def install(connection: duckdb.DuckDBPyConnection) -> Changes:
    return _keep_only(connection, [function for function in FUNCTIONS.values() if not needs_python(function)])


def remove(connection: duckdb.DuckDBPyConnection) -> Changes:
    return _keep_only(connection, [])


def _keep_only(connection: duckdb.DuckDBPyConnection, functions: list[Function]) -> Changes:
    # Closing the cursor rolls back after a failure.
    with connection.cursor() as cursor:
        cursor.begin()
        ours, theirs = _stored_names(cursor)
        for name in ours:
            cursor.execute(render("install/drop.sql", name=name))
        stored = [function for function in functions if function.name not in theirs]
        for function in stored:
            cursor.execute(create_macro(_one_overload(function), temporary=False, mark=f" [sqlmine, format {FORMAT}]"))
        cursor.commit()
    names = [function.name for function in stored]
    kept = [function.name for function in functions if function.name in theirs]
    return Changes(names, sorted(ours - set(names)), kept)


def _stored_names(connection: duckdb.DuckDBPyConnection) -> tuple[set[str], set[str]]:
    """Ours, and the user's."""
    ours, theirs = set(), set()
    for name, comment in connection.execute(render("install/macros.sql")).fetchall():
        if not (mark := _MARK.search(comment or "")):
            theirs.add(name)
        elif int(mark[1]) <= FORMAT:
            ours.add(name)
        else:
            raise duckdb.InvalidInputException(
                f"{name} was stored by a newer sqlmine, in format {mark[1]}; this one knows {FORMAT}. Upgrade sqlmine."
            )
    return ours, theirs


def _one_overload(function: Function) -> Function:
    """The lean overload has a typed parameter, which files in older storage formats cannot hold."""
    return replace(function, parameters=tuple(replace(parameter, rare=False) for parameter in function.parameters))
