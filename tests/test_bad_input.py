"""In SQL, an error names the function, the parameter, the value received and the remedy."""

import pytest

from tests.helpers import call, itemsets, load, refusal, spelled

MINERS = ["frequent_itemsets", "closed_itemsets", "maximal_itemsets", "association_rules"]


@pytest.fixture(autouse=True)
def lines(con):
    load(con, spelled("pq*2 p"))


@pytest.mark.parametrize("function", MINERS)
@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        ({"min_support": 5}, "min_support := 5 is not valid. Give a fraction from 0 to 1"),
        ({"min_count": 1, "min_support": 0.5}, "min_support := 0.5 and min_count := 1 are both given"),
        ({"min_count": 1, "tid_col": "invoice"}, "'invoice' is not a column of the source. Set tid_col to one of: tid"),
        ({"min_count": 1, "item_col": "name"}, "'name' is not a column of the source. Set item_col to one of: tid"),
    ],
)
def test_every_miner_checks_its_arguments(con, function, arguments, words):
    message = refusal(con, f"FROM {call(function, **arguments)}")
    assert f"{function}: " in message
    assert words in message


@pytest.mark.parametrize(
    ("query", "words"),
    [
        ("frequent_itemsets('missing')", "missing does not exist"),
        ("frequent_itemsets('t', min_support := -0.1)", "min_support := -0.1 is not valid"),
        ("frequent_itemsets('t', min_support := 'NaN'::DOUBLE)", "min_support := nan is not valid"),
        ("frequent_itemsets('t', min_support := '5%')", "min_support := 5% is not valid"),
        ("frequent_itemsets('t', top_k := 0)", "top_k := 0 is not valid. Give a whole number of 1 or more"),
        ("frequent_itemsets('t', max_length := 1.5)", "max_length := 1.5 is not valid"),
        ("frequent_itemsets('t', min_length := 3, max_length := 2)", "min_length := 3 is above max_length := 2"),
        ("frequent_itemsets('t', item_col := NULL)", "item_col := NULL is not a column"),
        ("frequent_itemsets('t', attribute_col := 'kind')", "attribute_col := 'kind' is not a column"),
        ("maximal_itemsets('t', top_k := 5)", "Set min_support or min_count"),
        ("association_rules('t', min_confidence := 80)", "min_confidence := 80 is not valid. Give a fraction"),
        ("association_rules('t', rank_by := 'best')", "rank_by := best is not valid. Give one of 'leverage'"),
        ("association_rules('t', rank_by := 'lift')", "rank_by := 'lift' needs a threshold"),
        ("association_rules('t', max_length := 1)", "max_length := 1 leaves no room for a rule"),
        ("association_rules('t', consequent_items := 'q')", "consequent_items := q is not valid. Give a list"),
    ],
)
def test_bad_arguments(con, query, words):
    assert words in refusal(con, f"FROM {query}")


@pytest.mark.parametrize(
    ("source", "words"),
    [
        ("SELECT tid, list(item) AS item FROM t GROUP BY tid", "SELECT tid, unnest(item) AS item"),
        (
            "SELECT *, if(tid = 0 AND item = 'p', 1.5, 1) AS degree FROM t",
            "holds 1.5 for the item 'p' of transaction 0",
        ),
        ("SELECT *, 'NaN'::DOUBLE AS degree FROM t", "holds nan for the item"),
        ("SELECT *, 'high' AS degree FROM t", "Give degrees from 0 to 1"),
        ("SELECT *, tid AS attribute FROM t WHERE item = 'p'", "the item 'p' has two attributes"),
    ],
)
def test_bad_sources(con, source, words):
    assert words in refusal(con, f"WITH bad AS ({source}) FROM frequent_itemsets('bad')")


def test_null_turns_an_optional_column_off(con):
    con.execute("CREATE TABLE wide AS SELECT *, 0.5 AS degree, 'letter' AS attribute FROM t")
    assert itemsets(con, src="wide", degree_col=None) == {("p",): 3, ("q",): 2}
    assert itemsets(con, src="wide", degree_col=None, attribute_col=None) == {("p",): 3, ("q",): 2, ("p", "q"): 2}


def test_an_empty_source_does_not_hide_a_bad_argument(con):
    query = "WITH nothing AS (FROM t WHERE false) SELECT count(*) FROM frequent_itemsets('nothing', min_support := 5)"
    assert "min_support := 5 is not valid" in refusal(con, query)


@pytest.mark.usefixtures("capped")
@pytest.mark.parametrize("number", ["'1e-999999999'", "true"])
def test_a_number_that_only_duckdb_can_read(con, number):
    con.execute("CREATE OR REPLACE TABLE t AS SELECT 1 AS tid, 1 AS item")
    assert "is not valid. Give a fraction" in refusal(con, f"FROM frequent_itemsets('t', min_support := {number})")


def test_a_failed_call_changes_no_table(con):
    con.execute("CREATE TABLE kept AS SELECT 1")
    assert "max_results" in refusal(
        con, "CREATE OR REPLACE TABLE kept AS FROM frequent_itemsets('t', max_results := 1)"
    )
    assert con.execute("FROM kept").fetchall() == [(1,)]
