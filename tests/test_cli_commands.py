from dataclasses import replace
from pathlib import Path

import pytest
from click.testing import CliRunner

from sqlmine.catalogue import FUNCTIONS
from sqlmine.cli.function_command import function_command
from sqlmine.declaration import Parameter, Relation
from tests.cli_helpers import counts, fail, folder, invoke, rows, succeed  # noqa: F401


@pytest.fixture
def orders():
    succeed("demo --save orders.csv")


@pytest.mark.parametrize("function", FUNCTIONS.values(), ids=FUNCTIONS)
def test_each_parameter_is_an_option(function):
    text = succeed(function.name.replace("_", "-"), "--help").stdout
    assert all(f"--{parameter.name.replace('_', '-')} " in text for parameter in function.parameters[1:])


def test_a_new_declaration_needs_no_command_line_code():
    old = FUNCTIONS["frequent_itemsets"]
    new = replace(old, name="new_miner", parameters=(*old.parameters, Parameter("taxonomy", Relation(), "Levels.")))
    result = CliRunner().invoke(function_command(new), ["lines.csv", "--taxonomy", "FROM range(3)", "--show-sql"])
    assert (
        "taxonomy AS (\n    FROM range(3)\n)\nFROM new_miner(\n    'src',\n    taxonomy := 'taxonomy'" in result.stdout
    )


def test_a_threshold_is_the_decimal_that_was_typed():
    query = "SELECT range AS tid, if(range < 7, 'p', 'z') AS item FROM range(50)"
    assert counts("--min-support 0.14", query) == counts("--min-support 1.4e-1", query) == {("p",): 7, ("z",): 43}
    assert counts("--min-support 0.1401", query) == {("z",): 43}


def test_null_and_lists(orders):
    sides = "--antecedent-items tea --consequent-items jam --consequent-items scones"
    found = rows(f"association-rules orders.csv --min-count 1 --max-consequent-length NULL {sides}")
    assert sorted(row["consequent"] for row in found) == [["jam"], ["jam", "scones"], ["scones"]]


def test_a_list_of_integer_items():
    Path("baskets.dat").write_text("1 2\n1 2 3\n")
    found = rows("association-rules baskets.dat --min-count 2 --consequent-items 2")
    assert [(row["antecedent"], row["consequent"]) for row in found] == [([1], [2])]


@pytest.mark.parametrize("measure", ["leverage", "count", "lift", "confidence"])
def test_rules_come_best_first(orders, measure):
    found = rows("association-rules orders.csv --min-count 50 --rank-by", measure)
    for row in found:
        row["leverage"] = row["count"] * row["total"] - row["antecedent_count"] * row["consequent_count"]
    ranks = [row[measure] for row in found]
    assert len(ranks) > 100 and ranks == sorted(ranks, reverse=True)


def test_a_first_look_names_options_that_repeat_it(orders):
    first = succeed("association-rules orders.csv")
    again = succeed("association-rules orders.csv " + first.stderr.split("first look: ")[1])
    assert again.stdout == first.stdout
    assert "first look" not in again.stderr


def test_an_empty_result_names_the_limits():
    result = succeed("frequent-itemsets lines.csv --min-count 9")
    assert result.stdout == "items,count,support\n"
    assert "Nothing was found with --min-count 9" in result.stderr


@pytest.mark.parametrize(
    "line, words",
    [
        ("association-rules lines.csv --min-support 5", "Error: --min-support 5 is not valid. Give a fraction"),
        ("association-rules lines.csv --min-support 5%", "Error: --min-support 5% is not valid. Give a fraction"),
        ("association-rules lines.csv --item-col min_count", "--item-col 'min_count' is not a column"),
        ("maximal-itemsets lines.csv", "--min-support or --min-count"),
        ("frequent-itemsets 'SELECT 1 AS tid, range AS item FROM range(40)' --min-count 1", "--max-results"),
        ("frequent-itemsets 'SELECT 1 AS tid, [1] AS item'", "unnest"),
        ("frequent-itemsets lines.csv --memory-limit lots", "--memory-limit lots"),
        ("sql \"FROM frequent_itemsets('lines.csv', top_k := 0)\"", "frequent_itemsets: top_k := 0"),
        ("sql 'SELEC 1'", "syntax error"),
        ("demo --save lines.csv", "already exists"),
    ],
)
def test_errors_speak_of_options(line, words):
    assert words in fail(line)


@pytest.mark.parametrize("command", ["frequent-itemsets", "serve"])
def test_threads_are_limited(command):
    result = invoke(command, "lines.csv", "--threads", 1025)
    assert result.exit_code == 2 and "1<=x<=1024" in result.stderr


def test_sql_writes_only_when_told_and_all_or_nothing():
    succeed("sql --db shop.db --write 'CREATE TABLE t AS SELECT 1 AS n'")
    assert "--write" in fail("sql --db shop.db 'DROP TABLE t'")
    assert "nowhere" in fail("sql --db shop.db --write 'DELETE FROM t; FROM nowhere'")
    assert rows("sql --db shop.db --write 'BEGIN; INSERT INTO t VALUES (2); COMMIT; FROM t'") == [{"n": 1}, {"n": 2}]


@pytest.mark.parametrize(
    "query, words",
    [("DESCRIBE 'lines.csv'", "BIGINT"), ("PIVOT 'lines.csv' ON item", "jam"), ("EXPLAIN FROM range(3)", "range")],
)
def test_sql_runs_any_statement(query, words):
    assert words in succeed("sql", query).stdout.replace("Range", "range").replace("RANGE", "range")


def test_the_demo_finds_a_planted_rule():
    assert "jam, tea → scones" in succeed("demo").stdout


def test_the_main_job(data):
    options = "--tid-col InvoiceNo --item-col Description --where 'Quantity > 0'"
    result = succeed(f"association-rules {options}", data / "tables" / "online_retail.csv.gz")
    assert "Read 541,909 rows" in result.stderr
    assert len(result.stdout.splitlines()) == 1001
