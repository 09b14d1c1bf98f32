"""Row counts and checksums on public data sets, as independent miners give them."""

import pytest

from tests.helpers import call, known_answers

# The larger answers are checked by the benchmark.
MOST_ROWS = 1_500_000


def answers(name):
    return [
        pytest.param(row, id="-".join(list(row.values())[:4]).removeprefix("baskets/"))
        for row in known_answers(name)
        if int(row["rows"]) <= MOST_ROWS
    ]


def mined(con, path, summary, function, **arguments):
    con.execute("CREATE TABLE t AS FROM read_fimi(?)", [str(path)])
    return con.execute(f"SELECT {summary} FROM {call(function, **arguments)}").fetchone()


@pytest.mark.parametrize("answer", answers("itemsets"))
def test_itemsets(con, data, answer):
    summary = "count(*), sum(count), sum(len(items))"
    found = mined(con, data / answer["file"], summary, answer["function"], min_count=int(answer["min_count"]))
    assert found == (int(answer["rows"]), int(answer["sum_count"]), int(answer["sum_length"]))


@pytest.mark.parametrize("answer", answers("rules"))
def test_rules(con, data, answer):
    longest = answer["max_consequent_length"]
    found = mined(
        con,
        data / answer["file"],
        "count(*), sum(count)",
        "association_rules",
        min_count=int(answer["min_count"]),
        min_confidence=float(answer["min_confidence"]),
        max_consequent_length=None if longest == "NULL" else int(longest),
    )
    assert found == (int(answer["rows"]), int(answer["sum_count"]))


def test_groceries_gives_the_rules_that_arules_publishes(con, data):
    query = (
        "SELECT count(*) FROM association_rules(?, tid_col := 'basket', min_support := 0.001, min_confidence := 0.5)"
    )
    assert con.execute(query, [str(data / "tables" / "groceries.csv.gz")]).fetchone() == (5668,)
