"""max_results, memory_limit and Ctrl-C each end a search, and leave the connection working."""

import os
import subprocess
import sys

import pytest

from tests.helpers import call, itemsets, load, refusal, rules, spelled

# The search would run for hours. Its first progress report sends the signal, so that it lands inside the kernel.
INTERRUPTED_SEARCH = """
import os, signal, sys
import duckdb, sqlmine
from sqlmine.udfs.status import Progress

signal.signal(signal.SIGINT, signal.default_int_handler)
unsent = [signal.SIGINT]
Progress.update = lambda *_: unsent and os.kill(os.getpid(), unsent.pop())

con = sqlmine.connect(config={"threads": sys.argv[1]})
con.execute('''
    CREATE TABLE t AS SELECT t.range AS tid, i.range AS item
    FROM range(3000) t, range(300) i WHERE hash(t.range * 300 + i.range) % 10 < 8
''')
try:
    try:
        con.execute("FROM maximal_itemsets('t', min_count := 30, min_length := 200)").fetchall()
    except duckdb.Error as error:
        # DuckDB wraps an interrupt that is raised inside a UDF. From a worker thread, it follows the query's error.
        print("interrupted" if "KeyboardInterrupt" in str(error) else error)
except KeyboardInterrupt:
    print("interrupted")
print(con.execute("SELECT count(*) FROM frequent_itemsets('t', min_count := 1, max_length := 1)").fetchone()[0])
try:
    signal.raise_signal(signal.SIGINT)
except KeyboardInterrupt:
    print("handled as usual")
"""


@pytest.mark.parametrize(
    ("function", "arguments"),
    [
        ("frequent_itemsets", {}),
        ("frequent_itemsets", {"max_length": 30, "max_results": 10_000}),
        ("association_rules", {"max_results": 10_000}),
        ("association_rules", {"max_consequent_length": None}),
    ],
)
def test_an_exploding_search_names_max_results(con, function, arguments):
    load(con, [range(40)])
    assert "max_results" in refusal(con, f"FROM {call(function, min_count=1, **arguments)}")
    assert len(itemsets(con, min_count=1, max_length=1)) == 40


@pytest.mark.parametrize(
    ("mine", "function", "rows"),
    [
        (itemsets, "frequent_itemsets", 5),
        (itemsets, "closed_itemsets", 4),
        (itemsets, "maximal_itemsets", 2),
        (rules, "association_rules", 4),
    ],
)
def test_max_results_is_exact(con, mine, function, rows):
    load(con, spelled("pq*2 pr r*2"))
    assert len(mine(con, function, min_count=1, max_results=rows)) == rows
    assert f"max_results := {rows - 1}" in refusal(con, f"FROM {call(function, min_count=1, max_results=rows - 1)}")


def test_a_search_keeps_to_the_memory_limit(con):
    load(con, [range(24)])
    con.execute("SET memory_limit = '64MiB'")
    message = refusal(con, "SELECT count(*) FROM frequent_itemsets('t', min_count := 1)")
    assert "frequent_itemsets: the search needs more than the memory_limit of 64 MiB" in message
    assert len(itemsets(con, min_count=1, max_length=1)) == 24


@pytest.mark.skipif(os.name != "posix", reason="sends itself SIGINT")
@pytest.mark.parametrize("threads", ["1", "4"])
def test_ctrl_c_ends_a_search(threads):
    command = [sys.executable, "-c", INTERRUPTED_SEARCH, threads]
    result = subprocess.run(command, capture_output=True, text=True, timeout=180)
    assert result.stdout.splitlines() == ["interrupted", "300", "handled as usual"], result.stderr
