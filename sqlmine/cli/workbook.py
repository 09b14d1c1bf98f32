"""Copies one sheet of a workbook to CSV, so that it is read by the same rules."""

import csv
from collections.abc import Collection
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from python_calamine import CalamineError, CalamineWorkbook, MergedCellsNotSupported, SheetVisibleEnum

from sqlmine.cli.csv_layout import KnownColumns
from sqlmine.cli.errors import Failure

_HEADER_ROWS = 50
# The reader's own limit, which it counts only from the first cell in use.
_MOST_CELLS = 100_000_000


@dataclass(frozen=True)
class Sheet:
    name: str
    last_cell: str
    # The later sheets, if this one was taken only for being first.
    others: list[str]


def copy_sheet(path: str, asked: str | None, known: KnownColumns, copy: Path) -> Sheet:
    """Takes the sheet that was asked for, else the one of the known name, else the first that fits."""
    try:
        with CalamineWorkbook.from_path(path) as book:
            names = {name.lower(): name for name in book.sheet_names}
            if asked and asked.lower() not in names:
                raise Failure(f"{path} has no sheet '{asked}'. Set --sheet to one of: {', '.join(book.sheet_names)}.")
            visible = [sheet.name for sheet in book.sheets_metadata if sheet.visible == SheetVisibleEnum.Visible]
            named = names.get((asked or known.sheet).lower())
            name, rows = _choose(book, [named] if named else visible, known.required)
    except CalamineError as error:
        if "Cell limit exceeded" in str(error):
            raise _too_large(path) from None
        raise Failure(f"{path} cannot be read as a workbook: {error}. Save it again, with no password.") from None
    if not rows:
        raise Failure(f"{f'the sheet {named} of ' if named else ''}{path} is empty. Give a table with a header.")
    with copy.open("w", newline="", encoding="utf-8") as file:
        csv.writer(file, lineterminator="\n").writerows(map(_as_typed, row) for row in rows)
    return Sheet(name, f"{_letters(len(rows[0]))}{len(rows)}", [] if named else visible[visible.index(name) + 1 :])


def _choose(book: CalamineWorkbook, names: list[str], required: Collection[str]) -> tuple[str, list[list[Any]]]:
    """The first sheet with a required column, which passes over a cover page. Failing that, the first with data."""
    first: tuple[str, list[list[Any]]] = ("", [])
    for name in names:
        rows = _rows(book, name)
        if any(not required or str(cell).strip().lower() in required for row in rows[:_HEADER_ROWS] for cell in row):
            return name, rows
        first = first if first[1] else (name, rows)
    return first


def _rows(book: CalamineWorkbook, name: str) -> list[list[Any]]:
    """A cell that is merged down a column, such as an invoice's number beside its lines, is in each of its rows."""
    sheet = book.get_sheet_by_name(name, load_merged_cells=not str(book.path).lower().endswith(".ods"))
    if sheet.end and (sheet.end[0] + 1) * (sheet.end[1] + 1) > _MOST_CELLS:
        raise _too_large(book.path)
    rows = sheet.to_python(skip_empty_area=False)
    with suppress(MergedCellsNotSupported):
        for (top, left), (bottom, right) in sheet.merged_cell_ranges:
            for row in rows[top + 1 : bottom + 1] if rows and left == right < len(rows[0]) else ():
                row[left] = rows[top][left]
    return rows


def _too_large(path: object) -> Failure:
    return Failure(
        f"a sheet of {path} spans more than {_MOST_CELLS:,} cells. "
        "Delete any stray cell far from the table (Ctrl+End goes there), or save it as CSV."
    )


def _letters(column: int) -> str:
    return _letters((column - 1) // 26) + chr(ord("A") + (column - 1) % 26) if column else ""


def _as_typed(cell: object) -> object:
    """A workbook keeps every number as a float, but the product 7 is not 7.0."""
    return int(cell) if isinstance(cell, float) and cell.is_integer() and abs(cell) < 2**53 else cell
