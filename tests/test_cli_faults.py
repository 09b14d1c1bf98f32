"""A command that is killed, or meets a full disk or a closed stream, leaves the old file and tables whole."""

import os
import signal
import subprocess
import sys
from pathlib import Path

import duckdb
import pytest

from tests.cli_helpers import COMMAND, folder  # noqa: F401

resource = pytest.importorskip("resource")
# Sends itself the signal as the named function returns for the nth time, so that it lands inside the write.
KILLED = """
import os, pkgutil, sys, threading
from sqlmine import cli

number, calls, place, name, *sys.argv[1:] = sys.argv[1:]
owner = pkgutil.resolve_name(place)
original, left = getattr(owner, name), iter(range(int(calls) - 1, -1, -1))

def dying(*arguments, **options):
    result = original(*arguments, **options)
    if not next(left):
        os.kill(os.getpid(), int(number))
        threading.Event().wait()
    return result

setattr(owner, name, dying)
cli.main()
"""
STORE = ["read-fimi", "baskets.dat", "--db", "shop.db", "--into", "lines", "--replace"]
MACROS = "SELECT function_name FROM duckdb_functions() WHERE database_name = 'shop' ORDER BY 1"
# As on a user's machine, where a failed write may surface only at exit.
BUFFERED = {name: value for name, value in os.environ.items() if name != "PYTHONUNBUFFERED"}


@pytest.fixture(autouse=True)
def old_files(folder):  # noqa: F811
    Path("lines.csv").unlink()
    Path("baskets.dat").write_text("1 2\n" * 20_000)
    Path("out.csv").write_text("old")
    with duckdb.connect("shop.db") as con:
        con.execute("CREATE TABLE lines AS SELECT 'old'")


def stored(query):
    with duckdb.connect("shop.db") as con:
        return con.execute(query).fetchall()


def assert_unchanged():
    assert Path("out.csv").read_text() == "old"
    assert stored("FROM lines") == [("old",)]


def files():
    return sorted(path.name for path in Path().iterdir())


def run(*arguments, command=COMMAND, **options):
    options = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "env": BUFFERED | {"TMPDIR": "."}} | options
    return subprocess.run([*command, *map(str, arguments)], text=True, timeout=120, **options)


def kill(number, calls, place, name, *arguments):
    """A test run in the background would pass on an ignored signal."""
    restore = None if number == signal.SIGKILL else lambda: signal.signal(number, signal.SIG_DFL)
    script = [sys.executable, "-c", KILLED]
    return run(int(number), calls, place, name, *arguments, command=script, preexec_fn=restore).returncode


def disk_of(size):
    return lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (size, size))


@pytest.fixture
def closed_pipe():
    reader, writer = os.pipe()
    os.close(reader)
    yield writer
    os.close(writer)


@pytest.mark.parametrize("number", [signal.SIGKILL, signal.SIGHUP], ids=lambda number: number.name)
def test_killed_while_writing_a_file_and_a_table(number):
    before = files()
    status = kill(number, 1, "sqlmine.cli.output", "write_text", *STORE, "-o", "out.csv")
    assert_unchanged()
    if number == signal.SIGKILL:
        assert status == -number
    else:
        assert (status, files()) == (128 + number, before)


def test_killed_while_installing_over_older_macros():
    assert run("install", "shop.db").returncode == 0
    before = stored(MACROS)
    assert kill(signal.SIGKILL, 3, "sqlmine.stored", "_one_overload", "install", "shop.db") == -signal.SIGKILL
    assert stored(MACROS) == before != []
    assert_unchanged()


@pytest.mark.parametrize(
    ("arguments", "size"),
    [
        (["read-fimi", "baskets.dat", "-o", "out.csv"], 1000),
        (["sql", "SELECT md5(range::VARCHAR) FROM range(200000)", "-o", "out.parquet"], 1000),
        # The file fits, and the commit does not.
        ([*STORE, "-o", "out.csv"], 400_000),
        (["install", "shop.db"], 1000),
        (["sql", "CREATE TABLE t AS SELECT 1", "--db", "new.db", "--write"], 1000),
    ],
    ids=["csv", "parquet", "into", "install", "new database"],
)
def test_a_full_disk(arguments, size):
    before = files()
    result = run(*arguments, preexec_fn=disk_of(size))
    message = result.stderr.splitlines()[-1]
    assert result.returncode == 1 and message.startswith("Error: ") and message.endswith("File too large")
    assert_unchanged()
    assert (stored(MACROS), files()) == ([], before)


@pytest.mark.parametrize("arguments", [["--help"], ["sql", "SELECT 1"]], ids=["help", "rows"])
def test_standard_output_on_a_full_disk(arguments):
    with open("printed", "w") as file:
        result = run(*arguments, stdout=file, preexec_fn=disk_of(1))
    assert (result.returncode, result.stderr) == (1, "Error: File too large\n")


def test_a_closed_pipe_does_not_stop_the_table(closed_pipe):
    assert run(*STORE, "--show-sql", "--format", "table", stdout=closed_pipe, stderr=closed_pipe).returncode == 0
    assert stored("SELECT count(*) FROM lines") == [(40_000,)]


@pytest.mark.parametrize("arguments", [["demo"], ["sql", "SELECT 1", "--format", "table"]], ids=["demo", "table"])
def test_a_closed_pipe_ends_the_text(arguments, closed_pipe):
    result = run(*arguments, stdout=closed_pipe)
    assert (result.returncode, result.stderr) == (0, "")


def test_no_standard_streams():
    assert run("sql", "SELECT 1 AS new", "-o", "out.csv", preexec_fn=lambda: os.closerange(1, 3)).returncode == 0
    assert Path("out.csv").read_text() == "new\n1\n"
