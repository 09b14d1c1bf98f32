import math

import duckdb
import pytest

from sqlmine.macros import cached_macro
from tests.helpers import call, refusal, unique


def table(con, rows, columns="x", name="t"):
    con.execute(f"CREATE OR REPLACE TABLE {name} AS FROM (VALUES {rows}) AS v({columns})")


def terms(con, rows, columns="attribute, label, a, b, c, d"):
    table(con, rows, columns, "mine")


def degrees(con, function="fuzzify", **arguments):
    rows = con.execute(f"SELECT tid, item, degree FROM {call(function, **arguments)}").fetchall()
    return unique([((tid, item), degree) for tid, item, degree in rows])


def test_table_5_of_the_iceberg_paper(con):
    table(con, "(10, 0), (17, 3), (45, 9), (46, 15)", "age, experience")
    terms(
        con,
        """('age', 'young', 0, 0, 5, 32.5), ('age', 'youth', 5, 32.5, 32.5, 60), ('age', 'old', 32.5, 60, NULL, NULL),
        ('experience', 'junior', 0, 0, 2, 6), ('experience', 'middle', 2, 6, 6, 10),
        ('experience', 'senior', 6, 10, NULL, NULL)""",
    )
    items = ["age=young", "age=youth", "age=old", "experience=junior", "experience=middle", "experience=senior"]
    published = [
        [0.82, 0.18, 0, 1, 0, 0],
        [0.56, 0.44, 0, 0.75, 0.25, 0],
        [0, 0.55, 0.45, 0, 0.25, 0.75],
        [0, 0.51, 0.49, 0, 0, 1],
    ]
    assert degrees(con, terms="mine", digits=2) == {
        (tid, item): degree
        for tid, row in enumerate(published, 1)
        for item, degree in zip(items, row, strict=True)
        if degree
    }


def test_null_gets_no_label_but_its_row_counts(con):
    table(con, "(2), (4), (NULL), (30), (50)")
    found = degrees(con)
    assert [item for tid, item in found if tid == 3] == [None]
    assert (found[1, "x=low"], found[5, "x=high"]) == (1, 1)
    assert degrees(con, missing="fill")[3, "x=medium"] == 1


def test_tied_values(con):
    table(con, "(5), (5), (5), (5), (6), (9)")
    lows = {(tid, "x=low"): 1 for tid in range(1, 5)}
    assert degrees(con) == lows | {(5, "x=low"): 0.4286, (5, "x=medium"): 0.5714, (6, "x=high"): 1}


def test_degrees_still_sum_to_one_when_both_end_in_a_half(con):
    table(con, "(0), (1), (16)")
    found = degrees(con, method="uniform", digits=2)
    assert (found[2, "x=low"], found[2, "x=medium"]) == (0.88, 0.12)


@pytest.mark.parametrize("method", ["uniform", "quantile"])
@pytest.mark.parametrize("rows", [9, 2001])
@pytest.mark.parametrize(("low", "count"), [(0, 2), (0, 4), (-1, 3), (-1, 5)])
def test_a_range_near_the_largest_double_gives_the_degrees_of_a_small_one(con, low, count, rows, method):
    found = []
    for scale in (1, 1.7e308):
        share = f"(range / {rows - 1}) ** 8"
        con.execute(
            f"CREATE OR REPLACE TABLE t AS SELECT ({low} + {1 - low} * {share}) * {scale} AS x FROM range({rows})"
        )
        found.append(degrees(con, method=method, labels=list("abcde"[:count])))
    assert found[1] == pytest.approx(found[0], abs=2e-4)


@pytest.mark.parametrize(
    "query",
    [
        "fuzzify('t', method := 'uniform', labels := ['low', 'high'])",
        "fuzzify('t', terms := 'mine')",
        "train_classifier('t', 'y', method := 'two_stage', labels := ['low', 'high'])",
    ],
)
def test_an_edge_wider_than_the_largest_double_is_refused(con, query):
    table(con, "(-1e308, 'p'), (0, 'p'), (1e308, 'q')", "x, y")
    terms(con, "('x', 'high', -1e308, 1e308, NULL, NULL)")
    assert "of 'x' has corners too far apart" in refusal(con, f"FROM {query}")


def test_a_huge_capital_gain_is_high(con, data):
    con.execute(f"CREATE TABLE t AS SELECT capital_gain AS x FROM '{data}/tables/adult.csv.gz'")
    query = "SELECT DISTINCT x, label, degree FROM fuzzify('t') JOIN t ON tid = t.rowid + 1 WHERE x IN (0, 99999)"
    assert sorted(con.execute(query).fetchall()) == [(0, "low", 1), (99999, "high", 1)]


@pytest.mark.parametrize("name", ["pima", "abalone", "german_credit"])
def test_every_cell_of_a_public_table_sums_to_one(con, data, name):
    path = data / "tables" / f"{name}.csv.gz"
    rows = con.execute(f"FROM '{path}'").fetchall()
    sums = con.execute(f"SELECT round(sum(degree), 9) FROM fuzzify('{path}') GROUP BY tid, attribute").fetchall()
    assert sums == [(1,)] * (len(rows) * len(rows[0]))


def test_suggested_terms_can_be_given_back(con):
    con.execute("CREATE TABLE t AS SELECT i * i % 97 AS x, i / 7 AS y FROM range(2000) AS r(i)")
    con.execute("CREATE TABLE mine AS FROM fuzzy_terms('t')")
    assert degrees(con, terms="mine") == degrees(con)


def test_categories_of_every_type(con):
    row = "('a', true, DATE '2024-02-01', [1, 2], 7, 1.50, NULL, 'p'::ENUM('p', 'q'), '1.2.2024')"
    table(con, row, "s, b, d, l, i, n, z, e, v")
    items = {"s=a", "b=true", "d=2024-02-01", "l=[1, 2]", "i=7", "n=1.50", "e=p", "v=1.2.2024"}
    assert degrees(con) == {(1, item): 1 for item in items}


@pytest.mark.parametrize("type_", ["UTINYINT", "HUGEINT", "FLOAT", "DECIMAL(9, 2)"])
def test_every_number_type_is_graded(con, type_):
    con.execute(f"CREATE TABLE t AS SELECT i::{type_} AS x FROM range(3) AS r(i)")
    assert degrees(con, method="uniform") == {(1, "x=low"): 1, (2, "x=medium"): 1, (3, "x=high"): 1}


def test_a_float_is_read_as_it_prints(con):
    table(con, "(0.7::FLOAT)")
    terms(con, "('x', 'enough', 0.7, 0.7, NULL, NULL)")
    assert degrees(con, terms="mine") == {(1, "x=enough"): 1}


def test_infinities_take_the_outer_labels(con):
    table(con, "('-inf'::DOUBLE), (1), (2), (3), ('inf'::DOUBLE)")
    found = degrees(con)
    assert {key: found[key] for key in found if key[0] in (1, 5)} == {(1, "x=low"): 1, (5, "x=high"): 1}


@pytest.mark.parametrize(
    "name",
    [
        "it's",
        'a "b"',
        "é ü",
        "a.b",
        "x=y",
        "tid",
        "item",
        "terms",
        "src",
        "digits",
        "position",
        "numbers",
        "value",
        "*",
    ],
)
def test_odd_column_names(con, name):
    table(con, "(0), (0.5), (1)", '"' + name.replace('"', '""') + '"')
    labelled = {(tid, f"{name}={label}"): 1 for tid, label in enumerate(["low", "medium", "high"], 1)}
    assert degrees(con, method="uniform") == labelled
    assert degrees(con, "matrix_items") == {(1, None): None, (2, name): 0.5, (3, name): 1}


def test_ids_exclusions_and_codes_in_any_letter_case(con):
    table(con, "('007', 1, 10, '01'), ('7', 2, 20, '02'), ('x', 3, 30, '02')", "Id, Zone, Noise, Zip")
    found = degrees(con, id_col="ID", category_cols=["zone", "ZIP"], exclude_cols=["noise"])
    assert sorted(found)[:4] == [("007", "Zip=01"), ("007", "Zone=1"), ("7", "Zip=02"), ("7", "Zone=2")]


def test_nan_is_no_category_unless_it_is_text(con):
    table(con, "('nan'::DOUBLE, '-nan'::FLOAT, NULL), (1.5, 'nan', 'nan')", "x, y, word")
    assert set(degrees(con, category_cols=["x", "y"])) == {(1, None), (2, "x=1.5"), (2, "word=nan")}


def test_weights(con):
    table(con, "(1, 'yes', 1.0), (2, 'no', 0), (3, 'no', 0)", "x, smokes, flag")
    rows = "('X', 'low', 2), ('smokes', 'yes', 5), ('flag', '1', 3), ('smokes', 'never seen', 9)"
    terms(con, rows.replace(")", ", NULL, NULL, NULL, NULL)"), "Attribute, Label, Weight, A, B, C, D")
    found = con.execute("SELECT item, utility FROM fuzzify('t', terms := 'mine') WHERE tid = 1").fetchall()
    assert dict(found) == {"x=low": 2, "smokes=yes": 5, "flag=1.0": 3}


@pytest.mark.parametrize("function", ["fuzzify", "matrix_items"])
def test_no_rows_and_no_columns(con, function):
    table(con, "('a'), ('b')")
    assert degrees(con, function, id_col="x") == {("a", None): None, ("b", None): None}
    con.execute("DELETE FROM t")
    assert degrees(con, function) == {}


def test_row_numbers_follow_the_source_on_many_threads(con):
    con.execute("SET threads = 4; CREATE TABLE t AS SELECT i % 7 = 0 AS x FROM range(1, 300001) AS r(i)")
    query = "SELECT count(*), count(*) FILTER (tid % 7 = 0) FROM matrix_items('t') WHERE item = 'x'"
    assert con.execute(query).fetchall() == [(42857, 42857)]


def test_a_matrix_keeps_empty_rows_and_unused_columns(con):
    table(con, "('p', true, 0.7::FLOAT, 0, 'yes'), ('q', false, NULL, 0, 'no')", "id, a, b, c, d")
    expected = {("p", "a"): 1, ("p", "b"): 0.7, ("p", "c"): 0, ("p", "d"): 1, ("q", None): None}
    assert degrees(con, "matrix_items", id_col="id") == expected


def test_fuzzified_rows_are_mined(con):
    table(con, "(1, 'a'), (2, 'a'), (3, 'b'), (NULL, NULL)", "x, y")
    query = """WITH f AS (FROM fuzzify('t', method := 'uniform'))
        SELECT support FROM frequent_itemsets('f', min_count := 1) WHERE items = ['x=high', 'y=b']"""
    assert math.isclose(con.execute(query).fetchall()[0][0], 1 / 4)


@pytest.mark.parametrize(("function", "rows"), [("fuzzy_terms", 3), ("fuzzify", 3), ("matrix_items", 3)])
def test_no_python_is_needed(function, rows):
    with duckdb.connect() as plain:
        plain.execute(cached_macro(function))
        table(plain, "(0), (0.5), (1)")
        assert len(plain.execute(f"FROM {function}('t')").fetchall()) == rows


def test_skewed_columns_spill(con, tmp_path):
    con.execute(f"SET threads = 1; SET memory_limit = '80MB'; SET temp_directory = '{tmp_path}'")
    columns = ", ".join(f"greatest((i + {column}) % 1000 - 900, 0) AS c{column}" for column in range(10))
    query = f"WITH t AS (SELECT {columns} FROM range(300000) AS _(i)) SELECT DISTINCT label, b, c FROM fuzzy_terms('t')"
    assert set(con.sql(query).fetchall()) == {("low", None, 0), ("medium", 25, 25), ("high", 75, None)}


def test_zero_is_one_category_whatever_its_sign(con):
    con.execute("CREATE TABLE t AS SELECT round(unnest([0.2e0, -0.2e0, 1e0])) AS x")
    assert con.sql("SELECT item FROM fuzzify('t') ORDER BY tid").fetchall() == [("x=0.0",), ("x=0.0",), ("x=1.0",)]
