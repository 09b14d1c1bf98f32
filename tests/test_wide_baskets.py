"""Baskets of very many items, which the search has short cuts for."""

import random
from collections import Counter
from itertools import combinations

import pytest

from tests.helpers import itemsets, load, refusal
from tests.twins import itemsets as twin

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


def test_many_items_in_the_same_baskets(con):
    baskets = [[kind for kind in range(4) if random.Random(4 * tid + kind).random() < 0.6] for tid in range(150)]
    load(con, [[4 * copy + kind for kind in basket for copy in range(500)] for basket in baskets])
    expected = {
        tuple(item for item in range(2000) if item % 4 in kinds): count
        for kinds, count in twin.closed(twin.frequent(baskets, 2)).items()
    }
    assert itemsets(con, "closed_itemsets", min_count=2) == expected


@pytest.mark.parametrize(("copies", "min_count"), [(1, 2), (2, 3)])
def test_one_giant_basket_among_small_ones(con, copies, min_count):
    rng = random.Random(copies)
    small = [rng.sample(range(3300), 3) for _ in range(4000)] + [[1, 2, item] for item in range(2950, 3050)]
    giant, counts = set(range(3000)), Counter()
    for basket in small:
        counts.update(items for size in (1, 2, 3) for items in combinations(sorted(basket), size))
    counts = {items: count + copies * giant.issuperset(items) for items, count in counts.items()}
    counts = {items: count for items, count in counts.items() if count >= min_count}
    load(con, small[:2000] + [sorted(giant)] * copies + small[2000:])
    assert itemsets(con, min_count=min_count) == counts
    assert itemsets(con, "closed_itemsets", min_count=min_count) == twin.closed(counts)
    assert itemsets(con, "maximal_itemsets", min_count=min_count) == twin.maximal(counts)


@pytest.mark.parametrize(("copies", "min_count"), [(1, 1), (2, 1), (2, 2), (3, 2)])
def test_a_giant_basket_that_is_frequent_alone(con, copies, min_count):
    rng = random.Random(copies + min_count)
    small = [rng.sample(range(3300), rng.randint(1, 4)) for _ in range(2500)]
    small += [[1, 2, *rng.sample(range(2950, 3050), 2)] for _ in range(100)]
    giant = tuple(range(3000))
    counts = Counter(items for basket in small for size in range(4) for items in combinations(sorted(basket), size + 1))
    inside = {items: count + copies for items, count in counts.items() if items[-1] <= giant[-1]}
    counts = {items: count for items, count in (dict(counts) | inside).items() if count >= min_count}
    load(con, small[:2000] + [giant] * copies + small[2000:])
    assert itemsets(con, "closed_itemsets", min_count=min_count) == twin.closed(counts) | {giant: copies}
    outside = {items: count for items, count in twin.maximal(counts).items() if items not in inside}
    assert itemsets(con, "maximal_itemsets", min_count=min_count) == outside | {giant: copies}


@pytest.mark.parametrize("function", ["concept_lattice", "min_max_basis"])
@pytest.mark.usefixtures("capped")
def test_the_lattice_under_a_giant_basket_stops_early(con, function):
    con.execute(
        "CREATE TABLE t AS SELECT range // 5 AS tid, (hash(range) % 2000)::BIGINT AS item FROM range(50_000) "
        "UNION ALL SELECT -1, range FROM range(100_000)"
    )
    message = refusal(con, f"FROM {function}('t', min_count := 1, max_results := 1_000_000)")
    assert "fewer among very long transactions" in message


@pytest.mark.parametrize("threads", [1, 2])
@pytest.mark.usefixtures("capped")
def test_repeats_of_a_giant_basket_far_apart(con, threads):
    """Unless the two merge, each of their items reads one of them."""
    con.execute(
        f"SET threads = {threads}; CREATE TABLE t AS "
        "SELECT range // 2 AS tid, range // 2 % IF(range % 2, 1000, 200_000) - 1000 * (range % 2) AS item "
        "FROM range(1_200_000) UNION ALL SELECT tid, range FROM unnest([-1, 600_000]) AS _(tid), range(200_000)"
    )
    found = con.sql("SELECT count, len(items), count(*) FROM closed_itemsets('t', min_count := 2) GROUP BY ALL")
    assert set(found.fetchall()) == {(2, 200_000, 1), (3, 2, 200_000), (5, 1, 200_000), (600, 1, 1000)}
