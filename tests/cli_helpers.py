"""Runs the command line, in this process or as a user would."""

import json
import shlex
import sys

import pytest
from click.testing import CliRunner

from sqlmine.cli import cli

COMMAND = [sys.executable, "-m", "sqlmine"]
LINES = "tid,item\n1,tea\n1,jam\n2,tea\n"
COUNTS = {("tea",): 2, ("jam",): 1, ("jam", "tea"): 1}


def invoke(line, *arguments):
    return CliRunner().invoke(cli, [*shlex.split(line), *map(str, arguments)], catch_exceptions=False)


def succeed(line, *arguments):
    result = invoke(line, *arguments)
    assert result.exit_code == 0, result.stderr
    return result


def fail(line, *arguments):
    """The one message of a command that must fail."""
    result = invoke(line, *arguments)
    assert (result.exit_code, result.stdout) == (1, "")
    assert result.stderr.count("Error: ") == 1
    return result.stderr


def rows(line, *arguments):
    return json.loads(succeed(line, *arguments, "--format", "json").stdout)


def counts(line, *arguments):
    return {tuple(row["items"]): row["count"] for row in rows(f"frequent-itemsets {line}", *arguments)}


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    """The working folder, with `lines.csv` in it. Importing this fixture turns it on for a module."""
    monkeypatch.chdir(tmp_path)
    (tmp_path / "lines.csv").write_text(LINES)
    return tmp_path
