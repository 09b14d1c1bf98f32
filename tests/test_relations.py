"""What a miner can read, and where a call can stand."""

import pandas as pd
import pytest

from tests.helpers import itemsets, load, rules

COUNTS = {("tea",): 2, ("jam",): 1, ("jam", "tea"): 1}


@pytest.fixture(autouse=True)
def lines(con, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    load(con, [["tea", "jam"], ["tea"]])


@pytest.mark.parametrize(
    ("setup", "source"),
    [
        ("CREATE VIEW v AS FROM t", "v"),
        ("CREATE TEMP TABLE scratch AS FROM t", "scratch"),
        ("CREATE SCHEMA shop; CREATE TABLE shop.lines AS FROM t", "shop.lines"),
        ('CREATE TABLE "order" AS FROM t', "order"),
        ('CREATE TABLE "order lines" AS FROM t', "order lines"),
        ('CREATE TABLE "o\'clock" AS FROM t', "o''clock"),
        ('CREATE TABLE "v1.2" AS FROM t', '"v1.2"'),
        ("COPY t TO 'lines.csv'", "lines.csv"),
        ("COPY t TO 'order lines.parquet'", "order lines.parquet"),
        ("COPY (FROM t WHERE tid = 0) TO 'a.parquet'; COPY (FROM t WHERE tid = 1) TO 'b.parquet'", "*.parquet"),
    ],
)
def test_sources(con, setup, source):
    con.execute(setup)
    assert itemsets(con, src=source) == COUNTS


def test_a_file_whose_extension_is_also_a_python_name(con):
    import csv  # noqa: F401

    con.execute("COPY t TO 'sales.csv'")
    assert con.execute("SELECT count(*) FROM frequent_itemsets('sales.csv')").fetchall() == [(3,)]


def test_a_data_frame_by_its_variable_name(con):
    frame = pd.DataFrame({"tid": [1, 1, 2], "item": ["tea", "jam", "tea"]})  # noqa: F841
    assert con.sql("FROM frequent_itemsets('frame', min_count := 2)").fetchall() == [(["tea"], 2, 1.0)]


@pytest.mark.parametrize("name", ["lines", "items", "src", "t"])
def test_a_cte(con, name):
    query = f"WITH {name} AS (SELECT 1 AS tid, 'salt' AS item) FROM frequent_itemsets('{name}')"
    assert con.execute(query).fetchall() == [(["salt"], 1, 1.0)]


def test_a_view_of_a_call_follows_its_source(con):
    con.execute("CREATE TABLE sales AS FROM t; CREATE VIEW best AS FROM frequent_itemsets('sales', top_k := 1)")
    assert con.execute("SELECT items, count FROM best").fetchall() == [(["tea"], 2)]
    con.execute("INSERT INTO sales VALUES (5, 'jam'), (6, 'jam')")
    assert con.execute("SELECT items, count FROM best").fetchall() == [(["jam"], 3)]


def test_two_calls_in_a_join(con):
    query = "SELECT items FROM frequent_itemsets('t') ANTI JOIN closed_itemsets('t') USING (items)"
    assert con.execute(query).fetchall() == [(["jam"],)]


def test_one_call_feeds_another(con):
    query = """
        WITH sets AS (SELECT items::VARCHAR AS tid, unnest(items) AS item FROM frequent_itemsets('t'))
        SELECT items, count FROM frequent_itemsets('sets', min_count := 2) ORDER BY items
    """
    assert con.execute(query).fetchall() == [(["jam"], 2), (["tea"], 2)]


def test_arguments_may_be_parameters(con):
    query = "SELECT items FROM frequent_itemsets(?, min_support := ?, item_col := ?)"
    assert con.execute(query, ["t", 0.75, "item"]).fetchall() == [(["tea"],)]


@pytest.mark.parametrize(
    ("tid", "item"), [("Order No", "select"), ('the "id"', "o'clock"), ("item", "tid"), ("a.b", ".*"), ("Nº", "ÉTÉ")]
)
def test_awkward_column_names(con, tid, item):
    con.register("named", pd.DataFrame({tid: [1, 1, 2], item: ["tea", "jam", "tea"]}))
    query = "SELECT items, count FROM frequent_itemsets('named', tid_col := ?, item_col := ?)"
    found = con.execute(query, [tid.upper(), item.lower()]).fetchall()
    assert {tuple(items): count for items, count in found} == COUNTS


def test_columns_named_like_parameters_are_ignored(con):
    con.execute("CREATE VIEW v AS SELECT *, 9 AS min_count, 'x' AS item_col, 0 AS count, 1 AS key FROM t")
    assert itemsets(con, src="v", min_count=1) == COUNTS
    assert rules(con, src="v", min_count=1) == rules(con, min_count=1) != {}


@pytest.mark.parametrize(
    ("type_", "low", "high"),
    [
        ("BOOLEAN", "false", "true"),
        ("TINYINT", "-128", "127"),
        ("UBIGINT", "1", "18446744073709551615"),
        ("HUGEINT", "-1", "100000000000000000000"),
        ("DOUBLE", "1.25", "1.5"),
        ("DECIMAL(4, 2)", "1.10", "1.11"),
        ("DATE", "2024-12-31", "2025-01-01"),
        ("TIMESTAMP", "2025-01-01 09:00:00", "2025-01-01 09:00:01"),
        ("UUID", "00000000-0000-0000-0000-000000000001", "ffffffff-0000-0000-0000-000000000001"),
        ("BLOB", "a", "b"),
        ("ENUM('small', 'large')", "small", "large"),
    ],
)
def test_transactions_and_items_of_any_type(con, type_, low, high):
    con.execute(f"CREATE TABLE typed (tid {type_}, item {type_})")
    con.execute("INSERT INTO typed VALUES ($1, $2), ($1, $1), ($2, $1)", [low, high])
    expected = con.sql("SELECT list(DISTINCT item ORDER BY item), 0.5 FROM typed")
    found = con.sql("SELECT items, support FROM maximal_itemsets('typed', min_count := 1)")
    assert (found.fetchall(), found.types[0]) == (expected.fetchall(), expected.types[0])

    targeted = f"association_rules('typed', min_count := 1, consequent_items := [?::{type_}])"
    assert con.execute(f"SELECT consequent::VARCHAR[] FROM {targeted}", [high]).fetchall() == [([high],)]
