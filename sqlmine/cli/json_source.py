"""Loads a JSON file. DuckDB detects the types, and a column whose values they would change is read as text."""

from functools import partial
from pathlib import Path

import duckdb

from sqlmine.cli.csv_layout import KnownColumns
from sqlmine.cli.database import Connection, column_types, first_row, sql_text
from sqlmine.cli.errors import Failure, explaining
from sqlmine.cli.source import Source, loaded_query

_FROM_STRINGS = ("DATE", "TIME", "TIMESTAMP", "TIMESTAMP WITH TIME ZONE", "UUID")


def open_json(con: Connection, path: str, pattern: str, table: str, known: KnownColumns) -> Source:
    file = {"path": pattern, "form": "auto"}

    def is_misread(column: str, type_: str) -> bool:
        holds_names, element = column.lower() in known.holding_names, type_.removesuffix("[]")
        if element == "DOUBLE":
            is_in_doubt = bool(first_row(con, "json/may_be_rounded", table=table, column=column, type=type_))
        else:
            is_in_doubt = element == "DATE" or (holds_names and element in _FROM_STRINGS)
        return is_in_doubt and any(
            first_row(con, "json/is_misread", **file, column=column, type=type_, holds_names=holds_names)
        )

    with explaining(f"{path} is not UTF-8 JSON with an array of objects, or an object on each line: "):
        query = partial(sql_text, "json/read", texts={}, misread={})
        try:
            types = column_types(con, query(**file))
        except duckdb.BinderException:
            if first_row(con, "json/empty_key", **file):
                raise Failure(
                    f'{path} has the empty key "", which cannot name a column. Rename or remove it.'
                ) from None
            file["form"] = "array"  # Behind a byte-order mark, DuckDB does not notice an array.
            types = column_types(con, query(**file))
        texts = {name: type_ for name, type_ in types.items() if type_ in ("VARCHAR", "JSON", "JSON[]")}
        source = loaded_query(con, Path(path).name, query(**file, texts=texts), table)
        if misread := {name: type_ for name, type_ in types.items() if is_misread(name, type_)}:
            return loaded_query(con, source.label, query(**file, texts=texts, misread=misread), table)
        return source
