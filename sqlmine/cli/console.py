"""Messages to the user, and what becomes of them when a standard stream is closed or full."""

import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import TextIO

import click

from sqlmine.udfs.status import redraw


def printable(text: str) -> str:
    """Spell out the characters that a terminal would act on or hide."""
    return "".join(char if char.isprintable() else repr(char)[1:-1] for char in text)


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def open_missing_streams() -> None:
    """A daemon may start us with none. A database file that took a stream's number would get its text."""
    for name in ("stdout", "stderr"):
        if getattr(sys, name) is None:
            setattr(sys, name, open(os.devnull, "w"))  # noqa: SIM115


@contextmanager
def printing(stream: TextIO) -> Iterator[None]:
    """A closed pipe ends the block without an error: the reader has seen enough."""
    try:
        yield
        stream.flush()
    except OSError as error:
        # Python's last flush must not meet the same fault again.
        os.dup2(os.open(os.devnull, os.O_WRONLY), stream.fileno())
        if not isinstance(error, BrokenPipeError):
            raise


def note(text: str) -> None:
    """A note that cannot be written does not stop the work."""
    with suppress(OSError), printing(sys.stderr):
        click.secho(printable(text), err=True, dim=True)


def show_text(text: str) -> None:
    """Print text that is to be copied: exactly in a pipe, and on a terminal with nothing that it would act on."""
    with printing(sys.stdout):
        click.echo("\n".join(map(printable, text.split("\n"))) if sys.stdout.isatty() else text, color=True)


@contextmanager
def activity(text: str) -> Iterator[None]:
    """Tell a terminal what is under way, on a line that is wiped afterwards."""
    redraw(printable(text) + "...")
    try:
        yield
    finally:
        redraw("")
