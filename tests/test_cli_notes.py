"""What standard error points out, how groups are shown, and text that looks like code."""

import csv
import re
import shlex
from pathlib import Path

import pytest

from sqlmine.cli import thresholds
from tests.awkward import AWKWARD_ITEMS, save_awkward_lines
from tests.cli_helpers import folder, rows, succeed  # noqa: F401

# Tea is in 7 of 20 baskets, and jam in 5. They meet in 3.
BASKETS = [["tea", "jam"]] * 3 + [["tea"]] * 4 + [["jam"]] * 2 + [[f"rare{number}"] for number in range(11)]
FORMULAS = ["=1+1", "+cmd|' /C calc'!A0", "-2+3", "@SUM(A1)", "\t=A1"]
HARMLESS = ["-5", "-1e-5", "+44", "-", "-ve", "@home", "a=b", "="]


@pytest.fixture(autouse=True)
def baskets(folder, monkeypatch):  # noqa: F811
    lines = (f"{tid},{item},2\n" for tid, basket in enumerate(BASKETS) for item in basket)
    Path("baskets.csv").write_text("tid,item,utility\n" + "".join(lines))
    monkeypatch.setattr(thresholds, "_SECONDS", 600)


@pytest.mark.parametrize(
    "command, remedies",
    [
        ("frequent-itemsets --min-support 0.9", ["--min-support 0.35"]),
        ("maximal-itemsets --min-count 6 --min-length 2", ["--min-length 1", "--min-count 3"]),
        ("association-rules --min-count 2 --min-confidence 0.95", ["--min-confidence 0.6"]),
        ("association-rules --min-count 9 --min-lift 5", ["--min-count 3 --min-confidence 0 --min-lift 0"]),
        ("utility-itemsets --min-utility 1000", ["--min-utility 14"]),
        ("frequent-itemsets --min-count 2 --where false", []),
    ],
)
def test_an_empty_result_names_thresholds_that_give_rows(command, remedies):
    notes = succeed(command, "baskets.csv").stderr
    assert re.findall("It gives rows with (.*)", notes) == remedies
    assert ("No lower threshold gives rows" in notes) == (not remedies)
    assert all(rows(f"{command} {remedy} baskets.csv") for remedy in remedies)


def test_the_search_for_a_threshold_gives_up(monkeypatch):
    monkeypatch.setattr(thresholds, "_SECONDS", 0)
    notes = succeed("association-rules baskets.csv --min-support 0.9 --min-lift 99 --db out.db --into rules").stderr
    assert "A quick search found no threshold" in notes
    assert "Stored 0 rows" in notes


def test_negative_quantities():
    Path("sales.csv").write_text("tid,item,Qty\n1,tea,2\n1,jam,1\n2,gin,-1\n")
    remedy = re.search("Qty is negative in 1 row.* add (.*)", succeed("frequent-itemsets sales.csv").stderr)[1]
    result = succeed("frequent-itemsets sales.csv", *shlex.split(remedy))
    assert "gin" not in result.stdout
    assert "negative" not in result.stderr
    assert "Such rows are subtracted" in succeed("utility-itemsets sales.csv --utility-col 'qty * 2'").stderr


def test_a_tid_that_never_repeats():
    assert "Is --tid-col the right column?" in succeed("association-rules lines.csv --where \"item = 'tea'\"").stderr


def test_groups_come_one_after_another():
    succeed("demo --save orders.csv")
    command = "association-rules --group-col half --rank-by count --top-k 30"
    source = "SELECT nullif(tid % 2, 0) AS half, * FROM 'orders.csv'"
    keys = [(row["half"] is None, -row["count"]) for row in rows(command, source)]
    assert keys == sorted(keys)
    result = succeed(command, source, "--format", "table")
    assert "2 groups by half" in result.stderr
    assert result.stdout.split()[:2] == ["half", "rule"]
    assert result.stdout.count("NULL") == 10
    assert "20 of 60 rows in 2 groups: at most the best 10 of each" in result.stdout


def test_formulas_are_escaped_in_files_and_kept_in_pipes():
    def cells(text):
        return [cell for (cell,) in csv.reader(text.splitlines())]

    values = ["=name", *FORMULAS, *HARMLESS]
    escaped = ["'" + text for text in values[: -len(HARMLESS)]] + HARMLESS
    query = 'SELECT unnest([{}]) AS "=name"'.format(", ".join(f"$${text}$$" for text in values[1:]))
    assert "Put a ' before 6 values" in succeed("sql -o out.csv", query).stderr
    assert cells(Path("out.csv").read_text()) == cells(succeed("sql --formulas escape", query).stdout) == escaped
    succeed("sql -o out.csv --formulas keep", query)
    piped = succeed("sql", query)
    assert cells(Path("out.csv").read_text()) == cells(piped.stdout) == values
    assert "--formulas escape" in piped.stderr


def test_the_shown_query_keeps_items_as_text(con):
    items = [*AWKWARD_ITEMS, "\x1b[31mred"]
    name = save_awkward_lines("it's; --.csv", items)
    options = [f"--antecedent-items={item}" for item in items]
    query = succeed("association-rules --min-count 1 --show-sql", name, *options).stdout
    assert len(con.extract_statements(query)) == 1
    assert sorted(rule[0] for rule in con.execute(query).fetchall()) == sorted([item] for item in items)
