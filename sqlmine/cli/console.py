"""Messages to the user, on standard error."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager

import click

_CLEAR_LINE = "\r\x1b[K"


def printable(text: str) -> str:
    """Spell out the characters that a terminal would act on or hide."""
    return "".join(char if char.isprintable() else repr(char)[1:-1] for char in text)


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def note(text: str) -> None:
    click.secho(printable(text), err=True, dim=True)


def show_text(text: str) -> None:
    """Print text that is to be copied: exactly in a pipe, and on a terminal with nothing that it would act on."""
    click.echo("\n".join(map(printable, text.split("\n"))) if sys.stdout.isatty() else text, color=True)


@contextmanager
def activity(text: str) -> Iterator[None]:
    """Tell a terminal what is under way, on a line that is wiped afterwards."""
    _redraw(printable(text) + "...")
    try:
        yield
    finally:
        _redraw("")


def _redraw(text: str) -> None:
    if sys.stderr.isatty():
        click.echo(_CLEAR_LINE + text, err=True, nl=False)
