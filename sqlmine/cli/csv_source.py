"""Loads a CSV file with every row accounted for.

DuckDB detects the delimiter and the types. It is not left to guess at comments or at lines to skip, since a wrong
guess there drops rows without a word.
"""

import re
from contextlib import suppress
from dataclasses import dataclass, replace

import duckdb

from sqlmine.cli.csv_layout import CsvOptions, KnownColumns, Layout
from sqlmine.cli.database import Connection, first_row, run
from sqlmine.cli.errors import Failure, reason

_ENCODING_REMEDY = "Give --encoding latin-1 or --encoding utf-16, or save it as UTF-8."
_UNNAMED = re.compile(r"column\d+")


class _WrongEncoding(Failure):
    pass


def _is_made_up(name: str, layout: Layout) -> bool:
    """DuckDB names a column that has no name, and numbers one whose name is taken."""
    stem, _, number = name.rpartition("_")
    return bool(_UNNAMED.fullmatch(name)) or (number.isdigit() and stem in layout.columns)


@dataclass(frozen=True)
class CsvFile:
    path: str
    # What messages call it, since the path may be escaped, or that of a copy.
    name: str
    known: KnownColumns

    def load(self, con: Connection, table: str, options: CsvOptions) -> Layout:
        """Fill a temporary table."""
        if options.is_one_of_several and options.encoding != "utf-8":
            with suppress(_WrongEncoding):
                return self.load(con, table, replace(options, encoding="utf-8"))
        layout = self._read(con, table, options)
        self._check_one_header(con, table, layout)
        if not options.decimal and layout.delimiter != ",":
            layout = self._with_decimal_commas(con, table, options, layout)
        self._tidy(con, table, layout)
        return layout

    def _read(self, con: Connection, table: str, options: CsvOptions) -> Layout:
        try:
            layout = self._detect_layout(con, options)
            run(con, "csv/forget_rejects", rejects=table)
            run(con, "load", table=table, query=layout.query(self.path, rejects=table))
        except duckdb.InvalidInputException as error:
            raise self._unreadable(options, reason(error)) from None
        layout.has_blank_lines = self._check_rejects(con, layout, table)
        return layout

    def _detect_layout(self, con: Connection, options: CsvOptions) -> Layout:
        skip = self._find_header(con, options) if options.skip is None else options.skip
        delimiter, columns, *formats = first_row(con, "csv/sniff", path=self.path, options=options, skip=skip)
        types = {column["name"]: column["type"] for column in columns}
        if len(types) == 1 and len(self.known.required) > 1 and next(iter(types)).lower() not in self.known.required:
            raise Failure(
                f"{self.name} reads as one column, '{next(iter(types))[:80]}'. Give its --delimiter, --skip the lines "
                "above its header, or look for a double quote that is not closed."
            )
        for column, type_ in types.items():
            if self._holds_names(column) or (type_ == "BOOLEAN" and self.known.is_wide):
                types[column] = "VARCHAR"
        return Layout(options.encoding, options.decimal or ".", skip, delimiter, types, *formats)

    def _find_header(self, con: Connection, options: CsvOptions) -> int:
        file = {"path": self.path, "options": options, "names": list(self.known.required)}
        skip, names_found = first_row(con, "csv/find_header", **file, delimiter=options.delimiter)
        if not names_found and not options.delimiter:
            with suppress(duckdb.InvalidInputException):  # Reading it will tell what is wrong, and where.
                (delimiter,) = first_row(con, "csv/delimiter", **file)
                skip, _ = first_row(con, "csv/find_header", **file, delimiter=delimiter)
        return int(skip)

    def _with_decimal_commas(self, con: Connection, table: str, options: CsvOptions, layout: Layout) -> Layout:
        """Reads the file again if a column of it holds numbers such as 1,5."""
        texts = self._other_texts(layout)
        found = first_row(con, "csv/comma_numbers", table=table, columns=texts) if texts else ()
        if not found:
            return layout
        example, may_mark_thousands = found
        if may_mark_thousands:
            note = f"{example} is read as text, since its comma may mark thousands. If it does not, add --decimal ,"
            return replace(layout, decimal_note=note)
        layout = self._read(con, table, replace(options, decimal=",", skip=layout.skip, delimiter=layout.delimiter))
        return replace(layout, decimal_note=f"Numbers such as {example} are read with a decimal comma.")

    def _tidy(self, con: Connection, table: str, layout: Layout) -> None:
        (layout.empty_rows,) = first_row(con, "csv/delete_empty_rows", table=table, csv=layout)
        if unnamed := [column for column in layout.columns if _UNNAMED.fullmatch(column)]:
            counts = first_row(con, "csv/count_values", table=table, columns=unnamed)
            layout.empty_columns = [column for column, count in zip(unnamed, counts, strict=True) if not count]
        # Names leave text only for a type that prints them as written. Other text may be numbers with stray spaces.
        names = [name for name in layout.columns if self._holds_names(name)]
        classes = [name for name in names if name.lower() in self.known.holding_classes]
        for chooser, columns, are_classes in (
            ("csv/lossless_types", names, False),
            ("csv/number_types", classes, True),
            ("csv/number_types", self._other_texts(layout), False),
        ):
            if not columns:
                continue
            found = first_row(con, chooser, table=table, columns=columns, csv=layout, are_classes=are_classes)
            layout.narrowed |= {column: type_ for column, type_ in zip(columns, found, strict=True) if type_}
        if layout.narrowed or layout.empty_columns:
            run(con, "csv/retype", table=table, csv=layout)

    def _holds_names(self, column: str) -> bool:
        return column.lower() in self.known.holding_names

    def _other_texts(self, layout: Layout) -> list[str]:
        return [name for name, type_ in layout.columns.items() if type_ == "VARCHAR" and not self._holds_names(name)]

    def _check_one_header(self, con: Connection, table: str, layout: Layout) -> None:
        """A header among the rows has made every column text, so leaving it out would not give the right types."""
        named = [name for name in layout.columns if not _is_made_up(name, layout)]
        # With numbers for names, a true row may well look like the header.
        if all(map(str.isdigit, named)) or any(layout.columns[name] != "VARCHAR" for name in named):
            return
        if not first_row(con, "csv/repeated_header", table=table, columns=named):
            return
        # A lone column of words may have its own name among them.
        if len(named) == 1 and not first_row(con, "csv/only_numbers", table=table, column=named[0])[0]:
            layout.doubtful_header = named[0]
            return
        raise Failure(
            f"{self.name} repeats its header among the rows, as files joined with cat do: "
            f"{layout.delimiter.join(named)[:120]}\n"
            "Remove the repeats. To join files with the same columns: (cat a.csv; tail -n +2 b.csv) > all.csv"
        )

    def _check_rejects(self, con: Connection, layout: Layout, table: str) -> bool:
        """Stop at a line that did not fit the columns, unless it is blank. Tells whether any were."""
        reject = first_row(con, "csv/first_reject", rejects=table)
        if not reject:
            return False
        is_blank, line, text, kind, message = reject
        if is_blank:
            return True
        place = f"line {line} of {self.name}"
        if kind == "INVALID ENCODING":
            raise _WrongEncoding(f"{place} is not {layout.encoding} text. {_ENCODING_REMEDY}")
        if kind in ("MISSING COLUMNS", "TOO MANY COLUMNS"):
            amount = "fewer" if kind == "MISSING COLUMNS" else "more"
            raise Failure(
                f"{place} has {amount} values than the {len(layout.columns)} of the header: {text}\n"
                f"Mend or remove that line; a value that holds {layout.delimiter!r} needs double quotes around it. "
                "If the header was misread, give --delimiter or --skip."
            )
        raise Failure(f"{place} cannot be read: {text}\n{message.rstrip('.')}. Mend or remove that line.")

    def _unreadable(self, options: CsvOptions, cause: str) -> Failure:
        if "does not support the encoding" in cause:
            return Failure(f"--encoding {options.encoding} is not available. {_ENCODING_REMEDY}")
        if "encoded" in cause:
            return _WrongEncoding(f"{self.name} is not {options.encoding} text. {_ENCODING_REMEDY}")
        if "Header options" in cause:
            return Failure(f"{self.name} has no header. Its first line, after any --skip, must name the columns.")
        if "sniffing" in cause or "state machine" in cause:
            return Failure(
                f"{self.name} cannot be read as CSV. Look for a double quote that is not closed, or line ends of mixed "
                "kinds, and check --delimiter, --skip and --encoding."
            )
        return Failure(f"{self.name} cannot be read as CSV: {cause.splitlines()[0]}")
