import pytest

from tests.helpers import refusal


@pytest.fixture(autouse=True)
def table(con):
    con.execute("CREATE TABLE t AS FROM (VALUES (1, 10, 'a'), (2, 20, 'a'), (3, 30, NULL)) AS v(id, age, kind)")


@pytest.mark.parametrize("function", ["fuzzify", "fuzzy_terms", "matrix_items"])
@pytest.mark.parametrize(
    ("argument", "message"),
    [
        ("id_col := 'nope'", "id_col := 'nope' is not a column of the source. Set id_col to one of: id, age, kind."),
        ("id_col := 'kind'", "id_col := 'kind' is NULL in some rows"),
        ("exclude_cols := ['age', 'agee']", "exclude_cols names 'agee', which is not a column"),
        ("exclude_cols := 'age'", "exclude_cols := age is not valid. Give a list"),
    ],
)
def test_bad_columns(con, function, argument, message):
    assert f"{function}: {message}" in refusal(con, f"FROM {function}('t', {argument})")


@pytest.mark.parametrize("function", ["fuzzify", "fuzzy_terms", "matrix_items"])
def test_a_repeated_id(con, function):
    query = f"WITH s AS (SELECT kind FROM t WHERE id < 3) SELECT count(*) FROM {function}('s', id_col := 'kind')"
    assert "id_col := 'kind' repeats the id 'a'" in refusal(con, query)


@pytest.mark.parametrize(
    "argument",
    [
        "labels := ['one']",
        "labels := []",
        "labels := NULL",
        "labels := 'low'",
        "labels := ['p', 'p']",
        "labels := ['p', NULL, 'q']",
        "method := 'kmeans'",
        "digits := -1",
        "digits := 2.5",
        "digits := 'many'",
        "crisp := 'maybe'",
        "missing := 'drop'",
    ],
)
def test_bad_arguments(con, argument):
    message = refusal(con, f"FROM fuzzify('t', {argument})")
    assert f"fuzzify: {argument.split()[0]} := " in message and "is not valid" in message


@pytest.mark.parametrize(
    ("rows", "message"),
    [
        ("('age', 'p', 1, 3, 2, 4)", "the term 'p' of 'age' has its corners out of order: [1, 3, 2, 4]"),
        ("('age', 'p', NULL, 1, 2, 3)", "make both a and b NULL"),
        ("('age', 'p', 1, 2, 3, 'x')", "Give finite numbers"),
        ("('age', 'p', 1, 2, 3, 'nan'::DOUBLE)", "Give finite numbers"),
        ("('age', NULL, 1, 2, 3, 4)", "lacks its attribute or its label"),
        ("('age', 'p', 1, 2, 3, 4), ('AGE', 'p', 2, 3, 4, 5)", "is repeated"),
        ("('aeg', 'p', 1, 2, 3, 4)", "'aeg' names an attribute that is not a column of the source. Give one of: id,"),
        ("('kind', 'p', 1, 2, 3, 4)", "has corners, but the column is VARCHAR"),
        ("('age', '10', NULL, NULL, NULL, NULL)", "the term '10' of 'age' has no corners"),
    ],
)
@pytest.mark.parametrize("use", ["FROM {}", "SELECT count(*) FROM {} WHERE attribute = 'kind'"])
def test_bad_terms(con, rows, message, use):
    con.execute(f"CREATE TABLE mine AS FROM (VALUES {rows}) AS v(attribute, label, a, b, c, d)")
    assert message in refusal(con, use.format("fuzzify('t', terms := 'mine')"))


def test_a_terms_table_with_other_columns(con):
    assert "the terms table has the columns id, age, kind" in refusal(con, "FROM fuzzify('t', terms := 't')")


@pytest.mark.parametrize(
    ("values", "remedy"),
    [
        (["1", "2", "n/a"], "one value is 'n/a'"),
        (["1,5", "2,5", "3"], "decimal mark"),
        (["1", "2", "3"], 'try_cast("x" AS DOUBLE)'),
        (["5%", "$1,200.50", None], "category_cols"),
    ],
)
def test_numbers_stored_as_text(con, values, remedy):
    con.execute("CREATE TABLE s AS SELECT unnest(?) AS x", [values])
    message = refusal(con, "FROM fuzzify('s')")
    assert "fuzzify: the column 'x' is text, but holds mostly numbers" in message and remedy in message
    assert len(con.execute("FROM fuzzify('s', category_cols := ['x'])").fetchall()) == 3


@pytest.mark.parametrize(("value", "shown"), [("1.5", "1.5"), ("-1", "-1"), ("'nan'::DOUBLE", "nan"), ("'x'", "x")])
def test_a_bad_degree_in_a_matrix(con, value, shown):
    query = f"WITH s AS (FROM (VALUES (1, NULL), (0, {value})) AS v(p, q)) SELECT count(*) FROM matrix_items('s')"
    assert f"matrix_items: the column 'q' holds '{shown}' in row 2" in refusal(con, query)
