"""Turns a failure into one message, in the words of the command line."""

import re
from collections.abc import Iterator
from contextlib import contextmanager

import click
import duckdb

from sqlmine.cli.console import printable
from sqlmine.cli.options import option_name
from sqlmine.declaration import Function

_INTERRUPTED = 130
_ERROR_CLASS = re.compile(r"^(?:[A-Za-z ]+ Error: )+")
# A failed write in the background comes as JSON.
_WRAPPED_FAULT = re.compile(r'Async write failed .*"exception_message":"(?:.*\\": )?([^"]*)".*', re.DOTALL)
_LONG_LINE = re.compile(r'(?:Maximum line size|"maximum_object_size") of (\d+) bytes exceeded')
_QUOTED_QUERY = re.compile(r"\s*\nLINE \d+: .*", re.DOTALL)
# Quoted values and lists of columns are the user's own text, so they are matched only to be passed over.
_PARAMETER = re.compile(r"'[^']*'|one of: .*|\b(?P<name>\w+)\b(?P<assigned> :=)?")


class Failure(click.ClickException):
    """Names a cause and its remedy. It may quote the user's data."""

    def format_message(self) -> str:
        return "\n".join(map(printable, self.message.split("\n")))


def reason(error: duckdb.Error, function: Function | None = None) -> str:
    """DuckDB's message, without the query that we wrote and with options in place of the function's parameters."""
    text = _QUOTED_QUERY.sub("", _ERROR_CLASS.sub("", str(error))).strip()
    text = _WRAPPED_FAULT.sub(r"\1", text)
    if "CSV Parser state machine" in text:
        return "the file may have line ends of mixed kinds. Save it with one kind, LF or CRLF."
    if limit := _LONG_LINE.search(text):
        return (
            f"a line or object is longer than the limit of {int(limit[1]):,} bytes. Check the file's kind and quotes."
        )
    if function is None or not text.startswith(f"{function.name}: "):
        return text
    names = {parameter.name for parameter in function.parameters}

    def as_option(match: re.Match[str]) -> str:
        # A name of one word may be plain English, unless it is given a value.
        is_parameter = match["name"] in names and (match["assigned"] or "_" in match["name"])
        return option_name(match["name"]) if is_parameter else match[0]

    text = text.removeprefix(f"{function.name}: ").replace("SET memory_limit", "--memory-limit")
    return _PARAMETER.sub(as_option, text)


@contextmanager
def explaining(context: str = "", function: Function | None = None) -> Iterator[None]:
    """Report what DuckDB or the system refuses inside the block, after `context`."""
    try:
        yield
    except KeyboardInterrupt, duckdb.InterruptException:
        raise click.exceptions.Exit(_INTERRUPTED) from None
    except duckdb.Error as error:
        raise Failure(context + reason(error, function)) from None
    except OSError as error:
        raise Failure(context + (error.strerror or str(error))) from None
