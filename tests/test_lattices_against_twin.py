"""Seeded random contexts, crisp and fuzzy, shaped to reach each layout of the search and sets of several words."""

import random
from fractions import Fraction
from functools import cache

import pyarrow as pa
import pytest

import sqlmine
from tests.helpers import call, rules, unique
from tests.twins import lattices as twin


def dense(rng, degree):
    """Ties, an equal column, a full column, a column of zeros and empty rows."""
    baskets = [{item: degree() for item in range(6) if rng.random() < 0.6} for _ in range(rng.randint(1, 25))]
    extras = rng.sample(["equal", "full", "zero", "empty"], 2)
    for basket in baskets:
        basket |= {6: basket[0]} if "equal" in extras and 0 in basket else {}
        basket |= {7: degree(full=True)} if "full" in extras else {}
        basket |= {8: 0} if "zero" in extras else {}
    return baskets + [{}] * ("empty" in extras)


def tall(rng, degree):
    """Many transactions, in which some items imply others."""
    baskets = [{item: degree() for item in range(8) if rng.random() < 0.4} for _ in range(200)]
    return [basket | {8: max(basket.get(0, 0), basket.get(1, 0))} for basket in baskets]


def crowded(rng, degree):
    """Concepts with many generators among few items, which are found from a bit for each subset."""
    return [{item: degree() for item in range(9) if rng.random() < 0.65} for _ in range(14)] + [
        {item: degree(full=True) for item in range(9)}
    ]


def wide(rng, degree):
    """Intents of over 64 items, and concepts of over 64 generators."""
    baskets = [{item: degree() for item in range(70) if rng.random() < 0.5} for _ in range(3)]
    return [*baskets, {item: degree(full=True) for item in range(rng.choice([68, 70]))}]


def sparse(rng, degree):
    """Over 64 items in over 64 transactions, with pairs that always come together."""
    baskets = [{item: degree() for item in [rng.randrange(2), rng.randrange(2, 70)]} for _ in range(150)]
    return [basket | {item + 70: held for item, held in basket.items() if item < 6} for basket in baskets]


SHAPES = dense, tall, crowded, wide, sparse


@cache
def context_of(shape, seed):
    rng, one = random.Random(seed), (1, 4, 10**9)[seed % 3]
    grades = [one, one, max(1, one - 1), *(rng.randint(1, one) for _ in range(0 if shape is wide else 3))]
    baskets = shape(rng, lambda full=False: one if full else rng.choice(grades))
    name = (lambda item: f"i{item}") if seed % 2 else (lambda item: 3 * item - 7)
    return twin.Context([{name(item): held for item, held in basket.items()} for basket in baskets], one)


def tid_of(position, seed):
    return f"t{position:03}" if seed % 4 > 1 else 5 * position - 3


@pytest.fixture(
    params=[(shape, seed) for shape in SHAPES for seed in range(12 if shape is dense else 3)],
    ids=lambda case: f"{case[0].__name__}-{case[1]}",
)
def case(request, shared):
    shape, seed = request.param
    context, rng = context_of(shape, seed), random.Random(seed)
    lines = [(tid, *line) for tid, basket in enumerate(context.baskets) for line in basket.items() or [(None, 0)]]
    lines += [(tid, item, degree // 2) for tid, item, degree in rng.sample(lines, len(lines) // 5)]
    rng.shuffle(lines)
    rows = [{"tid": tid_of(tid, seed), "item": item, "degree": degree / context.one} for tid, item, degree in lines]
    shared.register("t", pa.Table.from_pylist(rows))
    return context, seed


@pytest.fixture(scope="module")
def shared():
    with sqlmine.connect() as connection:
        yield connection


def as_sets(found):
    return {(frozenset(left), frozenset(right)): counts for (left, right), counts in found.items()}


@pytest.mark.parametrize("min_count", [0, 1.5])
def test_concept_lattice(shared, case, min_count):
    context, seed = case
    rows = shared.execute(f"FROM {call('concept_lattice', min_count=min_count, with_extent=True)}").fetchall()
    intents = unique([(row[0], frozenset(row[1])) for row in rows])
    expected = twin.generators(context, min_count)
    assert sorted(intents) == list(range(1, len(expected) + 1))
    assert set(intents.values()) == set(expected)
    for concept_id, items, count, support, parents, generators, extent in rows:
        intent = intents[concept_id]
        assert items == sorted(intent)
        assert (count, support) == (float(context.count(intent)), float(context.count(intent) / len(context.baskets)))
        assert parents == sorted(set(parents)) and all(parent < concept_id for parent in parents)
        assert {intents[parent] for parent in parents} == twin.parents(expected, intent)
        assert generators == sorted(map(sorted, expected[intent]), key=lambda items: (len(items), items))
        degrees = context.extent(intent).items()
        assert extent == [{"tid": tid_of(tid, seed), "degree": degree / context.one} for tid, degree in degrees]


@pytest.mark.parametrize(("min_count", "min_confidence", "reduced"), [(0, "0", True), (1.5, "0.5", False)])
def test_min_max_basis(shared, case, min_count, min_confidence, reduced):
    found = rules(shared, "min_max_basis", min_count=min_count, min_confidence=min_confidence, reduced=reduced)
    assert all(list(side) == sorted(side) for rule in found for side in rule)
    expected = twin.min_max_basis(case[0], min_count, Fraction(min_confidence), reduced)
    assert as_sets(found) == {rule: tuple(map(float, counts)) for rule, counts in expected.items()}


def test_implication_basis(shared, case):
    context, _ = case
    rows = shared.execute("FROM implication_basis('t')").fetchall()
    assert sorted(rows) == sorted(
        (sorted(premise), sorted(context.closure(premise) - premise), float(context.count(premise)))
        for premise in twin.pseudo_intents(context)
    )


def derive(basis, min_confidence):
    """Every rule, from the basis alone: exact rules give closures, and approximate ones lead from one to the next."""
    exact = [(left, right) for (left, right), counts in basis.items() if counts[0] == counts[1]]
    count_of = {left | right: counts[0] for (left, right), counts in basis.items()}
    steps = [(left, left | right, counts[0] / counts[1]) for (left, right), counts in basis.items()]

    @cache
    def closure(items):
        return items.union(*(right for left, right in exact if left <= items))

    @cache
    def confidences_from(start):
        reached = {start: 1}
        for left, end, confidence in steps:
            if closure(left) == start and end != start:
                reached |= {further: confidence * more for further, more in confidences_from(end).items()}
        return reached

    return {
        (left, items - left): (count_of[closure(items)], confidence)
        for items in {items for intent in count_of for items in twin.subsets(intent)}
        for left in twin.subsets(items)
        if left != items and (confidence := confidences_from(closure(left)).get(closure(items), -1)) >= min_confidence
    }


@pytest.mark.parametrize("case", [(dense, seed) for seed in range(12)], indirect=True, ids=lambda case: case[1])
@pytest.mark.parametrize(("min_confidence", "reduced"), [("0", True), ("0.6", True), ("0.6", False)])
def test_the_basis_loses_nothing(shared, case, min_confidence, reduced):
    context, least = case[0], Fraction(min_confidence)
    arguments = {"min_count": 1, "min_confidence": min_confidence}

    def exactly(found):
        return {rule: [Fraction(repr(count)) for count in counts] for rule, counts in as_sets(found).items()}

    derived = derive(exactly(rules(shared, "min_max_basis", reduced=reduced, **arguments)), least)
    assert derived == twin.all_rules(context, 1, least)
    mined = exactly(rules(shared, t_norm="min", max_consequent_length=None, **arguments))
    assert {rule: value for rule, value in derived.items() if rule[0]} == {
        rule: (counts[0], counts[0] / counts[1]) for rule, counts in mined.items()
    }
