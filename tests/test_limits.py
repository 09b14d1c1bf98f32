"""The limits of docs/limits.md, and Ctrl-C, end a call and leave the connection working. Topics test their own too."""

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
@pytest.mark.usefixtures("capped")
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


@pytest.mark.usefixtures("capped")
def test_a_search_keeps_to_the_memory_limit(con):
    load(con, [range(24)])
    con.execute("SET memory_limit = '64MiB'")
    message = refusal(con, "SELECT count(*) FROM frequent_itemsets('t', min_count := 1)")
    assert "frequent_itemsets: the search needs more than the memory_limit of 64 MiB" in message
    assert len(itemsets(con, min_count=1, max_length=1)) == 24


@pytest.mark.usefixtures("capped")
@pytest.mark.parametrize(
    ("query", "words"),
    [
        ("frequent_itemsets('t', min_count := 1e19)", "min_count := 1e+19 is not valid"),
        ("graded_concepts('t', grades := 10002)", "from 2 to 10001"),
        ("train_classifier('t', 'item', max_rules := 1001)", "from 1 to 1000"),
        ("fuzzify('t', digits := 16)", "from 0 to 15"),
    ],
)
def test_an_argument_past_its_limit(con, query, words):
    load(con, spelled("pq p"))
    assert words in refusal(con, f"FROM {query}")


# The real values of these limits take gigabytes to reach, so each is lowered.
@pytest.mark.usefixtures("capped")
@pytest.mark.parametrize(
    ("constant", "value", "query", "words"),
    [
        ("core.gathering.MAX_LINES", 5, "frequent_itemsets('t')", "has 6 rows, and the limit is 5"),
        (
            "itemsets.ancestors.MAX_LINES",
            11,
            "association_rules('t', taxonomy := 'aisles', levels := ['aisle'])",
            "make 12 with their ancestors, and the limit is 11",
        ),
        (
            "itemsets.mine_rules._LEAST_STEP_LIMIT",
            1,
            "association_rules('t', min_count := 1, min_improvement := 0, max_results := 1)",
            "max_results := 1 rules to test",
        ),
        ("lattices.mine_concepts._LONGEST_ROW", 1, "concept_lattice('t')", "generators, too many for one row"),
    ],
)
def test_a_limit_on_size(con, monkeypatch, constant, value, query, words):
    load(con, spelled("pq*2 r s"))
    con.execute("CREATE TABLE aisles AS SELECT DISTINCT item, 'food' AS aisle FROM t")
    monkeypatch.setattr(f"sqlmine.udfs.{constant}", value)
    assert words in refusal(con, f"FROM {query}")


@pytest.mark.usefixtures("capped")
def test_a_grid_of_over_a_million_rules(con):
    numbers = ", ".join(f"[0, 0.5, 3][range + 1] AS x{number}" for number in range(20))
    con.execute(f"CREATE TABLE t AS SELECT range % 2 AS class, {numbers} FROM range(3)")
    assert "a model may have 1000000" in refusal(con, "FROM train_classifier('t', 'class', method := 'two_stage')")


@pytest.mark.usefixtures("capped")
def test_too_many_coherent_rules_to_test(con):
    """Each of 200 items goes with each other, and no two have the same rows."""
    load(con, [*[range(200)] * 9, *([item] for item in range(200))])
    assert "max_results := 50000 rules to test" in refusal(con, "FROM coherent_rules('t', max_results := 50000)")


@pytest.mark.usefixtures("capped")
@pytest.mark.parametrize("sign", [1, -1])
@pytest.mark.parametrize(
    ("second", "arguments"),
    [("p", {}), ("p", {"consequent_items": ["p"]}), ("q", {"taxonomy": "aisles", "levels": ["aisle"]})],
)
def test_quantities_that_sum_past_the_limit(con, second, arguments, sign):
    con.execute(f"CREATE TABLE t AS SELECT 1 AS tid, unnest(['p', '{second}']) AS item, {sign} * 5e12 AS quantity")
    con.execute("CREATE TABLE aisles AS SELECT DISTINCT item, 'food' AS aisle FROM t")
    query = f"FROM {call('coherent_rules', **arguments)}"
    message = refusal(con, query)
    assert f"coherent_rules: quantity_col := 'quantity' sums to {sign * 1e13} for an item or category" in message
    assert "under 9e12. Use a larger unit" in message
    assert con.execute("SELECT max(abs(quantity)) FROM rollup_items('t', 'aisles', ['aisle'])").fetchone() == (1e13,)
    con.execute("UPDATE t SET quantity = quantity * 0.8999")
    con.execute(query).fetchall()


@pytest.mark.skipif(os.name != "posix", reason="sends itself SIGINT")
@pytest.mark.parametrize("threads", ["1", "4"])
def test_ctrl_c_ends_a_search(threads):
    command = [sys.executable, "-c", INTERRUPTED_SEARCH, threads]
    result = subprocess.run(command, capture_output=True, text=True, timeout=180)
    assert result.stdout.splitlines() == ["interrupted", "300", "handled as usual"], result.stderr
