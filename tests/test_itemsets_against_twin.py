"""Seeded random baskets, shaped so that between them they reach every layout of the search and every change of it."""

import random

import pytest

from tests.helpers import itemsets, load, rules
from tests.twins import itemsets as twin

KEPT_BY = {"frequent": dict, "closed": twin.closed, "maximal": twin.maximal}


def tiny(rng):
    """Bits from the root on, with ties, full columns and empty baskets."""
    shares = [rng.choice([0.2, 0.5, 0.9, 1]) for _ in range(rng.randint(1, 8))]
    baskets = [[item for item, share in enumerate(shares) if rng.random() < share] for _ in range(rng.randint(1, 30))]
    return baskets + [[]] * rng.randint(0, 1), rng.randint(1, 3)


def dense(rng):
    """Masks that merge, then bits from weighted masks."""
    shares = [rng.choice([0.3, 0.6, 0.8, 0.97]) for _ in range(9)]
    baskets = [[item for item, share in enumerate(shares) if rng.random() < share] for _ in range(rng.randint(70, 500))]
    return baskets, rng.choice([1, 10, 60])


def sparse(rng):
    """Lists at the root, then bits or masks."""
    weights = [1 / (item + 3) for item in range(120)]
    return [rng.choices(range(120), weights, k=rng.randint(0, 7)) for _ in range(600)], rng.randint(1, 4)


def hubs(rng):
    """Lists below lists, with rows that merge: a few very common items, each seen with over 64 others."""
    kinds = [rng.sample(range(10, 100), 2) for _ in range(220)]
    baskets = [[hub for hub in range(4) if rng.random() < 0.8] + rng.choice(kinds) for _ in range(900)]
    return baskets + baskets[: rng.randint(0, 300)], rng.randint(2, 4)


def wide(rng):
    """Columns, wherever max_length is short: over 64 items that are all fairly common, in rows that repeat."""
    baskets = [[-1, *rng.sample(range(68), 6)] for _ in range(120)]
    return baskets + baskets[:40], rng.randint(2, 3)


@pytest.fixture(
    params=[(shape, seed) for shape in (tiny, dense, sparse, hubs, wide) for seed in range(12 if shape is tiny else 4)],
    ids=lambda case: f"{case[0].__name__}-{case[1]}",
)
def case(request, con):
    shape, seed = request.param
    rng = random.Random(seed)
    baskets, min_count = shape(rng)
    name = rng.choice([lambda item: item - 5, lambda item: item * 10**15, lambda item: f"item {item}"])
    baskets = [[name(item) for item in basket] for basket in baskets]
    items = sorted({item for basket in baskets for item in basket})
    attributes = {item: rng.choice(["a", "b", "c", None, None]) for item in items} if seed % 3 == 2 else None
    load(con, baskets, attributes=attributes)
    con.execute(f"SET threads = {(1, 4)[seed % 2]}")
    return rng, baskets, min_count, items, attributes


def assert_best(found, every, top_k, rank):
    assert found.items() <= every.items()
    assert sorted(map(rank, found.items())) == sorted(map(rank, every.items()))[:top_k]


@pytest.mark.parametrize("kind", ["frequent", "closed", "maximal"])
def test_itemsets(con, case, kind):
    rng, baskets, min_count, _, attributes = case
    counts = twin.frequent(baskets, min_count, None if kind == "closed" else attributes)
    expected = KEPT_BY[kind](counts)
    function = f"{kind}_itemsets"
    assert itemsets(con, function, min_count=min_count) == expected

    shortest = rng.randint(1, 3)
    lengths = {"min_length": shortest, "max_length": shortest + rng.randint(0, 2)}
    expected = {items: count for items, count in expected.items() if shortest <= len(items) <= lengths["max_length"]}
    assert itemsets(con, function, min_count=min_count, **lengths) == expected

    top_k = rng.choice([1, 7, 60, 1500])
    best = itemsets(con, function, min_count=min_count, top_k=top_k, **lengths)
    assert_best(best, expected, top_k, lambda row: (-row[1], len(row[0])))


@pytest.mark.parametrize("kind", ["frequent", "closed", "maximal"])
@pytest.mark.parametrize(("size", "min_count"), [(1500, 3), (2500, 3), (8000, 3), (8000, 42)])
def test_itemsets_of_nodes_that_outgrow_a_batch(con, kind, size, min_count):
    """Common items have few candidates and many excluded items, in rows that seldom merge."""
    rng = random.Random(size)
    baskets = [[hub for hub in range(4) if rng.random() < 0.7] + rng.sample(range(10, 200), 2) for _ in range(size)]
    load(con, baskets)
    counts = twin.frequent(baskets, min_count, None)
    expected = KEPT_BY[kind](counts)
    assert itemsets(con, f"{kind}_itemsets", min_count=min_count) == expected


@pytest.mark.parametrize("kind", ["closed", "maximal"])
@pytest.mark.parametrize("shared", [54, 55, 56, 60, 70])
def test_itemsets_about_as_long_as_a_word(con, kind, shared):
    """Items that every basket has join every itemset, and decide from which depth an itemset fits 64 bits."""
    baskets = [[9 * item - 30 for item in basket] for basket in dense(random.Random(shared))[0]] + [[]]
    everywhere = [item for item in range(-40, 50) if item % 9 != 6][:shared]
    load(con, [basket + everywhere for basket in baskets])
    found = getattr(twin, kind)(twin.frequent(baskets, 5, None)) | ({(): len(baskets)} if kind == "closed" else {})
    expected = {tuple(sorted([*items, *everywhere])): count for items, count in found.items()}
    assert itemsets(con, f"{kind}_itemsets", min_count=5) == expected


def random_conditions(rng, items):
    options = {
        "min_confidence": [0, 0.25, 0.5, 0.75, 1],
        "min_lift": [0.9, 1, 1.25],
        "min_improvement": [0, 0, 0.02, 0.25],
        "max_length": [2, 3, 4],
        "max_consequent_length": [2, None],
        "antecedent_items": [rng.sample(items, len(items) * 2 // 3)],
        "consequent_items": [rng.sample(items, len(items) // 2), items[:1]],
    }
    return {name: rng.choice(values) for name, values in options.items() if rng.random() < 0.4}


def test_rules(con, case):
    rng, baskets, min_count, items, attributes = case
    counts = twin.frequent(baskets, min_count, attributes)
    for _ in range(4):
        conditions = random_conditions(rng, items)
        expected = twin.rules(counts, len(baskets), **conditions)
        assert rules(con, min_count=min_count, **conditions) == expected, conditions

        rank_by, top_k = rng.choice(["leverage", "leverage", "count", "lift", "confidence"]), rng.choice([1, 20, 1500])
        best = rules(con, min_count=min_count, top_k=top_k, rank_by=rank_by, **conditions)
        assert_best(best, expected, top_k, by_merit(rank_by, len(baskets)))


def by_merit(rank_by, total):
    return lambda row: (-twin.merit(rank_by, total, *row[1]), len(row[0][0] + row[0][1]))


def test_first_look(con, case):
    _, baskets, _, _, attributes = case
    expected = twin.rules(twin.frequent(baskets, 1, attributes), len(baskets), min_improvement=0, max_length=4)
    found = rules(con)
    assert_best(found, expected, 1000, by_merit("leverage", len(baskets)))
    con.execute("SET threads = 3")
    assert rules(con) == found
