"""A few baskets of very many items, on which a search that took the square of their length would not end."""

from tests.helpers import itemsets

WIDTH = 200_000


def load_three_baskets(con):
    """An item is in the baskets that the bits of its remainder name."""
    con.execute(
        f"CREATE TABLE t AS SELECT tid, item FROM range(3) AS _(tid), range({WIDTH}) AS __(item) "
        "WHERE (item % 8) >> tid & 1 = 1"
    )


def test_closed_and_maximal_itemsets(con):
    load_three_baskets(con)
    closed = {tuple(item for item in range(WIDTH) if item & tids == tids): tids.bit_count() for tids in range(1, 8)}
    assert itemsets(con, "closed_itemsets", min_count=1) == closed
    assert itemsets(con, "maximal_itemsets", min_count=2) == {items: 2 for items in closed if closed[items] == 2}


def test_a_first_look_among_items_that_tie(con):
    load_three_baskets(con)
    found = itemsets(con)
    assert len(found) == 1000
    assert {(len(items), items[0] % 8, count) for items, count in found.items()} == {(1, 7, 3)}
