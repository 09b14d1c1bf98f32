"""Small inputs that trip pattern miners."""

import math

import pytest

from tests.helpers import call, itemsets, load, rules, spelled

RULE_COLUMNS = "antecedent consequent support confidence lift count antecedent_count consequent_count total"


def by_letters(found):
    return {"".join(items): count for items, count in found.items()}


def arrows(found):
    return {"".join(left) + ">" + "".join(right) for left, right in found}


def test_support_on_the_threshold(con):
    load(con, spelled("pq*7 z*43"))
    assert by_letters(itemsets(con, min_support=0.14)) == {"z": 43, "p": 7, "q": 7, "pq": 7}
    assert by_letters(itemsets(con, min_support=0.1401)) == {"z": 43}


@pytest.mark.parametrize(("confidence", "expected"), [(1, {"q>p"}), (0.7501, {"q>p"}), (0.75, {"q>p", "p>q"})])
def test_confidence_on_the_threshold(con, confidence, expected):
    load(con, spelled("pq*3 p z*6"))
    assert arrows(rules(con, min_count=3, min_confidence=confidence)) == expected


def test_counts_of_condensed_results(con):
    load(con, spelled("pq*2 pr r*2"))
    assert by_letters(itemsets(con, "maximal_itemsets", min_count=1)) == {"pq": 2, "pr": 1}
    assert by_letters(itemsets(con, "closed_itemsets", min_count=1)) == {"pq": 2, "pr": 1, "p": 3, "r": 3}


def test_repeated_lines_count_once(con):
    load(con, [["tea", "tea", "tea", "jam"], ["tea"], ["jam"]])
    assert itemsets(con, min_count=1) == {("tea",): 2, ("jam",): 2, ("jam", "tea"): 1}


@pytest.mark.parametrize("tid_type", ["INTEGER", "VARCHAR"])
@pytest.mark.parametrize("item", ["tea", 5])
def test_nulls(con, tid_type, item):
    con.execute(f"CREATE TABLE t (tid {tid_type}, item {'INTEGER' if item == 5 else 'VARCHAR'})")
    con.execute("INSERT INTO t VALUES (1, $1), (1, NULL), (2, $1), (3, NULL), (NULL, $1)", [item])
    assert con.execute("FROM frequent_itemsets('t', min_count := 1)").fetchall() == [([item], 2, 2 / 3)]


@pytest.mark.parametrize("function", ["frequent_itemsets", "closed_itemsets", "maximal_itemsets", "association_rules"])
@pytest.mark.parametrize("lines", ["FROM t", "FROM t WHERE false", "SELECT tid, NULL::VARCHAR AS item FROM t"])
def test_nothing_found_keeps_the_columns(con, function, lines):
    load(con, spelled("a b c d"))
    result = con.sql(f"WITH lines AS ({lines}) FROM {call(function, 'lines', min_support=0.5)}")
    assert result.fetchall() == []
    assert " ".join(result.columns) == (RULE_COLUMNS if function == "association_rules" else "items count support")
    assert result.types[0] == "VARCHAR[]"


@pytest.mark.parametrize(
    "items", [[907, 9007199254740993, -4], [-(2**63), 0, 2**63 - 1], ["007", "7", "salt, coarse", "o'clock", ""]]
)
def test_items_come_back_exactly(con, items):
    load(con, [items])
    assert itemsets(con, min_count=1, max_length=1) == {(item,): 1 for item in items}
    assert itemsets(con, "closed_itemsets", min_count=1) == {tuple(sorted(items)): 1}


def test_one_long_transaction(con):
    load(con, [range(40)])
    assert itemsets(con, "closed_itemsets", min_count=1) == {tuple(range(40)): 1}
    assert len(itemsets(con, min_count=1, max_length=2)) == 820


def test_no_hidden_length_cap(con):
    load(con, [range(12)] * 2)
    assert len(itemsets(con, min_count=2)) == 4095


def test_longer_consequents(con):
    load(con, spelled("abc*3 a"))
    assert len(rules(con, min_count=3, min_confidence=0.75, max_consequent_length=None)) == 12


def test_redundancy_with_ties(con):
    load(con, spelled("kt*2 ktu*2 u*2"))
    assert "ku>t" in arrows(rules(con, min_count=2))
    assert arrows(rules(con, min_count=2, min_improvement=0)) == {"k>t", "t>k"}


def test_the_measures_of_a_rule(con):
    load(con, spelled("gh*2 gj j"))
    (row,) = con.execute("FROM association_rules('t', min_count := 2, consequent_items := ['h'])").fetchall()
    assert row[:4] == (["g"], ["h"], 2 / 4, 2 / 3)
    assert math.isclose(row[4], 4 / 3)
    assert row[5:] == (2, 3, 2, 4)
