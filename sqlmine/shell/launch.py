"""Replaces this process with DuckDB's shell."""

import os
import signal
from collections.abc import Sequence
from importlib.util import find_spec
from pathlib import Path
from typing import NoReturn

from sqlmine.shell.build import Unavailable, setup_script


def read_command() -> str:
    """The dot command that makes the functions ready. Its quoting is C's, not SQL's."""
    return '.read "' + str(setup_script()).replace("\\", "\\\\").replace('"', '\\"') + '"'


def launch(arguments: Sequence[str]) -> NoReturn:
    read, program = read_command(), _program()
    # The shell would inherit what this process blocks, and the broken pipes that Python ignores.
    signal.signal(signal.SIGPIPE, signal.SIG_DFL)
    signal.pthread_sigmask(signal.SIG_SETMASK, ())
    os.execv(program, [program, "-unsigned", "-cmd", read, *arguments])


def _program() -> str:
    package = find_spec("duckdb_cli")
    if package and package.origin and (program := Path(package.origin).with_name("duckdb")).is_file():
        return str(program)
    raise Unavailable("DuckDB's shell is not installed here. Run: pip install duckdb-cli")
