"""Sends the result where the user asked: a terminal, a pipe or a file."""

import glob
import gzip
import os
import re
import shutil
import sys
from collections.abc import Collection, Iterable, Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from io import BufferedIOBase
from pathlib import Path
from typing import BinaryIO

from sqlmine.cli.console import activity, counted, note, printing
from sqlmine.cli.database import Connection, result_size, run
from sqlmine.cli.errors import Failure, explaining
from sqlmine.cli.exports import EXPORTS, check_columns, export_lines
from sqlmine.cli.formulas import escapes_formulas
from sqlmine.cli.signals import scratch_folder
from sqlmine.cli.source import extension
from sqlmine.cli.text_formats import write_lines, write_text
from sqlmine.cli.view import View

_FORMATS = {
    ".csv": "csv",
    ".tsv": "tsv",
    ".json": "json",
    ".jsonl": "jsonl",
    ".ndjson": "jsonl",
    ".md": "markdown",
    ".pmml": "pmml",
    ".dot": "dot",
    ".gv": "dot",
    ".html": "html",
    ".parquet": "parquet",
}
_AS_IT_IS = View()
_QUOTED = re.compile(r"'([^']*)'|\"([^\"]*)\"")


@dataclass(frozen=True)
class Output:
    output: Path | None = None
    format: str | None = None
    formulas: str | None = None

    def check(self, inputs: Iterable[str | Path | None]) -> None:
        """Refuse a bad -o before the work is done. The inputs are paths, globs or queries."""
        if self.output is None:
            return
        self._file_format(self.output)
        if not self.output.parent.is_dir():
            raise Failure(f"-o {self.output} is in a folder that does not exist. Create {self.output.parent} first.")
        read = (path for text in inputs if text for path in _files_named_in(str(text)))
        if self.output.exists() and any(map(self.output.samefile, read)):
            raise Failure(f"-o {self.output} would overwrite an input. Choose another name.")

    def check_keeps_types(self) -> None:
        """For a result that is read back later. Markdown and HTML are for people alone."""
        if self.output and (form := self._file_format(self.output)) not in ("parquet", "markdown", "html"):
            raise Failure(
                f"-o {self.output} would lose the model's types, as {form.upper()} does. Write a .parquet file, "
                "or store a table with --db and --into."
            )

    def check_columns(self, columns: Collection[str]) -> None:
        """Refuse, before the work is done, a format that cannot hold a result with these columns."""
        if (form := self._file_format(self.output) if self.output else self.format) in EXPORTS:
            check_columns(form, columns)

    def write(self, con: Connection, view: View = _AS_IT_IS) -> None:
        with self.writing(con, view):
            pass

    @contextmanager
    def writing(self, con: Connection, view: View = _AS_IT_IS) -> Iterator[None]:
        """Writes before the block, but a file takes the old one's place only after it. So the block can commit."""
        if not (path := self.output):
            with printing(sys.stdout):
                self._print(con, view)
            yield
            return
        size = result_size(con)
        with ExitStack() as stack:
            with explaining(f"-o {path} cannot be written: "), activity("Writing"):
                written = self._write_file(con, path, stack.enter_context(_replacing(path)), view)
            yield
        note(f"Wrote {f'{written:,} of ' if written < size else ''}{counted(size, 'row')} to {path}.")

    def _print(self, con: Connection, view: View) -> None:
        form = self.format or ("table" if sys.stdout.isatty() else "csv")
        if form == "table":
            from sqlmine.cli.table import print_table  # rich is slow to import.

            print_table(con, view)
        else:
            self._write_stream(con, view, form, sys.stdout.buffer)

    def _write_file(self, con: Connection, path: Path, draft: Path, view: View) -> int:
        """Tells how many rows it wrote."""
        if (form := self._file_format(path)) == "parquet":
            run(con, "write_parquet", path=str(draft), order=view.order)
            return result_size(con)
        with gzip.open(draft, "wb", 6) if path.suffix.lower() == ".gz" else draft.open("wb") as file:
            return self._write_stream(con, view, form, file)

    def _write_stream(self, con: Connection, view: View, form: str, file: BinaryIO | BufferedIOBase) -> int:
        """Tells how many rows it wrote."""
        if form == "html":
            html, rows = view.html(con)
            file.write(html.encode())
            return rows
        if form in EXPORTS:
            write_lines(con, export_lines(con, form, view.order), file)
        else:
            write_text(con, view.order, form, file, escapes_formulas(con, form, self.formulas, bool(self.output)))
        return result_size(con)

    def _file_format(self, path: Path) -> str:
        implied = _FORMATS.get(extension(path))
        if self.format == "table":
            raise Failure("--format table is for the screen. For a readable file, use --format markdown.")
        if implied == "parquet" and (self.format or path.suffix.lower() == ".gz"):
            raise Failure(f"-o {path} is a Parquet file, which takes neither --format nor .gz.")
        if form := self.format or implied:
            return form
        raise Failure(f"-o {path} does not tell the format. End it in one of {', '.join(_FORMATS)}, or add --format.")


def _files_named_in(text: str) -> Iterator[str]:
    for name in (text, *map("".join, _QUOTED.findall(text))):
        expanded = os.path.expanduser(name)
        yield from filter(os.path.exists, [expanded, *glob.glob(expanded, recursive=True)])


@contextmanager
def _replacing(path: Path) -> Iterator[Path]:
    """Yields a draft, which takes the file's place only once it is whole."""
    if path.exists() and not path.is_file():
        yield path  # A device or a pipe must not be replaced.
        return
    target = path.resolve()
    with scratch_folder(target.parent) as folder:
        draft = folder / target.name
        yield draft
        if target.exists():
            shutil.copymode(target, draft)
        draft.replace(target)
