"""DuckDB's integer_division changes how SQL is parsed, and no result of ours."""

import sys

from tests.cli_helpers import COMMAND
from tests.client_helpers import output

HALF = "WITH t(tid, item) AS (VALUES (1, 'a'), (2, NULL)) SELECT support, 1 / 2 FROM frequent_itemsets('t')"


def test_in_python():
    query = f"SET enable_progress_bar = false; {HALF}"  # A slow call would print one.
    script = f"import sqlmine; print(sqlmine.connect(config=dict(integer_division=True)).sql({query!r}).fetchall())"
    assert output(sys.executable, "-c", script) == "[(0.5, 0)]\n"


def test_in_the_shell(libpython, tmp_path):
    (tmp_path / "init.sql").write_text("SET integer_division = true;")
    assert output(*COMMAND, "shell", "-init", tmp_path / "init.sql", "-list", "-noheader", "-c", HALF) == "0.5|0\n"
