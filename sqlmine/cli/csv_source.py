"""Loads a CSV file with every row accounted for.

DuckDB detects the delimiter and the types. It is not left to guess at comments or at lines to skip, since a wrong
guess there drops rows without a word.
"""

from collections.abc import Collection
from dataclasses import dataclass

import duckdb

from sqlmine.cli.console import counted
from sqlmine.cli.database import Connection, first_row, run, sql_text
from sqlmine.cli.errors import Failure, reason

_ENCODING_REMEDY = "Give --encoding latin-1 or --encoding utf-16, or save it as UTF-8."


@dataclass(frozen=True)
class CsvOptions:
    delimiter: str | None = None
    decimal: str = "."
    skip: int | None = None
    encoding: str = "utf-8"


@dataclass(frozen=True)
class KnownColumns:
    """What the function's arguments say about the source, in lower case."""

    required: Collection[str] = ()
    holding_names: Collection[str] = ()
    # Every column is data to fuzzify: yes and no stay words, and padded numbers become numbers.
    is_wide: bool = False


@dataclass
class _Layout:
    """All that is needed to read the file with no further detection."""

    path: str
    options: CsvOptions
    skip: int
    delimiter: str
    columns: dict[str, str]
    date_format: str | None
    timestamp_format: str | None
    has_blank_lines: bool = False


def load_csv(con: Connection, path: str, table: str, options: CsvOptions, known: KnownColumns) -> tuple[str, list[str]]:
    """Fill a temporary table. Returns a query that gives the same rows, and notes for the user."""
    try:
        layout = _detect_layout(con, path, options, known)
        name_columns = [column for column in layout.columns if column.lower() in known.holding_names]
        words = [column for column, type_ in layout.columns.items() if type_ == "BOOLEAN" and known.is_wide]
        layout.columns.update(dict.fromkeys([*name_columns, *words], "VARCHAR"))
        run(con, "load", table=table, query=sql_text("csv/read", csv=layout, types={}, rejects=table))
    except duckdb.InvalidInputException as error:
        raise Failure(_unreadable(path, options, reason(error))) from None
    layout.has_blank_lines = _check_rejects(con, layout, table)
    types = _retype(con, table, name_columns, "csv/lossless_types")
    if known.is_wide and options.decimal == ".":
        texts = [name for name, type_ in layout.columns.items() if type_ == "VARCHAR" and name not in name_columns]
        types |= _retype(con, table, texts, "csv/number_types")
    return sql_text("csv/read", csv=layout, types=types, rejects=None), _notes(layout)


def _detect_layout(con: Connection, path: str, options: CsvOptions, known: KnownColumns) -> _Layout:
    skip = options.skip
    if skip is None:
        (skip,) = first_row(con, "csv/find_header", path=path, options=options, names=list(known.required))
    delimiter, columns, *formats = first_row(con, "csv/sniff", path=path, options=options, skip=skip)
    types = {column["name"]: column["type"] for column in columns}
    if len(types) == 1 and len(known.required) > 1:
        raise Failure(
            f"{path} reads as one column, '{next(iter(types))[:80]}'. "
            "Give its --delimiter, --skip the lines above its header, or look for a double quote that is not closed."
        )
    return _Layout(path, options, skip, delimiter, types, *formats)


def _check_rejects(con: Connection, layout: _Layout, table: str) -> bool:
    """Stop at a line that did not fit the columns, unless it is blank. Tells whether any were."""
    reject = first_row(con, "csv/first_reject", rejects=table)
    if not reject:
        return False
    is_blank, line, text, kind, message = reject
    if is_blank:
        return True
    place = f"line {line} of {layout.path}"
    if kind == "INVALID ENCODING":
        raise Failure(f"{place} is not {layout.options.encoding} text. {_ENCODING_REMEDY}")
    if kind in ("MISSING COLUMNS", "TOO MANY COLUMNS"):
        amount = "fewer" if kind == "MISSING COLUMNS" else "more"
        raise Failure(
            f"{place} has {amount} values than the {len(layout.columns)} of the header: {text}\n"
            f"Mend or remove that line; a value that holds {layout.delimiter!r} needs double quotes around it. "
            "If the header was misread, give --delimiter or --skip."
        )
    raise Failure(f"{place} cannot be read: {text}\n{message.rstrip('.')}. Mend or remove that line.")


def _retype(con: Connection, table: str, columns: list[str], chooser: str) -> dict[str, str]:
    """Give text columns the types that the template `chooser` finds for them, if any."""
    found = first_row(con, chooser, table=table, columns=columns) if columns else ()
    types = {column: type_ for column, type_ in zip(columns, found, strict=True) if type_}
    if types:
        run(con, "csv/retype", table=table, types=types)
    return types


def _unreadable(path: str, options: CsvOptions, cause: str) -> str:
    if "does not support the encoding" in cause:
        return f"--encoding {options.encoding} is not available. {_ENCODING_REMEDY}"
    if "encoded" in cause:
        return f"{path} is not {options.encoding} text. {_ENCODING_REMEDY}"
    if "Header options" in cause:
        return f"{path} has no header. Its first line, after any --skip, must name the columns."
    if "sniffing" in cause or "state machine" in cause:
        return (
            f"{path} cannot be read as CSV. Look for a double quote that is not closed, or line ends of mixed kinds, "
            "and check --delimiter, --skip and --encoding."
        )
    return f"{path} cannot be read as CSV: {cause.splitlines()[0]}"


def _notes(layout: _Layout) -> list[str]:
    notes = [f"Skipped {counted(layout.skip, 'line')} above the header."] if layout.skip else []
    # 01/02/2024 can be read two ways, so say which it was.
    formats = [form for form in (layout.date_format, layout.timestamp_format) if form and not form.startswith("%Y")]
    return notes + [f"Dates are read as {form}." for form in formats]
