"""coherent_rules and rollup_items on seeded data, against their definitions."""

import random
from fractions import Fraction

import pyarrow as pa
import pytest

from tests.helpers import call, unique
from tests.twins import coherent as twin

LEVELS = ["top", "middle"]
EVERYWHERE = {"few": (None, None, 1, 8), "many": (1, 4, None, None)}
OWN = {"some": (0, 1.125, 3, 6)}


def make_shop(con, seed, items=7, filler=0):
    """Items follow or shun a few hidden causes. `filler` is how many rare products swell some transactions."""
    generator = random.Random(seed)
    names = [f"p{number}" for number in range(items)]
    # One item is not listed, and the middle names recur under both tops.
    categories = {name: [generator.choice("AB"), generator.choice(["x", "y", None])] for name in names[1:]}
    habits = {
        name: (generator.random() < seed % 3 / 4, generator.random() < 0.6, generator.choice([0.5, 0.9, 0.97]))
        for name in names
    }
    lines, shares = [], [generator.uniform(0.25, 0.6) for _ in range(2)]
    sizes = [1] * 12 + [2] if seed % 10 > 3 else [1, 1, 1, 2, 5]
    for tid in range(generator.choice([25, 60, 140])):
        causes, size = [generator.random() < share for share in shares], generator.choice(sizes)
        lines += [(tid, None, None)] * (filler if generator.random() < 0.5 else 1)
        for name, (cause, follows, chance) in habits.items():
            if generator.random() < (chance if causes[cause] == follows else 0.03):
                lines += [(tid, name, generator.choice([size] * 12 + [-1, 3, None]))] * generator.choice([1] * 9 + [2])
    con.register("t", pa.table(dict(zip(["tid", "item", "quantity"], zip(*lines, strict=True), strict=True))))
    con.register(
        "tree", pa.Table.from_pylist([{"middle": b, "item": name, "top": a} for name, (a, b) in categories.items()])
    )
    return lines, categories


def label_of(item):
    node, label = item
    return twin.name_of(node) + (f"={label}" if label else "")


def compare(con, columns, total, depth, rivals=None, consequents=None, settings=None, **arguments):
    rules = twin.coherent_rules(columns, total, consequents, rivals=rivals, **settings)
    expected = {}
    for (antecedent, consequent), (sign, table) in rules.items():
        x, y = sum(map(min, zip(*(columns[item] for item in antecedent), strict=True))), sum(columns[consequent])
        count, right = (table[0], y) if sign == "positive" else (table[1], total * twin.UNIT - y)
        counts = [value / twin.UNIT for value in (*table, count, x, right)]
        measures = pytest.approx(
            [*counts, count / twin.UNIT / total, count / x, count * twin.UNIT * total / x / right, total]
        )
        is_rare = twin.is_rare_generalized((antecedent, consequent), rules, depth)
        expected[tuple(sorted(map(label_of, antecedent))), label_of(consequent)] = (
            sign,
            len(antecedent[0][0]),
            is_rare,
            measures,
        )
    if depth:
        arguments |= {"taxonomy": "tree", "levels": LEVELS}
    if consequents:
        arguments["consequent_items"] = [twin.name_of(node) for node in consequents]
    rows = con.execute(
        "SELECT antecedent, consequent[1], sign, level, rare_generalized, "
        "[q1, q2, q3, q4, count, antecedent_count, consequent_count, support, confidence, lift, total] "
        f"FROM {call('coherent_rules', **settings, **arguments)}"
    ).fetchall()
    assert unique([((tuple(left), right), tuple(rest)) for left, right, *rest in rows]) == expected
    return rules


def settings_of(seed, longest):
    generator = random.Random(seed)
    return {
        "min_count": generator.choice([None, 0, 2.5, 6]),
        "max_length": generator.choice([3, longest, longest]),
        "exhaustive": seed % 2 == 1,
    }


def some_nodes(columns, seed):
    return random.Random(seed).sample(sorted({node for node, _ in columns}), 2) if seed % 3 == 0 else None


def test_bare_nodes(con):
    kinds = set()
    for seed in range(20):
        depth = 0 if seed % 5 == 0 else 2
        lines, categories = make_shop(con, seed, filler=45 if seed % 4 < 2 else 1)
        rolled = twin.roll_up([(tid, item, 1) for tid, item, _ in lines], categories if depth else {}, depth, max)
        columns = twin.columns_of(rolled)
        settings, consequents = settings_of(seed, None), some_nodes(columns, seed)
        rules = compare(con, columns, len(rolled), depth, None, consequents, settings, quantity_col=None)
        kinds |= {
            (sign, len(rule[0]), twin.is_rare_generalized(rule, rules, depth)) for rule, (sign, _) in rules.items()
        }
    assert kinds >= {(sign, *rest) for sign in ("positive", "negative") for rest in [(1, False), (3, False)]}
    assert {("positive", 1, True), ("negative", 1, True)} <= kinds


def test_quantities_by_given_terms(con):
    kinds = set()
    for seed in range(25, 40):
        lines, categories = make_shop(con, seed, items=6, filler=45 if seed % 4 < 2 else 1)
        rolled = twin.roll_up(lines, categories, 2)
        own = twin.path_of("p1", categories, 2)
        rows = [
            (name, label, *corners)
            for name, terms in (("*", EVERYWHERE), ("p1", OWN))
            for label, corners in terms.items()
        ]
        con.register(
            "shapes",
            pa.Table.from_pylist([dict(zip(["attribute", "label", *"abcd"], row, strict=True)) for row in rows]),
        )
        columns = twin.columns_of(rolled, lambda node, own=own: OWN if node == own else EVERYWHERE)
        rules = compare(
            con, columns, len(rolled), 2, None, some_nodes(columns, seed), settings_of(seed, 4), terms="shapes"
        )
        kinds |= {(sign, len(antecedent)) for (antecedent, _), (sign, _) in rules.items()}
    assert kinds >= {(sign, size) for sign in ("positive", "negative") for size in (1, 2)}


@pytest.mark.parametrize("seed", range(44, 48))
def test_degrees_and_attributes(con, seed):
    lines, categories = make_shop(con, seed, items=6)
    con.execute(
        "CREATE TABLE graded AS SELECT tid, item, (19 - quantity) / 20 AS degree, "
        "CASE WHEN item IN ('p1', 'p2', 'p3') THEN 'kind' END AS attribute FROM t"
    )
    graded = [(tid, item, amount and Fraction(19 - amount, 20)) for tid, item, amount in lines]
    rolled = twin.roll_up(graded, categories, 2, max)

    def rivals(one, other):
        return {one[-1], other[-1]} <= {"p1", "p2", "p3"}

    assert compare(con, twin.columns_of(rolled), len(rolled), 2, rivals, None, settings_of(seed, 4), src="graded")


@pytest.mark.parametrize("seed", range(3))
def test_roll_up(con, seed):
    lines, categories = make_shop(con, seed)
    rolled = twin.roll_up(lines, categories, 2)
    rows = con.execute(f"FROM {call('rollup_items', taxonomy='tree', levels=LEVELS)}").fetchall()
    assert {tid for tid, *_ in rows} == rolled.keys()
    assert unique([((tid, item, level), amount) for tid, item, level, amount in rows if amount is not None]) == {
        (tid, twin.name_of(node), len(node)): amount for tid, nodes in rolled.items() for node, amount in nodes.items()
    }
