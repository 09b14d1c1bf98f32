"""What is known about a CSV file: from the options, from the function's arguments, and once it is read."""

from collections.abc import Collection
from dataclasses import dataclass, field

from sqlmine.cli.console import counted
from sqlmine.cli.database import sql_text


@dataclass(frozen=True)
class CsvOptions:
    delimiter: str | None = None
    decimal: str | None = None
    skip: int | None = None
    encoding: str = "utf-8"
    sheet: str | None = None
    # Where a command reads several files, --encoding is for those that are not UTF-8.
    is_one_of_several: bool = False


@dataclass(frozen=True)
class KnownColumns:
    """What the function's arguments say about the source, in lower case."""

    required: Collection[str] = ()
    holding_names: Collection[str] = ()
    # Those of them that may as well hold numbers, such as 0.0 and 1.0.
    holding_classes: Collection[str] = ()
    # Every column is data to fuzzify, so yes and no must not turn into true and false.
    is_wide: bool = False
    # The sheet that a workbook is likely to keep it on.
    sheet: str = ""


@dataclass
class Layout:
    """All that is needed to read the file with no further detection."""

    encoding: str
    decimal: str
    skip: int
    delimiter: str
    columns: dict[str, str]
    date_format: str | None
    timestamp_format: str | None
    # Lines too short for the header, with nothing on them.
    has_blank_lines: bool = False
    # Lines that fit the header, with nothing in any column.
    empty_rows: int = 0
    # Columns with neither a name nor a value.
    empty_columns: list[str] = field(default_factory=list)
    # The types of the columns that were read as text, and need not stay so.
    narrowed: dict[str, str] = field(default_factory=dict)
    decimal_note: str | None = None
    # The name of the only column, if a row holds it too.
    doubtful_header: str | None = None

    def query(self, path: str, rejects: str | None = None) -> str:
        return sql_text("csv/read", csv=self, path=path, rejects=rejects)

    @property
    def notes(self) -> list[str]:
        notes = [f"Skipped {counted(self.skip, 'line')} above the header."] if self.skip else []
        notes += [f"Skipped {counted(self.empty_rows, 'empty row')}."] if self.empty_rows else []
        notes += [self.decimal_note] if self.decimal_note else []
        if self.doubtful_header:
            notes.append(
                f"A row repeats the header, '{self.doubtful_header[:80]}', and is read as a value. "
                "If it comes of joining files, remove it."
            )
        # 01/02/2024 can be read two ways, so say which it was.
        formats = [form for form in (self.date_format, self.timestamp_format) if form and not form.startswith("%Y")]
        return notes + [f"Dates are read as {form}." for form in formats]
