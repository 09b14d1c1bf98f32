import duckdb
import pytest

import sqlmine
from tests.classifier_helpers import predicted, random_rows, store, train
from tests.cli_helpers import fail, folder, rows, succeed  # noqa: F401
from tests.helpers import refusal


@pytest.fixture(scope="module")
def trained():
    with sqlmine.connect() as con:
        store(con, "t", random_rows(0, 200))
        train(con)
        con.execute("CREATE TABLE terms AS SELECT 'colour' AS attribute, 'dark' AS label, 1 a, 2 b, 3 c, 4 d")
        yield con


@pytest.mark.parametrize("method", ["boosted", "two_stage"])
@pytest.mark.parametrize(
    ("source", "arguments", "words"),
    [
        ("SELECT * EXCLUDE class FROM t", "", ["target := 'class' is not a column", "colour, size"]),
        ("FROM t WHERE class = 'a'", "", ["target := 'class' holds one class only, 'a'"]),
        ("SELECT *, row_number() OVER () AS no FROM t WHERE class > ''", "", ["'no' looks like an id", "exclude_cols"]),
        ("SELECT *, row_number() OVER () AS no FROM t", "", ["'no' looks like an id", "exclude_cols"]),
        ("SELECT *, uuid() AS key FROM t", "", ["'key' looks like an id", "exclude_cols"]),
        ("SELECT class, coalesce(age::TEXT, 'n/a') AS age FROM t", "", ["'age' is text", "'n/a'", "category_cols"]),
        ("SELECT class, age || '%' AS age FROM t", "", ["'age' is text", "try_cast"]),
        ("SELECT class FROM t", "", ["no column to learn"]),
        ("FROM t", ", exclude_cols := ['agee']", ["exclude_cols names 'agee'"]),
        ("FROM t", ", terms := 'terms'", ["'dark' of 'colour' has corners"]),
        ("FROM t", ", labels := ['one']", ["labels := [one] is not valid"]),
        ("FROM t", ", min_support := 5", ["min_support := 5 is not valid"]),
        ("FROM t", ", max_rules := NULL", ["max_rules := NULL is not valid"]),
    ],
)
def test_training_refuses(trained, method, source, arguments, words):
    message = refusal(
        trained, f"WITH s AS ({source}) FROM train_classifier('s', 'class', method := '{method}'{arguments})"
    )
    assert [word for word in ["train_classifier: ", *words] if word not in message] == []


def test_an_unknown_method_is_refused(trained):
    assert "one of 'boosted', 'two_stage'" in refusal(trained, "FROM train_classifier('t', 'class', method := 'tree')")


@pytest.mark.usefixtures("capped")
def test_a_grid_too_large_is_refused(trained):
    columns = ", ".join(f"random() AS x{number}" for number in range(40))
    query = f"WITH s AS (SELECT class, {columns} FROM t) FROM train_classifier('s', 'class', method := 'two_stage')"
    assert "the grid over 40 numeric columns is too large" in refusal(trained, query)


@pytest.mark.parametrize(
    ("source", "model", "words"),
    [
        ("SELECT * EXCLUDE age FROM t", "FROM m", "the model tests the column 'age', which the source lacks"),
        ("SELECT *, 1 AS Probability FROM t", "FROM m", "already has a column 'probability'"),
        ("SELECT * REPLACE ('old' AS age) FROM t", "FROM m", "needs numbers in the column 'age', which holds 'old'"),
        ("FROM t", "SELECT * REPLACE (2 AS format_version) FROM m", "has format_version 2"),
        ("FROM t", "SELECT 7 AS format_version, {new: 1} AS conditions", "has format_version 7"),
        ("FROM t", "SELECT COLUMNS(*)::TEXT FROM m", "has lost its types"),
        ("FROM t", "FROM t", "one result of train_classifier"),
        ("FROM t", "FROM m UNION ALL FROM m", "one result of train_classifier"),
        ("FROM t", "FROM m WHERE stage = 'boosted'", "one row of stage 'default' for each class"),
        ("FROM t", "FROM m LIMIT 0", "one row of stage 'default' for each class"),
    ],
)
def test_classify_refuses(trained, source, model, words):
    message = refusal(trained, f"WITH s AS ({source}), r AS ({model}) SELECT predicted FROM classify('s', 'r')")
    assert "classify: " in message and words in message


def test_the_report_needs_its_target(trained):
    message = refusal(trained, "FROM classification_report('t', 'm', 'klass')")
    assert "classification_report: target := 'klass' is not a column" in message


def test_numbers_may_come_as_text_or_as_nothing(trained):
    assert predicted(trained, "SELECT * REPLACE (age::TEXT AS age) FROM t") == predicted(trained, "FROM t")
    assert None not in predicted(trained, "SELECT * REPLACE (NULL::TEXT AS age, NULL AS colour) FROM t")


@pytest.mark.parametrize(
    "lists",
    [
        "['a', 'b', 'a'], [[1, 2]], [NULL]",
        "['a', NULL], [[1, 2]], [NULL]",
        "['a', 'b'], NULL, NULL",
        "['a', 'b'], [], []",
    ],
)
def test_the_udf_survives_lists_that_do_not_fit(trained, lists):
    request = """{"function": "train_classifier", "threads": 1, "memory_limit": null, "method": "boosted",
        "max_rules": "3", "columns": [{"name": "x", "is_measure": true}]}"""
    try:
        assert '"error"' in trained.execute(f"SELECT __sqlmine_train(?, {lists})", [request]).fetchall()[0][0]
    except duckdb.InvalidInputException as error:
        assert "Python exception" in str(error)


def test_the_commands_train_store_and_apply(trained):
    trained.execute("COPY t TO 'cases.csv'")
    for method in ("boosted", "two_stage"):
        succeed(f"train-classifier cases.csv --target class --method {method} -o model.parquet")
        assert len(rows("classify cases.csv --model model.parquet")) == 200
        assert rows("classification-report cases.csv --model model.parquet --target class")[-1]["recall"] > 0.6


@pytest.mark.parametrize("output", ["model.csv", "model.json", "model.tsv.gz", "model.txt --format jsonl"])
def test_the_command_refuses_a_file_that_loses_types(folder, output):  # noqa: F811
    assert "would lose the model's types" in fail(f"train-classifier lines.csv --target item -o {output}")
    assert not list(folder.glob("model*"))


def test_a_printed_model_is_only_for_reading(trained, folder):  # noqa: F811
    trained.execute("COPY t TO 'cases.csv'")
    printed = succeed("train-classifier cases.csv --target class")
    assert "only for reading" in printed.stderr
    (folder / "model.csv").write_text(printed.stdout)
    assert "has lost its types" in fail("classify cases.csv --model model.csv")
