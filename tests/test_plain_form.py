"""The form of a macro that integer tables get, beside the full one."""

import pytest

from sqlmine.catalogue import FUNCTIONS
from tests.helpers import call, refusal

WITH_PLAIN_FORM = [name for name, function in FUNCTIONS.items() if function.has_plain_form]
LINES = "(VALUES (1, 7), (1, 9), (2, 7), (2, 9), (2, 9), (3, 7), (4, NULL), (NULL, 9)) AS _(tid, item)"


def make(con, tid_type="INTEGER", item_type="INTEGER", more=""):
    con.execute(f"CREATE TABLE t AS SELECT tid::{tid_type} AS Tid, item::{item_type} AS ITEM{more} FROM {LINES}")


def is_plain(con, query):
    """Only the full form joins its rows with a dictionary."""
    return "Cross Product" not in con.execute(f"EXPLAIN FROM {query}").fetchall()[0][1]


def answer(con, query):
    result = con.sql(f"FROM {query} ORDER BY ALL")
    return result.columns, result.types, result.fetchall()


@pytest.mark.parametrize("function", WITH_PLAIN_FORM)
@pytest.mark.parametrize("type_", ["TINYINT", "USMALLINT", "UINTEGER", "BIGINT"])
def test_both_forms_give_one_answer(con, function, type_):
    make(con, type_, type_)
    plain, full = call(function, min_count=1), call(function, min_count=1, group_col=None)
    assert is_plain(con, plain) and not is_plain(con, full)
    assert answer(con, plain) == answer(con, full)
    assert answer(con, plain)[2]


@pytest.mark.parametrize("type_", ["VARCHAR", "JSON", "VARIANT", "DOUBLE", "DECIMAL(4, 0)", "UBIGINT", "HUGEINT"])
def test_types_that_only_cast_to_integers_get_the_full_form(con, type_):
    make(con, item_type=type_)
    assert not is_plain(con, call("frequent_itemsets"))
    assert not is_plain(con, call("frequent_itemsets", tid_col="item", item_col="tid"))


@pytest.mark.parametrize("column", ["degree", "attribute"])
def test_an_optional_column_needs_the_full_form_unless_it_is_turned_off(con, column):
    make(con, more=f", 1 AS {column}")
    assert not is_plain(con, call("frequent_itemsets"))
    assert is_plain(con, call("frequent_itemsets", **{f"{column}_col": None}))


@pytest.mark.parametrize("parameter", ["tid_col", "item_col", "degree_col", "attribute_col"])
@pytest.mark.parametrize("function", WITH_PLAIN_FORM)
def test_an_absent_column_is_refused(con, function, parameter):
    make(con)
    query = f"FROM {call(function, min_count=1, **{parameter: 'other'})}"
    assert f"{parameter} := 'other' is not a column of the source" in refusal(con, query)


@pytest.mark.parametrize("rows", ["t", "(FROM t LIMIT 0)"])
@pytest.mark.parametrize("query", ["FROM {}", "SELECT count(*) FROM {}", "SELECT 1 FROM {} WHERE count < 0"])
def test_its_refusals_are_not_optimised_away(con, query, rows):
    make(con)
    con.execute(f"CREATE TABLE lines AS FROM {rows}")
    both = call("frequent_itemsets", "lines", min_count=1, min_support=0.5)
    assert "are both given" in refusal(con, query.format(both))


def test_arguments_may_be_parameters_or_columns(con):
    make(con)
    assert con.execute("SELECT count(*) FROM frequent_itemsets($1, min_count := $2)", ["t", 3]).fetchall() == [(1,)]
    lateral = "SELECT least, count(*) FROM range(2, 4) AS _(least), frequent_itemsets('t', min_count := least)"
    assert con.execute(lateral + " GROUP BY 1 ORDER BY 1").fetchall() == [(2, 3), (3, 1)]
