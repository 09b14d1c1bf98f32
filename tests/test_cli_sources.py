import gzip
from pathlib import Path

import pytest

from tests.cli_helpers import COUNTS, LINES, counts, fail, folder, rows, succeed  # noqa: F401


def saved(content, name="file.csv"):
    Path(name).write_bytes(content if isinstance(content, bytes) else content.encode())
    return name


@pytest.mark.parametrize(
    "content",
    [
        "\ufeff" + LINES,
        LINES.replace("\n", "\r\n"),
        LINES.replace(",", ";"),
        LINES.replace(",", "\t"),
        LINES.rstrip(),
        "Sales by tid and item\n\n" + LINES,
        "Sales,\r\n,\r\n" + LINES.replace("\n", "\r\n"),
        "sep=;\n" + LINES.replace(",", ";"),
        "\n\n" + LINES,
        "tid,item\n1,tea\n\n,\n  \n1,jam\n2,tea\n\n",
        " TID , Item \n1 , tea \n1, jam\n 2,tea\n",
        '"tid","item"\n"1","tea"\n"1","jam"\n"2","tea"\n',
        "tid,item\n#1,tea\n#1,jam\n2,tea\n",
    ],
)
def test_files_as_people_save_them(content):
    assert counts(saved(content)) == COUNTS


@pytest.mark.parametrize(
    "content, options",
    [
        (LINES.replace(",", ":"), "--delimiter :"),
        (LINES.replace(",", "\t"), r"--delimiter '\t'"),
        ("tid,item\n" + LINES, "--skip 1"),
        (LINES.encode("utf-16"), "--encoding utf-16"),
        (("Café\n" + LINES).encode("latin-1"), "--encoding latin-1"),
        ("tid;item;price\n1;tea;1,5\n1;jam;2,5\n2;tea;1,5\n2;jam;0,5\n", "--decimal , --where 'price > 1'"),
    ],
)
def test_options_settle_what_is_ambiguous(content, options):
    assert counts(f"{saved(content)} {options}") == COUNTS


@pytest.mark.parametrize(
    "content, words",
    [
        (LINES + "3,salt, coarse\n4,tea, green\n", "line 5 of file.csv has more values"),
        (LINES + "Total: 3\n", "line 5 of file.csv has fewer values"),
        ("tid,item\n" + "1,tea\n" * 30_000 + "2,a,b\n", "line 30002 "),
        (LINES + '3,"tea\n4,jam\n', "quote"),
        (LINES.replace(",", ":"), "--delimiter"),
        ((LINES + "3,café\n").encode("latin-1"), "--encoding"),
        (("tid,item\n" + "1,tea\n" * 30_000 + "3,café\n").encode("latin-1"), "--encoding"),
        (LINES.encode("utf-16"), "--encoding"),
        ("", "no header"),
        ("order,product\n1,tea\n", "Set --tid-col to one of: order, product."),
    ],
    ids=lambda value: str(value)[-20:],
)
def test_no_line_is_dropped_silently(content, words):
    assert words in fail("frequent-itemsets", saved(content))


@pytest.mark.parametrize("first, last", [("7", "007"), ("1.1", "1.10"), ("1000", "1E3"), ("31", "0x1F"), ("T", "true")])
def test_a_late_code_keeps_its_spelling(first, last):
    content = "tid,item\n" + f"1,{first}\n" * 30_000 + f"2,{last}\n"
    assert counts(saved(content)) == {(first,): 1, (last,): 1}


@pytest.mark.parametrize(
    "content",
    [
        LINES * 2,
        ("\ufeff" + LINES.replace("\n", "\r\n")) * 2,
        '\ufeff"tid","item"\n1,tea\n' * 2,
        LINES + "Item, TID\ntea,3\n",
        ",tid,item,note,note\n0,1,tea,a,b\n" * 2,
        ("tid;item;price;day\n" + "1;tea;1,5;2024-01-02\n" * 30_000) * 2,
    ],
    ids=["plain", "windows", "quoted", "reordered", "made-up names", "late"],
)
def test_a_repeated_header_is_refused(content):
    assert "file.csv repeats its header" in fail("frequent-itemsets", saved(content))


@pytest.mark.parametrize("content", ["age\n20\n\n31.5\n", "\ufeffage\r\n20\r\n", ";age\n0;1,5\n"])
def test_a_repeated_header_among_the_numbers_of_one_column_is_refused(content):
    assert "file.csv repeats its header" in fail("fuzzify", saved(content * 2))


def test_a_word_that_repeats_the_header_of_one_column_is_kept_and_pointed_out():
    result = succeed("fuzzify", saved("word\ntea\nword\n"))
    assert "word=word" in result.stdout
    assert "A row repeats the header, 'word', and is read as a value." in result.stderr
    assert "repeats" not in succeed("fuzzify", saved("word\ntea\njam\n")).stderr


def test_a_row_that_only_resembles_the_header_is_data():
    assert counts(saved("tid,item\n1,item\ntid,tea\nitem,item\n")) == {("item",): 2, ("tea",): 1}
    assert counts("--tid-col 0 --item-col 1", saved("0,1\n0,1\n")) == {(1,): 1}


def test_integer_items_stay_integers():
    assert counts(saved("tid,item\n1,-4\n2,9007199254740993\n")) == {(-4,): 1, (9007199254740993,): 1}


def test_awkward_names():
    name = saved('order,"it\'s ""it"""\n1,o\'clock\n1,"salt, coarse"\n', "o'clock [1].csv")
    found = counts("--tid-col order --min-length 2", name, "--item-col", 'it\'s "it"')
    assert found == {("o'clock", "salt, coarse"): 1}


@pytest.mark.parametrize("kind", ["csv", "json", "parquet"])
def test_a_name_that_looks_like_a_pattern_is_that_file(kind):
    succeed("sql \"FROM 'lines.csv'\" -o", f"sales[1].{kind}")
    succeed("sql \"FROM 'lines.csv' LIMIT 1\" -o", f"sales1.{kind}")
    assert counts(f"sales[1].{kind}") == COUNTS


@pytest.mark.parametrize("kind", ["csv", "json"])
def test_the_name_of_a_folder_is_no_column(kind):
    Path("item=gin").mkdir()
    succeed("sql \"FROM 'lines.csv'\" -o", f"item=gin/lines.{kind}")
    assert counts(f"item=gin/lines.{kind}") == COUNTS


def test_compressed_and_parquet_files():
    succeed("sql \"FROM 'lines.csv'\" -o lines.parquet")
    compressed = saved(gzip.compress(LINES.replace(",", "\t").encode()), "lines.tsv.gz")
    assert counts(compressed) == counts("lines.parquet") == counts("'*.parquet'") == COUNTS


def test_baskets_with_mixed_line_ends():
    Path("mixed.dat").write_bytes(b"1\n2\r\n3\r\n")
    assert "line ends of mixed kinds" in fail("frequent-itemsets mixed.dat")


def test_baskets_of_integers():
    name = saved("1 2\n1\n", "baskets.dat")
    assert counts(name) == {(1,): 2, (2,): 1, (1, 2): 1}
    assert [tuple(row.values()) for row in rows("read-fimi", name)] == [(1, 1), (1, 2), (2, 1)]
    assert "line 2 " in fail("frequent-itemsets", saved("1 2\n1 x\n", "bad.dat"))


@pytest.mark.parametrize("query", ["FROM 'lines.csv';", "with src as (from 'lines.csv') select * from src -- all"])
def test_queries(query):
    assert counts("", query) == COUNTS


@pytest.mark.parametrize("name", ["Order Lines", "sales.lines"])
def test_tables(name):
    script = "CREATE TABLE \"order lines\" AS FROM 'lines.csv'; CREATE SCHEMA sales; "
    succeed("sql --db shop.db --write", script + 'CREATE VIEW sales.lines AS FROM "order lines"')
    assert counts("--db shop.db", name) == COUNTS
    assert "order lines, sales.lines" in fail("frequent-itemsets orders --db shop.db")


@pytest.mark.parametrize(
    "arguments, words",
    [
        ("orders.csv", "there is no file 'orders.csv'"),
        ("orders --db missing.db", "--db missing.db does not exist"),
        ("'FROM nowhere'", "the source query failed"),
        ("lines.csv --where 'price > 1'", "The columns are tid (BIGINT), item (VARCHAR)."),
        ("lines.csv --where 'tid >'", '--where "tid >" failed'),
        ("lines.csv --encoding klingon", "--encoding klingon"),
    ],
)
def test_bad_sources(arguments, words):
    assert words in fail(f"frequent-itemsets {arguments}")


def test_notes_account_for_every_row():
    name = saved("Sales\n" + LINES + "3,\n,tea\n4,gin\n")
    assert succeed("association-rules --max-length 2 --where \"item IS DISTINCT FROM 'gin'\"", name).stderr == (
        "Read 6 rows of file.csv: 3 transactions, 2 items.\n"
        "Skipped 1 line above the header.\n"
        "Skipped 1 row by --where, 1 row with no tid, 1 row with no item.\n"
        "No threshold was given, so this is a first look: --top-k 1000 --min-improvement 0\n"
    )
