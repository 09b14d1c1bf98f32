"""Workbooks, JSON and standard input, and the other files of a command as people save them."""

import datetime
import gzip
import json
import subprocess
from pathlib import Path

import openpyxl
import pytest
from click.testing import CliRunner

from sqlmine.cli import cli
from tests.cli_helpers import COMMAND, COUNTS, LINES, counts, fail, folder, rows, succeed  # noqa: F401
from tests.workbooks import WRITERS

ROWS = [["tid", "item"], [1, "tea"], [1, "jam"], [2, "tea"]]
OBJECTS = [dict(zip(ROWS[0], row, strict=True)) for row in ROWS[1:]]
FILES = {
    "people.csv": "age,height,town\n20,1.5,Köln\n30,1.75,Bonn\n45,2,Köln\n",
    "terms.csv": "attribute,label,a,b,c,d\nheight,short,,,1.5,2\nheight,tall,1.5,2,,\n",
    "sales.csv": "tid,item,quantity\n1,thé,1.5\n1,jam,2\n2,thé,1\n",
    "aisles.csv": "item,aisle\nthé,07\njam,7\n",
    "rules.csv": "antecedent,consequent,confidence,lift\n[thé],[jam],0.5,1.25\n",
}
COMMANDS = [
    "fuzzify people.csv --terms terms.csv",
    "rollup-items sales.csv --taxonomy aisles.csv --levels aisle",
    "recommend sales.csv --rules rules.csv",
]
SAVINGS = {
    "windows": lambda text: "\ufeff" + text.replace("\n", "\r\n"),
    "decimal commas": lambda text: text.replace(",", ";").replace(".", ","),
    "tabs": lambda text: text.replace(",", "\t"),
    "title": lambda text: "Export of 3 May\n\n" + text,
    "padded title": lambda text: "Export" + "," * text.split("\n")[0].count(",") + "\n" + text,
    "empty rows": lambda text: text.replace("\n", "\n\n" + "," * text.split("\n")[0].count(",") + "\n"),
    "empty column": lambda text: text.replace("\n", ",\n"),
    "spaces": lambda text: text.replace(",", " , ").replace("\n", " \n"),
}


def workbook(**sheets):
    book = openpyxl.Workbook()
    book.remove(book.active)
    for name, lines in sheets.items():
        sheet = book.create_sheet(name)
        for line in lines:
            sheet.append(line)
    book.save("book.xlsx")
    return "book.xlsx"


def save_files(change=str, latin=()):
    for name, text in FILES.items():
        Path(name).write_bytes(change(text).encode("latin-1" if name in latin else "utf-8"))


def results(command):
    return sorted(succeed(command).stdout.splitlines())


@pytest.fixture(scope="module")
def clean_results():
    return {}


@pytest.mark.parametrize("saving", SAVINGS)
@pytest.mark.parametrize("command", COMMANDS)
def test_every_file_may_be_saved_any_way(command, saving, clean_results):
    if command not in clean_results:
        save_files()
        clean_results[command] = results(command)
    save_files(SAVINGS[saving])
    assert results(command) == clean_results[command]


@pytest.mark.parametrize("latin", ["sales.csv", "rules.csv"])
def test_the_encoding_is_for_the_files_that_need_it(latin):
    save_files(latin=[latin])
    assert f"{latin} is not utf-8 text. Give --encoding" in fail(COMMANDS[2])
    assert [row["item"] for row in rows(COMMANDS[2], "--encoding", "latin-1")] == ["jam"]


def test_a_comma_that_may_mark_thousands_is_not_guessed():
    Path("prices.csv").write_text("tid;item;price\n1;tea;1,250\n2;jam;3\n")
    assert "add --decimal ," in succeed("frequent-itemsets prices.csv").stderr
    assert counts("prices.csv --decimal , --where 'price < 2'") == {("tea",): 1}


def test_a_column_that_is_not_quite_numbers():
    Path("prices.csv").write_text("tid;item;qty;price\n1;tea;1.200;1.250,5\n2;jam;3;2,5\n3;gin;n/a;4\n")
    assert "qty is text because it holds 'n/a'" in fail("frequent-itemsets prices.csv --where 'qty * 2 > 5'")
    Path("prices.csv").write_text("tid;item;qty;price\n1;tea;1.200;1.250,5\n2;jam;3;2,5\n")
    assert "qty (VARCHAR)" in fail("frequent-itemsets prices.csv --where 'qty * 2 > 5'")  # Not 1.2.


def test_a_workbook():
    messy = [["Sales in May"], [], [None, " TID ", "Item"], *([None, *row] for row in ROWS[1:3]), [], [None, 2, "tea "]]
    assert counts(workbook(empty=[], cover=[["Sales"]], may=messy, june=[*ROWS[:2]])) == COUNTS
    notes = succeed("frequent-itemsets book.xlsx").stderr
    assert "Read 3 rows of book.xlsx, sheet may" in notes
    assert "more sheets: june. Choose one with --sheet." in notes
    assert counts("book.xlsx --sheet JUNE") == {("tea",): 1}
    assert "Set --sheet to one of: empty, cover, may, june." in fail("frequent-itemsets book.xlsx --sheet july")
    assert "sheet := 'may', range := 'A3:C7'" in succeed("frequent-itemsets book.xlsx --show-sql").stdout


@pytest.mark.parametrize("kind", ["xls", "ods"])
def test_other_kinds_of_workbook(kind):
    WRITERS[kind](f"book.{kind}", [["Sales in May"], *ROWS, [3, 7], [3, "007"]])
    assert counts(f"book.{kind} --where 'tid < 3'") == COUNTS
    assert counts(f"book.{kind} --where 'tid = 3' --max-length 1") == {("7",): 1, ("007",): 1}
    shown = succeed(f"frequent-itemsets book.{kind} --show-sql").stdout
    assert "save a copy as .xlsx" in shown and "'book.xlsx', sheet := 'Sheet', range := 'A2:B7'" in shown


@pytest.mark.usefixtures("capped")
@pytest.mark.parametrize("table", [ROWS, []], ids=["beside a table", "alone"])
def test_a_stray_cell_in_the_far_corner(table):
    book = openpyxl.load_workbook(workbook(sales=table))
    book.active["XFD1048576"] = "x"
    book.save("book.xlsx")
    assert "spans more than 100,000,000 cells" in fail("frequent-itemsets book.xlsx")


@pytest.mark.usefixtures("capped")
@pytest.mark.parametrize(
    ("name", "layout", "limit"),
    [("a.csv", "tid,item\n1,2\n2,%s\n", 2_000_000), ("a.dat", "%s\n", 16_000_000), ("a.json", '[{"a": "%s"}]', 2**24)],
)
def test_a_line_past_the_limit(name, layout, limit):
    Path(name).write_text(layout % ("1 " * (limit + 10)))
    assert f"longer than the limit of {limit:,} bytes" in fail("frequent-itemsets", name)


def test_cells_keep_their_meaning():
    day = datetime.date(2025, 5, 3)
    workbook(sales=[["tid", "item", "day"], [1, 7, day], [1, "007", day], [1, "a\nb", day], [2, 8, day.replace(2024)]])
    assert counts("book.xlsx --max-length 1 --where 'year(day) = 2025'") == {("7",): 1, ("007",): 1, ("a\nb",): 1}


def test_a_merged_cell_is_in_each_of_its_rows():
    book = openpyxl.load_workbook(workbook(sales=ROWS))
    book.active.merge_cells("A2:A3")
    book.save("book.xlsx")
    assert counts("book.xlsx") == COUNTS


def test_a_second_relation_takes_the_sheet_of_its_name():
    workbook(sales=ROWS, Taxonomy=[["item", "aisle"], ["tea", "drinks"], ["jam", "food"]])
    items = {row["item"] for row in rows("rollup-items book.xlsx --taxonomy book.xlsx --levels aisle")}
    assert items == {"drinks", "food", "drinks > tea", "food > jam"}


@pytest.mark.parametrize(
    "name, content",
    [
        ("lines.json", json.dumps(OBJECTS).replace("jam", " jam ").encode()),
        ("lines.json", json.dumps(OBJECTS, indent=2).replace("\n", "\r\n").encode("utf-8-sig")),
        ("lines.jsonl", "\n\n".join(map(json.dumps, OBJECTS)).encode()),
        ("lines.ndjson.gz", gzip.compress("\n".join(map(json.dumps, OBJECTS)).encode())),
    ],
    ids=["array", "windows", "lines", "gzip"],
)
def test_json(name, content):
    Path(name).write_bytes(content)
    assert counts(name) == COUNTS


def test_a_late_code_in_json_keeps_its_spelling():
    Path("lines.json").write_text(json.dumps([{"tid": 1, "item": 7}] * 30_000 + [{"tid": 2, "item": "007"}]))
    assert counts("lines.json") == {("7",): 1, ("007",): 1}


@pytest.mark.parametrize(
    "first, second",
    [
        (10**29, 10**29 + 1),
        (2**53 + 1, 1.5),
        ("10-11-12", "10-11-13"),
        ("01-02-2024", "13-02-2024"),
        ("10:11", "10:11:00"),
        ("2024-01-02T10:00:00Z", "2024-01-02T11:00:00+01:00"),
        ("A0EEBC99-9C0B-4EF8-BB6D-6BB9BD380A11", "a0eebc99-9c0b-4ef8-bb6d-6bb9bd380a11"),
    ],
)
def test_names_in_json_keep_their_values(first, second):
    Path("lines.jsonl").write_text("\n".join(json.dumps({"tid": name, "item": name}) for name in (first, second)))
    assert counts("lines.jsonl") == {(str(first),): 1, (str(second),): 1}
    shown = succeed("frequent-itemsets lines.jsonl --show-sql").stdout
    assert {item for row in rows("sql", shown) for item in row["items"]} == {str(first), str(second)}


@pytest.mark.parametrize("value", ["10-11-12", 10**29 + 1, ["10-11-12"]], ids=["code", "long", "list"])
def test_a_json_key_that_is_renamed_keeps_its_values(value):
    Path("lines.json").write_text(json.dumps([{"tid": 1, "code": "tea", "Code": value, "Code_1": "2024-01-02"}]))
    shown = "Code_1[1]" if isinstance(value, list) else "Code_1"
    text = value[0] if isinstance(value, list) else value
    where = f"{shown}::VARCHAR = '{text}' AND day(Code_1_1) = 2"
    assert counts("lines.json --item-col code --where", where) == {("tea",): 1}


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig"])
@pytest.mark.parametrize("layout", ["[%s, %s]", "%s\n%s\n"])
def test_an_empty_json_key_is_named(layout, encoding):
    objects = json.dumps(OBJECTS[0]), json.dumps(OBJECTS[1] | {"": "10-11-12"})
    Path("lines.json").write_text(layout % objects, encoding)
    assert 'lines.json has the empty key ""' in fail("frequent-itemsets lines.json")


@pytest.mark.parametrize(
    "where",
    [
        "day(tid) = 3",
        "day(day) = 3",
        "day(european) = 13",
        "code = '10-11-13'",
        "list_contains(codes, '10-11-13')",
        f"customer = {10**29 + 1}",
        "mass > 1e20",
    ],
)
def test_where_on_the_dates_codes_and_numbers_of_json(where):
    columns = {
        "tid": ("2024-01-02T10:00:00", "2024-01-03T10:00:00"),
        "item": ("tea", "jam"),
        "day": ("2024-01-02", "2024-01-03"),
        "european": ("01-02-2024", "13-02-2024"),
        "code": ("10-11-12", "10-11-13"),
        "codes": (["10-11-12"], ["10-11-13"]),
        "customer": (10**29, 10**29 + 1),
        "mass": (1.5, 10**21),
    }
    Path("lines.json").write_text(json.dumps([{name: pair[row] for name, pair in columns.items()} for row in (0, 1)]))
    assert counts("lines.json --where", where) == {("jam",): 1}


@pytest.mark.parametrize(
    "name, content, words",
    [
        ("bad.json", '[{"tid": 1, "item": "tea"}, {"tid": ', "bad.json is not UTF-8 JSON"),
        ("bad.json", "[1, 2]", "an array of objects"),
        ("bad.xlsx", LINES, "cannot be read as a workbook"),
    ],
)
def test_bad_files(name, content, words):
    Path(name).write_text(content)
    assert words in fail("frequent-itemsets", name)


def test_standard_input():
    def piped(text, *arguments):
        return CliRunner().invoke(cli, arguments, input=text)

    assert piped("Sales\n" + LINES, "frequent-itemsets", "-").stdout == succeed("frequent-itemsets lines.csv").stdout
    assert "line 5 of standard input has more" in piped(LINES + "3,a,b\n", "frequent-itemsets", "-").stderr
    assert "only once" in piped(LINES, "recommend", "-", "--rules", "-").stderr


def test_the_shown_query_reads_a_real_pipe():
    def piped(*arguments):
        return subprocess.run([*COMMAND, *arguments], input=LINES, capture_output=True, text=True, check=True).stdout

    query = piped("frequent-itemsets", "/dev/stdin", "--show-sql")
    assert piped("sql", query) == succeed("frequent-itemsets lines.csv").stdout
