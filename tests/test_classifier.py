import re
from pathlib import Path

import duckdb
import pytest
from pytest import approx

from sqlmine.customers import PLANTED, customers
from sqlmine.macros import cached_macro
from tests.classifier_helpers import fetch, predicted, random_rows, store, train

STORED = Path(__file__).parent / "models"
both_methods = pytest.mark.parametrize("method", ["boosted", "two_stage"])


@both_methods
def test_unseen_values_and_nulls_get_the_commonest_class(con, method):
    con.execute(
        "CREATE TABLE t AS SELECT if(i < 3, 'red', 'blue') colour, if(i < 3, 'yes', 'no') AS class FROM range(5) r(i)"
    )
    train(con, method=method)
    assert predicted(con, "SELECT unnest(['red', 'blue', 'green', NULL]) AS Colour") == ["yes", "no", "yes", "yes"]


@pytest.mark.parametrize(
    ("method", "target"),
    [
        ("boosted", "high"),
        ("boosted", "9007199254740992 + high::INT"),
        ("boosted", "DATE '2025-01-01' + high::INT"),
        ("boosted", "[1, high::INT]"),
        ("boosted", "if(high, 'z', 'a')::ENUM('z', 'a')"),
        ("two_stage", "if(high, 0.25, 1.5)"),
        ("two_stage", "{a: high}"),
    ],
)
def test_the_target_keeps_its_type(con, method, target):
    con.execute(
        f"CREATE TABLE t AS SELECT i % 10 AS model, {target} AS target FROM "
        "(SELECT i, i % 10 > 4 AS high FROM range(50) r(i))"
    )
    train(con, target="TARGET", method=method)
    query = "SELECT bool_and(predicted = target AND typeof(predicted) = typeof(target)) FROM classify('t', 'm')"
    assert con.execute(query).fetchall() == [(True,)]
    assert fetch(con, "FROM classification_report('t', 'm', 'target')")[-1]["recall"] == 1


@both_methods
def test_a_rare_class_is_learnt(con, method):
    con.execute("""CREATE TABLE t AS SELECT if(i < 5, 'odd', 'kind' || i % 2) AS kind, i % 7 AS x,
        if(i < 5, 'rare', 'class' || i % 2) AS class FROM range(1000) r(i)""")
    train(con, method=method, sample_rows=100)
    assert predicted(con, "SELECT unnest(['odd', 'kind0']) AS kind, 3 AS x") == ["rare", "class0"]


def test_a_planted_cut_is_described_in_the_column_s_units(con):
    con.execute("CREATE TABLE t AS SELECT 10 * (i % 20) AS speed, speed > 120 AS class FROM range(400) r(i)")
    descriptions = [rule["description"] for rule in train(con, max_rules=2)]
    assert descriptions == [
        "if speed is at least high (>= 130, fading to 120) then true",
        "if speed is at most high (<= 120, fading to 130) then false",
        "prior of false",
        "prior of true",
    ]


def test_given_terms_name_the_conditions(con):
    con.execute("CREATE TABLE t AS SELECT i % 40 AS pulse, pulse BETWEEN 12 AND 28 AS class FROM range(400) r(i)")
    con.execute("CREATE TABLE ranges AS SELECT 'Pulse' AS attribute, 'normal' AS label, 10 a, 13 b, 27 c, 30 d")
    assert (
        train(con, terms="ranges")[0]["description"] == "if pulse is normal (13 to 27, fading to 10 and 30) then true"
    )
    assert train(con, terms="ranges", method="two_stage")[0]["description"] == "if pulse is normal then true"


def test_boosted_rules_keep_to_their_limits_and_differ(con):
    store(con, "t", random_rows(2, 1000))
    rules = [rule for rule in train(con, max_rules=12, max_length=2) if rule["stage"] == "boosted"]
    assert len({str(rule["conditions"]) for rule in rules}) == len(rules) == 12
    assert {len(rule["conditions"]) for rule in rules} == {1, 2}


@both_methods
def test_a_model_depends_on_neither_row_order_nor_threads(con, method):
    store(con, "t", random_rows(1, 1000))
    first = train(con, method=method, sample_rows=300)
    con.execute("CREATE TABLE shuffled AS FROM t ORDER BY score, age; SET threads = 1")
    assert train(con, "shuffled", method=method, sample_rows=300) == first


@both_methods
def test_codes_match_whether_integer_float_or_text(con, method):
    con.execute("CREATE TABLE t AS SELECT (i % 3)::DOUBLE AS code, i % 3 = 1 AS class FROM range(60) r(i)")
    train(con, method=method, category_cols=["code"])
    for codes in ("[1, 2]", "[1.0, 2.0]", "['1', '2']"):
        assert predicted(con, f"SELECT unnest({codes}) AS code") == [True, False]


@pytest.mark.parametrize("arguments", [{}, {"method": "two_stage", "category_cols": ["x", "wide"]}])
def test_a_float_category_is_written_as_it_prints(con, arguments):
    con.execute("""CREATE TABLE both_types AS SELECT [0.1, 0.7][i % 2 + 1]::FLOAT AS x, x::DOUBLE AS wide,
        i % 2 = 1 AS class FROM range(60) r(i)""")
    for column, other, text in [("wide", "x", "0.10000000149011612"), ("x", "wide", "0.1")]:
        model = train(con, "both_types", exclude_cols=[other], **arguments)
        assert f"if {column} = {text} then false" in [rule["description"] for rule in model]
        assert predicted(con, f"SELECT unnest([0.1, 0.7]::FLOAT[]) AS {column}") == [False, True]
    for type_ in ("DOUBLE", "DECIMAL(2, 1)", "VARCHAR"):
        assert predicted(con, f"SELECT unnest([0.1, 0.7]::{type_}[]) AS x") == [False, True]


def test_two_values_past_a_double_s_integers_are_still_told_apart(con):
    con.execute(f"CREATE TABLE t AS SELECT {2**60 + 1} * (1 + i % 2) AS x, i % 2 = 1 AS class FROM range(20) r(i)")
    train(con)
    assert predicted(con, "FROM t") == [False, True] * 10


def test_awkward_numbers_do_not_spoil_training(con):
    con.execute("""CREATE TABLE t AS SELECT i % 10 AS x, x > 4 AS class, 7 AS constant,
        NULL::DOUBLE AS empty, NULL::TEXT AS blank,
        (['inf', '-inf', 'nan', '1e308', '-1e308', '5e-324', '0']::DOUBLE[])[i % 7 + 1] AS wild,
        (['inf', '-inf', '1']::DOUBLE[])[i % 3 + 1] AS lone FROM range(210) r(i)""")
    train(con)
    assert predicted(con, "FROM t") == [i % 10 > 4 for i in range(210)]


@both_methods
def test_a_model_survives_parquet_and_needs_no_python(con, method, tmp_path):
    store(con, "t", random_rows(4))
    train(con, method=method)
    con.execute(f"COPY m TO '{tmp_path}/m.parquet'")
    with duckdb.connect() as plain:
        plain.execute(cached_macro("classify"))
        store(plain, "t", random_rows(4))
        assert fetch(plain, f"FROM classify('t', '{tmp_path}/m.parquet')") == fetch(con, "FROM classify('t', 'm')")


@both_methods
def test_stored_models_of_format_1_still_predict_the_same(con, method):
    """The files were written once, by release 0.1.0. Never write them again."""
    columns = "predicted, probability, rule_ids"
    con.execute(f"CREATE TABLE cases AS FROM '{STORED}/v1_{method}_predictions.parquet'")
    con.execute(f"CREATE TABLE t AS SELECT * EXCLUDE ({columns}) FROM cases")
    now = fetch(con, f"SELECT {columns} FROM classify('t', '{STORED}/v1_{method}.parquet')")
    then = fetch(con, f"SELECT {columns} FROM cases")
    assert len(then) == 40
    assert now == [row | {"probability": approx(row["probability"])} for row in then]


def test_the_report(con):
    con.execute("CREATE TABLE t AS SELECT x, x AS class FROM unnest(['a', 'a', 'b', 'c']) AS v(x)")
    train(con, method="two_stage")
    con.execute("""CREATE TABLE new AS SELECT *, 1 AS predicted
        FROM (VALUES ('a', 'a'), ('a', 'a'), ('a', 'b'), ('b', 'b'), ('c', 'd'), ('a', NULL)) AS v(x, truth)""")
    assert con.execute("FROM classification_report('new', 'm', 'truth')").fetchall() == [
        ("a", 2 / 3, 1, 0.8, 2),
        ("b", 1, 0.5, 2 / 3, 2),
        ("c", 0, None, 0, 0),
        ("d", None, 0, 0, 1),
        (None, None, 0.6, None, 5),
    ]


@both_methods
def test_no_rows_give_no_rows(con, method):
    store(con, "t", random_rows(0))
    con.execute("CREATE TABLE nothing AS FROM t LIMIT 0")
    assert train(con, "nothing", method=method) == []
    train(con, method=method)
    assert fetch(con, "FROM classify('nothing', 'm')") == []
    assert fetch(con, "FROM classification_report('nothing', 'm', 'class')") == []


def test_rows_keep_their_order(con):
    con.execute("CREATE TABLE t AS SELECT i, i % 10 AS x, x > 4 AS class FROM range(300000) r(i); SET threads = 4")
    train(con, exclude_cols=["i"], max_rules=2)
    assert con.execute("SELECT i FROM classify('t', 'm')").fetchnumpy()["i"].tolist() == list(range(300000))


def test_the_paper_s_ten_planted_rules_come_back(con):
    con.register("t", customers())
    crisp = [rule for rule in train(con, method="two_stage") if rule["stage"] in ("pure", "crisp")]
    found = {(tuple(c["categories"][0] for c in rule["conditions"]), rule["class"]) for rule in crisp}
    assert found >= {(values, class_) for values, class_, _ in PLANTED}
    assert len(crisp) <= 12


@pytest.mark.parametrize(("name", "target", "least"), [("adult", "income", 0.85), ("mushroom", "class", 0.985)])
def test_known_accuracy_on_held_out_rows(con, data, name, target, least):
    con.execute(f"CREATE TABLE whole AS FROM '{data}/tables/{name}.csv.gz'")
    con.execute("CREATE TABLE t AS FROM whole WHERE rowid % 5 > 0; CREATE TABLE new AS FROM whole WHERE rowid % 5 = 0")
    model = train(con, target=target)
    assert all(re.fullmatch(r"if .+ then .+|prior of .+", rule["description"]) for rule in model)
    assert fetch(con, f"FROM classification_report('new', 'm', '{target}')")[-1]["recall"] >= least


def test_minus_zero_is_the_class_of_zero(con):
    con.execute("CREATE TABLE signs AS SELECT range % 3 AS x, round([-0.2e0, 0.2e0, 1e0][x + 1]) AS y FROM range(60)")
    assert con.sql("SELECT count(DISTINCT y::VARCHAR) FROM signs").fetchall() == [(3,)]
    con.execute("CREATE TABLE signs_model AS FROM train_classifier('signs', 'y')")
    priors = con.sql("SELECT class FROM signs_model WHERE stage = 'default' ORDER BY class").fetchall()
    assert priors == [(0,), (1,)]
    model = "SELECT * EXCLUDE description FROM train_classifier('{}', 'y', method := 'two_stage')"
    con.execute("CREATE TABLE unsigned_zeros AS SELECT x, abs(y) AS y FROM signs")
    assert con.sql(model.format("signs")).fetchall() == con.sql(model.format("unsigned_zeros")).fetchall()
