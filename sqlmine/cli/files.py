"""Reads each kind of file, and standard input."""

import glob
import shutil
import sys
from contextlib import nullcontext
from dataclasses import replace
from pathlib import Path

from sqlmine.cli.csv_layout import CsvOptions, KnownColumns
from sqlmine.cli.csv_source import CsvFile
from sqlmine.cli.database import Connection, column_types, sql_text
from sqlmine.cli.errors import Failure
from sqlmine.cli.json_source import open_json
from sqlmine.cli.signals import scratch_folder
from sqlmine.cli.source import Source, extension, loaded_query
from sqlmine.cli.workbook import copy_sheet

STANDARD_INPUT = "-"
FILE_KINDS = "CSV, TSV, Parquet, JSON, xlsx, .dat or .cxt"
# Any other kind is CSV.
_READERS = {".parquet": "read_parquet", ".dat": "read_fimi", ".cxt": "read_cxt"}
_JSON = (".json", ".jsonl", ".ndjson")
_WORKBOOKS = (".xlsx", ".xlsm", ".xls", ".ods")
_DATABASES = (".db", ".duckdb")
_NOT_DATA = (".zip", ".html", ".pdf", ".pmml", ".dot", ".xml")


def open_file(con: Connection, path: str, table: str, csv: CsvOptions, known: KnownColumns) -> Source:
    file = Path(path)
    kind, label = extension(file), file.name
    if kind in _DATABASES:
        raise Failure(f"{path} is a database. Give it as --db, and one of its tables as the source.")
    if kind in _NOT_DATA:
        raise Failure(f"{path} is not a {FILE_KINDS} file. Save it as one, or give a query that reads it.")
    if kind in _WORKBOOKS:
        return _open_workbook(con, path, table, csv, known)
    if csv.sheet:
        raise Failure(f"--sheet {csv.sheet} is for a workbook, and {path} is none. Leave it out.")
    if path == STANDARD_INPUT or file.is_fifo() or file.is_char_device():
        return _open_stream(con, path, table, csv, known)
    # DuckDB takes any path for a pattern, and would read sales1.csv for sales[1].csv.
    pattern = glob.escape(path) if file.exists() else path
    if kind in _JSON:
        return open_json(con, path, pattern, table, known)
    if kind not in _READERS:
        layout = CsvFile(pattern, path, known).load(con, table, csv)
        return Source(label, layout.query(pattern), sql_text("table", name=table), layout.notes)
    encoding = csv.encoding if kind == ".cxt" else None
    query = sql_text("read_file", reader=_READERS[kind], path=pattern, encoding=encoding)
    if kind != ".parquet":
        return loaded_query(con, label, query, table)
    column_types(con, query)  # Fails here if it is not Parquet. Its columns are then read as they are needed.
    return Source(label, query, query)


def _open_stream(con: Connection, path: str, table: str, csv: CsvOptions, known: KnownColumns) -> Source:
    """A stream can be read only once, and finding its types takes a pass of its own."""
    is_standard = path == STANDARD_INPUT
    label = "standard input" if is_standard else path
    if is_standard and (sys.stdin is None or sys.stdin.isatty()):
        raise Failure("- stands for CSV on standard input, but nothing is piped in. Pipe it, or give a file.")
    with scratch_folder() as folder:
        copy = folder / "stream.csv"
        with copy.open("wb") as file, open(path, "rb") if not is_standard else nullcontext(sys.stdin.buffer) as stream:
            shutil.copyfileobj(stream, file)
        layout = CsvFile(str(copy), label, known).load(con, table, csv)
    query = layout.query("/dev/stdin" if is_standard else path)
    return Source(label, query, sql_text("table", name=table), layout.notes)


def _open_workbook(con: Connection, path: str, table: str, csv: CsvOptions, known: KnownColumns) -> Source:
    with scratch_folder() as folder:
        copy = folder / "sheet.csv"
        sheet = copy_sheet(path, csv.sheet, known, copy)
        options = replace(csv, delimiter=",", decimal=".", encoding="utf-8")
        layout = CsvFile(str(copy), path, known).load(con, table, options)
    query = sql_text("read_sheet", path=path, sheet=sheet, csv=layout)
    others = [f"{path} has more sheets: {', '.join(sheet.others)}. Choose one with --sheet."] if sheet.others else []
    return Source(f"{Path(path).name}, sheet {sheet.name}", query, sql_text("table", name=table), others + layout.notes)
