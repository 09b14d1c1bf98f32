from pathlib import Path

import pytest

from sqlmine import registration
from tests.cli_helpers import counts, fail, folder, rows, succeed  # noqa: F401

PEOPLE = "id,age,smokes,zone\na,20,no,1.10\nb,30,no,1.1\nc,40,yes,2\nd,50,yes,3\n"
SALES = "tid,item,Quantity,Unit Price\n1,tea,2,1.5\n1,jam,1,4\n2,tea,1,1.5\n"


@pytest.fixture(autouse=True)
def files(folder):  # noqa: F811
    (folder / "people.csv").write_text(PEOPLE)
    (folder / "sales.csv").write_text(SALES)
    (folder / "matrix.csv").write_text("tea,jam\n1,1\n1,0\n0,0\n")


def test_fuzzify_with_its_options():
    found = counts("people.csv --fuzzify --id-col id --category-cols zone --crisp --max-length 1 --where 'age > 0'")
    ages = {"age=low": 2, "age=medium": 1, "age=high": 1}
    others = {"smokes=no": 2, "smokes=yes": 2, "zone=1.10": 1, "zone=1.1": 1, "zone=2": 1, "zone=3": 1}
    assert found == {(item,): count for item, count in (ages | others).items()}


def test_columns_named_like_those_of_an_item_table_stay_numbers(tmp_path):
    (tmp_path / "t.csv").write_text("item;attribute\n1,5;1\n2,5;2\n3,50;3\n")
    assert counts("t.csv --fuzzify --decimal , --method uniform")["attribute=high", "item=high"] == 1
    assert "--decimal ," in fail("frequent-itemsets t.csv --fuzzify --delimiter ';' --decimal .")


def test_padded_and_signed_numbers_are_numbers_but_codes_are_not(tmp_path):
    (tmp_path / "t.csv").write_text("x,zip\n1.5 ,01\n+2.5,02\n ,03\nNaN,03\n3.5,03\n")
    assert [row["c"] for row in rows("fuzzy-terms t.csv --method uniform")] == [1.5, 2.5, None]
    assert "the column 'zip' is text" in fail("fuzzify t.csv")


def test_edited_terms_are_used_and_the_other_cut_points_shown(tmp_path):
    succeed("fuzzy-terms people.csv --exclude-cols zone -o terms.csv")
    (tmp_path / "terms.csv").write_text((tmp_path / "terms.csv").read_text().replace("low", "young"))
    result = succeed("fuzzify people.csv --terms terms.csv")
    assert "1,age=young,1.0" in result.stdout
    assert "  zone: low up to" in result.stderr and "  age:" not in result.stderr
    assert "terms.csv" in fail("frequent-itemsets people.csv --fuzzify --terms terms.csv -o terms.csv")


@pytest.mark.parametrize(
    ("option", "shown"),
    [
        ("", "age: low up to 25, medium at 35, high from 45"),
        ("--crisp", "age: low up to 30, medium up to 40, high above"),
        ("--labels young --labels old --method uniform", "age: young up to 20, old from 50"),
    ],
)
def test_the_cut_points(option, shown):
    assert shown in succeed(f"frequent-itemsets people.csv --fuzzify {option}").stderr


def test_zeros_are_pointed_out_only_where_they_stand_apart():
    query = "SELECT CASE WHEN i > 4 THEN 60 + i ELSE 0 END AS pulse, i // 2 % 9 AS children FROM range(40) AS r(i)"
    notes = succeed("fuzzify", query).stderr
    assert "pulse is 0 in 5 rows, and otherwise at least 65." in notes and "children is 0" not in notes


def test_a_matrix_counts_its_empty_rows():
    best = rows("frequent-itemsets matrix.csv --matrix")[0]
    assert best == {"items": ["tea"], "count": 2, "support": pytest.approx(2 / 3)}


def test_a_context_as_the_source(tmp_path):
    (tmp_path / "drinks.cxt").write_text("B\n\n2\n2\n\ntea\ncola\nhot\nsüß\nXX\n.X\n", "latin-1")
    assert counts("drinks.cxt --encoding latin-1") == {("süß",): 2, ("hot",): 1, ("hot", "süß"): 1}
    assert "utf-8" in fail("frequent-itemsets drinks.cxt")


@pytest.mark.parametrize(
    "line",
    [
        "frequent-itemsets people.csv --fuzzify --where 'age > 20'",
        """utility-itemsets sales.csv --utility-col 'Quantity * "Unit Price"' --where 'tid = 1'""",
    ],
)
def test_the_shown_sql_gives_the_same_rows(line):
    assert rows("sql", succeed(f"{line} --show-sql").stdout) == rows(line)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ("--fuzzify --matrix", "--fuzzify and --matrix are both given"),
        ("--digits 2", "--digits needs --fuzzify."),
        ("--matrix --crisp", "--crisp needs --fuzzify."),
        ("--id-col id", "--id-col needs --fuzzify or --matrix."),
        ("--fuzzify --tid-col id", "Give --id-col"),
        ("--fuzzify --id-col smokes", "--id-col 'smokes' repeats the id 'no'"),
        ("--fuzzify --digits 99", "--digits 99 is not valid"),
        ("--matrix --id-col id", "the column 'age' holds '20' in row a"),
    ],
)
def test_bad_options(options, message):
    assert message in fail(f"frequent-itemsets people.csv {options}")


@pytest.mark.parametrize(("column", "utility"), [('Quantity * "Unit Price"', 4.5), ("unit price", 3), ("Quantity", 3)])
def test_a_column_or_an_expression(column, utility):
    found = rows("utility-itemsets sales.csv --utility-col", column)
    assert [row["utility"] for row in found if row["items"] == ["tea"]] == [utility]


def test_a_bad_expression():
    message = fail("utility-itemsets sales.csv --utility-col 'Quantity * Price'")
    assert '--utility-col "Quantity * Price" failed' in message and "Unit Price (DOUBLE)" in message


def test_a_command_renders_only_the_macros_that_it_calls(monkeypatch):
    monkeypatch.setattr(registration, "_parsed", {})
    assert counts("\"FROM matrix_items('matrix.csv')\"")["tea",] == 2
    assert set(registration._parsed) == {"frequent_itemsets", "matrix_items"}


def test_a_stored_view_may_call_any_function():
    succeed("sql \"CREATE VIEW v AS FROM matrix_items('matrix.csv')\" --db shop.duckdb --write")
    assert counts("v --db shop.duckdb")["tea",] == 2


@pytest.mark.parametrize("first, second", [("250.1", "250.10"), ("0,5", "1,5")])
def test_a_model_gets_the_codes_that_it_was_trained_on(first, second):
    Path("cases.csv").write_text("code;class\n" + f"{first};a\n{second};b\n" * 20)
    succeed("train-classifier cases.csv --target class --category-cols code --method two_stage -o model.parquet")
    found = rows("classify cases.csv --model model.parquet")
    assert {(row["code"], row["predicted"]) for row in found} == {(first, "a"), (second, "b")}


@pytest.mark.parametrize(
    "trained, tested, classes",
    [
        (("1.1", "1.10"), ("1.1", "1.10"), ("1.1", "1.10")),
        (("1.1", "1.10"), ("", "1.10"), ("1.10",)),
        (("0", "1"), ("0.0", "1.0"), (0, 1)),
        (("0.0", "1.0"), ("0", "1"), (0, 1)),
        (("-1", "+1"), ("-1", "1"), (-1, 1)),
        (("0.5", "1.5"), ("0.50", "1.50"), (0.5, 1.5)),
    ],
)
def test_classes_are_codes_or_numbers(trained, tested, classes):
    for name, (first, second) in {"trained.csv": trained, "tested.csv": tested}.items():
        Path(name).write_text("colour,class\n" + f"red,{first}\nblue,{second}\n" * 20)
    succeed("train-classifier trained.csv --target class --method two_stage -o model.parquet")
    report = rows("classification-report tested.csv --model model.parquet --target class")
    assert {row["class"]: row["recall"] for row in report} == dict.fromkeys((*classes, None), 1)
    predicted = {row["predicted"] for row in rows("classify tested.csv --model model.parquet")}
    assert predicted >= set(classes)
