"""A connection's own sort order changes no result."""

import pytest

import sqlmine

_TABLES = """
    CREATE TABLE t AS
    SELECT tid, 'item ' || number AS item, 1 + tid % 3 * (number % 2) AS quantity
    FROM range(200) AS _(tid), range(8) AS __(number)
    WHERE hash(tid, number // 2) % 5 < 2 AND hash(tid + number) % 9 > 0;
    CREATE TABLE tree AS SELECT DISTINCT item, 'aisle ' || item[-1]::INTEGER % 3 AS aisle FROM t;
    CREATE TABLE w AS
    SELECT greatest(i % 17 - 9, 0) AS x, i % 11 AS z, 'kind ' || i % 3 AS kind, x + z + i % 3 > 8 AS y
    FROM range(300) AS _(i);
    CREATE TABLE r AS FROM association_rules('t', min_count := 20);
    CREATE TABLE boosted AS FROM train_classifier('w', 'y', max_rules := 5);
    CREATE TABLE staged AS FROM train_classifier('w', 'y', method := 'two_stage');
"""
_CALLS = (
    "fuzzify('w', missing := 'fill', crisp := true)",
    "matrix_items('w', exclude_cols := ['x', 'z', 'kind'])",
    "coherent_rules('t', 'tree', levels := ['aisle'])",
    "association_rules('t', taxonomy := 'tree', levels := ['aisle'], min_count := 30, max_length := 3)",
    "score_rules('t', 'r')",
    "recommend('t', 'r', per_tid := 2)",
    "train_classifier('w', 'y', max_rules := 5)",
    "train_classifier('w', 'y', method := 'two_stage')",
    "classify('w', 'boosted')",
    "classify('w', 'staged')",
)


@pytest.fixture(scope="module")
def tables():
    with sqlmine.connect() as con:
        yield con.execute(_TABLES)


@pytest.mark.parametrize("call", _CALLS)
def test_the_default_order_does_not_matter(tables, call):
    def rows(order, nulls):
        tables.execute(f"SET default_order = '{order}'; SET default_null_order = '{nulls}'")
        return sorted(map(repr, tables.sql(f"FROM {call}").fetchall()))

    usual = rows("ASC", "NULLS_LAST")
    assert usual
    assert rows("DESC", "NULLS_FIRST") == usual
