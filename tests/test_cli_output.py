import csv
import gzip
import io
import json
from pathlib import Path

import duckdb
import pytest

from tests.cli_helpers import LINES, fail, folder, rows, succeed  # noqa: F401

AWKWARD = ["salt, coarse", 'say "NaN"', "two\nlines", "tab\there", "back\\", "Infinity", "naïve"]
ITEMSETS = 'items,count,support\n[tea],2,1.0\n[jam],1,0.5\n"[jam, tea]",1,0.5\n'
AWKWARD_QUERY = "SELECT unnest(['" + "', '".join(AWKWARD) + '\']) AS "a,b"'


def test_a_pipe_gets_csv_best_first():
    assert succeed("frequent-itemsets lines.csv").stdout == ITEMSETS


@pytest.mark.parametrize("form, delimiter", [("csv", ","), ("tsv", "\t")])
def test_delimited_text_reads_back(form, delimiter):
    text = succeed("sql", AWKWARD_QUERY, "--format", form).stdout
    assert list(csv.reader(io.StringIO(text), delimiter=delimiter)) == [[value] for value in ["a,b", *AWKWARD]]


def test_json_reads_back():
    assert rows("sql", AWKWARD_QUERY) == [{"a,b": value} for value in AWKWARD]
    assert rows("sql 'FROM range(0)'") == []


def test_json_has_no_bare_infinity():
    found = rows("sql", "SELECT 'NaN \"' AS text, 1 / 0 AS up, [-1 / 0, 'nan'::DOUBLE, -1] AS nested")
    assert found == [{"text": 'NaN "', "up": "Infinity", "nested": ["-Infinity", "NaN", -1]}]


def test_many_batches_keep_their_order():
    found = rows("sql 'FROM range(300000) ORDER BY range DESC'")
    assert [row["range"] for row in found] == list(reversed(range(300_000)))


def test_markdown_keeps_text_as_text():
    text = succeed("sql --format markdown", "SELECT ['a|b', '<i>*c*'] AS the_items, 2 AS n").stdout
    assert text == "| the_items | n |\n| --- | --- |\n| a\\|b, \\<i\\>\\*c\\* | 2 |\n"


def test_a_table_shows_rules_and_acts_on_no_markup():
    query = "SELECT ['[red]tea', 'a, b'] AS antecedent, [chr(27) || '[2J:beer:'] AS consequent FROM range(1234)"
    text = succeed("sql --format table", query).stdout
    assert text.count('[red]tea, "a, b" → \\x1b[2J:beer:') == 20
    assert "The first 20 of 1,234 rows." in text


def test_a_table_names_the_columns_that_it_has_no_room_for(monkeypatch):
    monkeypatch.setenv("COLUMNS", "44")
    numbers = ", ".join(f"1234567{place} AS n{place}" for place in range(5))
    text = succeed("sql --format table", f"SELECT 'tea and scones' AS item, {numbers}, 'yes' AS predicted").stdout
    assert text.splitlines()[2].split() == ["tea", "and", "scones", "12345670", "yes"]
    assert "1 row. No room for 4 columns: n1, n2, n3, n4. For all" in " ".join(text.split())


def test_files_by_extension():
    for name in ("out.csv", "out.csv.gz", "out.jsonl", "out.parquet"):
        assert succeed("frequent-itemsets lines.csv -o", name).stdout == ""
    assert Path("out.csv").read_text() == gzip.decompress(Path("out.csv.gz").read_bytes()).decode() == ITEMSETS
    assert json.loads(Path("out.jsonl").read_text().splitlines()[0]) == {"items": ["tea"], "count": 2, "support": 1}
    assert duckdb.sql("FROM 'out.parquet'").fetchall() == [(["tea"], 2, 1), (["jam"], 1, 0.5), (["jam", "tea"], 1, 0.5)]


@pytest.mark.parametrize(
    "arguments, words",
    [
        ("lines.csv -o ./lines.csv", "would overwrite an input"),
        ("\"FROM 'l*.csv'\" -o lines.csv", "would overwrite an input"),
        ("lines.csv -o out.xyz", "does not tell the format"),
        ("lines.csv -o nowhere/out.csv", "folder that does not exist"),
        ("lines.csv -o out.parquet --format csv", "is a Parquet file"),
        ("lines.csv -o out.csv --min-support 5", "--min-support 5"),
        ("lines.csv --into sets", "--into needs --db"),
    ],
)
def test_a_refused_run_changes_no_file(arguments, words):
    assert words in fail(f"frequent-itemsets {arguments}")
    assert {path.name: path.read_text() for path in Path().iterdir()} == {"lines.csv": LINES}


def test_a_failed_write_keeps_the_old_file_and_stores_no_table(monkeypatch):
    def fill_the_disk(con, order, form, file, escapes):
        file.write(b"half")
        raise OSError(28, "No space left on device")

    Path("out.csv").write_text("old")
    with monkeypatch.context() as patch:
        patch.setattr("sqlmine.cli.output.write_text", fill_the_disk)
        assert "No space left" in fail("frequent-itemsets lines.csv -o out.csv --db shop.db --into sets")
    assert Path("out.csv").read_text() == "old"
    assert sorted(path.name for path in Path().iterdir()) == ["lines.csv", "out.csv", "shop.db"]
    assert rows("sql 'SHOW TABLES' --db shop.db") == []


def test_into_replaces_a_table_only_when_told():
    store, size = "frequent-itemsets lines.csv --db shop.db --into 'my sets'", "sql --db shop.db 'FROM \"my sets\"'"
    succeed(store)
    assert "--replace" in fail(f"{store} --top-k 1")
    assert "--top-k 0" in fail(f"{store} --top-k 0 --replace")
    assert len(rows(size)) == 3
    succeed(f"{store} --top-k 1 --replace")
    assert len(rows(size)) == 1


def test_the_shown_query_gives_the_same_rows(con):
    Path("messy.csv").write_text("Sales\nTID;Item\n1; 007\n  \n1;o'clock\n2;007\n3;gin\n")
    command = "association-rules messy.csv --min-support 0.14 --where 'tid < 3 -- early'"
    query = succeed(f"{command} --show-sql").stdout
    assert "min_support := 0.14" in query
    assert con.sql(query).to_arrow_table().to_pylist() == rows(command) != []


@pytest.mark.parametrize(
    "command", ["frequent-itemsets lines.csv --into sets --db", "sql --write 'CREATE TABLE t (n INT)' --db", "install"]
)
def test_nothing_is_stored_in_a_file_that_is_no_database(command):
    assert "not a valid DuckDB database" in fail(command, "lines.csv")
    assert Path("lines.csv").read_text() == LINES
