"""Works out what a SOURCE is, and makes it ready to mine."""

import glob
import os
import re
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace

import duckdb

from sqlmine.cli.console import activity
from sqlmine.cli.csv_layout import CsvOptions, KnownColumns
from sqlmine.cli.database import Connection, column_types, first_row, run, sql_text
from sqlmine.cli.errors import Failure, explaining, reason
from sqlmine.cli.files import FILE_KINDS, STANDARD_INPUT, open_file
from sqlmine.cli.source import Source, loaded_query

_QUERY = re.compile(r"[\s(]*(select|from|with)[\s(*'\"]", re.IGNORECASE)


def open_source(con: Connection, name: str, text: str, csv: CsvOptions, known: KnownColumns) -> Source:
    """`name` is the parameter that was given `text`."""
    table = f"__sqlmine_loaded_{name}"
    with activity("Reading"):
        if text == STANDARD_INPUT or _is_file(text):
            with explaining(f"{text} cannot be read: "):
                return open_file(con, text, table, csv, known)
        if _QUERY.match(text):
            with explaining("the source query failed: "):
                return loaded_query(con, "the query", text.strip().rstrip("; \n"), table)
        return _open_table(con, text)


def filtered(con: Connection, source: Source, where: str) -> Source:
    with _blaming(con, source, f'--where "{where}"'):
        run(con, "try_filter", query=source.loaded, where=where)
    return replace(source, where=where)


def with_expression(con: Connection, source: Source, option: str, expression: str) -> Source:
    """Add a column that is named like the expression, unless there is one."""
    if expression.lower() in map(str.lower, column_types(con, source.loaded)):
        return source
    query, loaded = (
        sql_text("add_expression", query=rows, expression=expression, where=source.where)
        for rows in (source.query, source.loaded)
    )
    with _blaming(con, source, f'{option} "{expression}"'):
        run(con, "try_column", query=loaded, column=expression)
    return replace(source, query=query, loaded=loaded)


def with_model_codes(con: Connection, known: KnownColumns, model: Source) -> KnownColumns:
    """Codes that stayed text for the training must stay text for the model, and its numeric classes numbers."""
    try:
        codes = {name for (name,) in run(con, "model_codes", model=model).fetchall()}
    except duckdb.BinderException:  # The function will say what the model lacks.
        return known
    names = {*known.holding_names, *codes}
    if column_types(con, model.loaded).get("class") != "VARCHAR":
        names -= set(known.holding_classes)
    return replace(known, holding_names=names, holding_classes=())


@contextmanager
def _blaming(con: Connection, source: Source, argument: str) -> Iterator[None]:
    try:
        yield
    except (duckdb.ProgrammingError, duckdb.DataError) as error:
        cause = reason(error).splitlines()[0]
        types = column_types(con, source.loaded)
        columns = ", ".join(f"{name} ({type_})" for name, type_ in types.items())
        texts = [name for name, type_ in types.items() if type_ == "VARCHAR" and name.lower() in argument.lower()]
        hint = "".join(_why_text(con, source, name) for name in texts)
        raise Failure(f"{argument} failed: {cause}\nThe columns are {columns}.{hint}") from None


def _why_text(con: Connection, source: Source, column: str) -> str:
    if not (found := first_row(con, "not_a_number", source=source, column=column)):
        return ""
    remedy = "If that is a decimal comma, add --decimal ," if "," in found[0] else "Mend such values, or use try_cast."
    return f"\n{column} is text because it holds '{found[0][:40]}'. {remedy}"


def _is_file(text: str) -> bool:
    # Unlike Path, os.path takes text of any length, as a query may be.
    if os.path.exists(text):
        return not os.path.isdir(text)
    return text.endswith(".parquet") and bool(glob.glob(text, recursive=True))


def _open_table(con: Connection, text: str) -> Source:
    tables = run(con, "list_tables").fetchall()
    for schema, name, short_name in tables:
        if text.lower() in (short_name.lower(), f"{schema}.{name}".lower()):
            query = sql_text("table", schema=schema, name=name)
            return Source(text, query, query)
    if tables:
        names = ", ".join(short_name for *_, short_name in tables)
        raise Failure(f"there is no file or table '{text}'. The tables of --db are: {names}.")
    raise Failure(
        f"there is no file '{text}'. Give a {FILE_KINDS} file, a query that starts with SELECT, FROM or "
        "WITH, or a table with --db."
    )
