"""Seeded random degrees, shaped to reach both fuzzy layouts and each width of degree."""

import random
from fractions import Fraction

import pyarrow as pa
import pytest

from tests.helpers import itemsets, rules
from tests.test_itemsets_against_twin import random_conditions
from tests.twins import fuzzy_itemsets as fuzzy_twin
from tests.twins import itemsets as twin


def dense(rng):
    """Columns from the root on, with ties, full columns and empty baskets."""
    shares = [rng.choice([0.3, 0.7, 1]) for _ in range(6)]
    return [[item for item, share in enumerate(shares) if rng.random() < share] for _ in range(rng.randint(1, 40))]


def thinning(rng):
    """Columns that drop the rows that their extent lacks."""
    return [[item for item in range(14) if rng.random() < 0.15] for _ in range(900)]


def sparse(rng):
    """Lists below lists, then columns."""
    return [[hub for hub in range(2) if rng.random() < 0.7] + rng.sample(range(2, 260), 2) for _ in range(700)]


@pytest.fixture(
    params=[(shape, seed) for shape in (dense, thinning, sparse) for seed in range(9 if shape is dense else 3)],
    ids=lambda case: f"{case[0].__name__}-{case[1]}",
)
def case(request, con):
    shape, seed = request.param
    rng, scale = random.Random(seed), (4, 1000, 10**9)[seed % 3]
    grades = [0, scale, scale, scale - 1, *(rng.randint(scale // 4, scale) for _ in range(5))]
    baskets = [{f"i{item}": Fraction(rng.choice(grades), scale) for item in items} for items in shape(rng)]
    items = sorted({item for basket in baskets for item in basket})
    attributes = {item: rng.choice(["a", "b", None, None]) if seed % 4 == 1 else None for item in items}
    lines = [(tid, *line) for tid, basket in enumerate(baskets) for line in basket.items() or [(None, 0)]]
    lines += [(tid, item, degree / 2) for tid, item, degree in rng.sample(lines, len(lines) // 5)]
    rng.shuffle(lines)
    rows = [
        {
            "tid": f"t{tid}" if seed % 2 else tid,
            "item": item,
            "degree": float(degree),
            "attribute": attributes.get(item),
        }
        for tid, item, degree in lines
    ]
    con.register("t", pa.Table.from_pylist(rows))
    con.execute(f"SET threads = {(1, 4)[seed % 2]}")
    return rng, baskets, rng.choice([0.25, 0.5, 1.5]), items, attributes


def as_floats(expected):
    return {
        key: tuple(map(float, value)) if isinstance(value, tuple) else float(value) for key, value in expected.items()
    }


@pytest.mark.parametrize("kind", ["frequent", "closed", "maximal"])
def test_itemsets_under_the_minimum_are_exact(con, case, kind):
    _, baskets, min_count, _, attributes = case
    counts = fuzzy_twin.frequent(baskets, min_count, "min", None if kind == "closed" else attributes)
    expected = as_floats({"frequent": dict, "closed": twin.closed, "maximal": twin.maximal}[kind](counts))
    assert itemsets(con, f"{kind}_itemsets", min_count=min_count) == expected
    best = itemsets(con, f"{kind}_itemsets", min_count=min_count, top_k=9, max_length=3)
    assert sorted(best.values()) == sorted(count for items, count in expected.items() if len(items) <= 3)[-9:]


def test_itemsets_under_the_product(con, case):
    _, baskets, min_count, _, attributes = case
    expected = fuzzy_twin.frequent(baskets, Fraction(min_count) - Fraction(1, 10**9), "product", attributes)
    found = itemsets(con, min_count=min_count, t_norm="product")
    assert {items: count for items, count in found.items() if abs(count - min_count + 1e-9) > 1e-11} == pytest.approx(
        {items: float(count) for items, count in expected.items() if abs(count - min_count + 1e-9) > 1e-11}, abs=1e-10
    )


@pytest.mark.parametrize("t_norm", ["min", "product"])
def test_rules(con, case, t_norm):
    rng, baskets, min_count, items, attributes = case
    # Degrees one billionth apart put some products on the very edge of the tolerance, so this threshold is off it.
    min_count += 0.01
    counts = fuzzy_twin.frequent(baskets, Fraction(str(min_count)), t_norm, attributes)
    for _ in range(3):
        conditions = random_conditions(rng, items)
        expected = twin.rules(counts, len(baskets), **conditions)
        found = rules(con, min_count=min_count, t_norm=t_norm, **conditions)
        if t_norm == "min":
            assert found == as_floats(expected), conditions
        else:
            assert_within_tolerance(found, counts, len(baskets), conditions)
        best = rules(con, min_count=min_count, t_norm=t_norm, top_k=15, **conditions)
        assert best.keys() <= found.keys()
        assert leverages(best, len(baskets)) == pytest.approx(leverages(found, len(baskets))[-15:], abs=1e-7)


def assert_within_tolerance(found, counts, total, conditions):
    """Between the rules that come within 0.9e-9 of each threshold, and those that come within 1.1e-9."""
    narrow, wide = ({"min_confidence": 0.1} | conditions for _ in range(2))
    for name, sign in {"min_confidence": -1, "min_lift": -1, "min_improvement": 1}.items():
        if name in narrow:
            exact = Fraction(str(narrow[name])) + Fraction(sign, 10**9)
            narrow[name], wide[name] = exact + Fraction(1, 10**10), exact - Fraction(1, 10**10)
    allowed = as_floats(twin.rules(counts, total, **wide))
    assert twin.rules(counts, total, **narrow).keys() <= found.keys() <= allowed.keys(), conditions
    assert all(values == pytest.approx(allowed[rule], abs=1e-10) for rule, values in found.items())


def leverages(found, total):
    return sorted(twin.merit("leverage", total, *map(Fraction, counts)) for counts in found.values())
