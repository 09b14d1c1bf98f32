"""Runs the examples of the README, the docs and examples/.

In a `sh` block, each `sqlmine` command must succeed. In a `console` block, it must also print what is shown.
`python` and `sql` blocks must run; SQL finds the demo shop as the table `orders`.
"""

import re
import runpy
from pathlib import Path

import pytest

from sqlmine import shop
from sqlmine.catalogue import FUNCTIONS
from sqlmine.cli import cli
from sqlmine.reference import reference_page
from tests.cli_helpers import succeed
from tests.helpers import write_example_files

ROOT = Path(__file__).parents[1]
BLOCK = re.compile(r"^```(sh|console|python|sql)\n(.*?)^```", re.MULTILINE | re.DOTALL)
PAGES = [
    page for page in (ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))) if BLOCK.search(page.read_text("utf-8"))
]
COMMAND = re.compile(r"(?:\S*/)?sqlmine (.*?)(?:\s+#.*)?")
SHARED_DATA = "../shared/data"
# What an example must print, if it does not mine the shop.
PLANTED = {"checkup_rules.py": "glucose=high", "rule_basis.py": "beer, salsa → tortilla chips"}


def run_command(line):
    """What a `sqlmine` command prints. None for any other line, and for data that this machine lacks."""
    command = COMMAND.fullmatch(line)
    if not command or (SHARED_DATA in line and not (ROOT / SHARED_DATA).is_dir()):
        return None
    return succeed(command[1].replace(SHARED_DATA, str(ROOT / SHARED_DATA))).stdout


def run_session(text):
    for step in re.split(r"^\$ ", text, flags=re.MULTILINE)[1:]:
        line, *shown = step.splitlines()
        if (printed := run_command(line)) is not None:
            assert [row.rstrip() for row in printed.splitlines()] == shown


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_the_examples_of_a_page(page, con, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    text, names = page.read_text("utf-8"), {}
    con.register("orders", shop.orders())
    write_example_files(tmp_path)
    if not any("demo --save orders.csv" in block for _, block in BLOCK.findall(text)):
        succeed("demo --save orders.csv")
    for language, block in BLOCK.findall(text.replace("\\\n", " ")):
        if language == "python":
            exec(block, names)
        elif language == "sql":
            assert con.execute(block).fetchall(), block
        elif language == "console":
            run_session(block)
        else:
            for line in re.split(r"\n| && ", block):
                run_command(line)


@pytest.mark.parametrize("script", sorted(ROOT.glob("examples/*.py")), ids=lambda script: script.name)
def test_an_example_finds_what_is_planted(script, capsys):
    runpy.run_path(str(script), run_name="__main__")
    assert PLANTED.get(script.name, "scones") in capsys.readouterr().out


def test_no_table_is_empty():
    pages = (ROOT / "docs").rglob("*.md")
    assert [page.name for page in pages if re.search(r"^\| ---.*\n(?!\|)", page.read_text("utf-8"), re.MULTILINE)] == []


def test_the_reference_is_fresh():
    page = (ROOT / "docs" / "reference.md").read_text("utf-8")
    assert page == reference_page(), "run: python -m sqlmine.reference > docs/reference.md"


def test_every_option_is_documented():
    declared = {parameter.name for function in FUNCTIONS.values() for parameter in function.parameters}
    options = [option for command in cli.commands.values() for option in command.params]
    flags = {option.opts[0] for option in options if option.name not in declared and option.opts[0].startswith("-")}
    page = (ROOT / "docs" / "cli.md").read_text("utf-8")
    assert [flag for flag in flags if flag not in page] == []
