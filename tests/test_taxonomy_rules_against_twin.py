"""association_rules with a taxonomy, against the rules of baskets that were extended by hand."""

import random
from fractions import Fraction
from itertools import combinations

import pyarrow as pa
import pytest

from tests.helpers import call, load, rules
from tests.twins import coherent, fuzzy_itemsets, itemsets

TREE = {"taxonomy": "tree", "levels": ["top", "middle"]}


def make_tree(con, generator, items):
    # 'A 1' sorts between 'A' and 'A > x', so the order of names is not the order of the tree.
    categories = {item: [generator.choice(["A", "A 1", "B"]), generator.choice(["x", "y", None])] for item in items[1:]}
    rows = [{"item": item, "top": top, "middle": middle} for item, (top, middle) in categories.items()]
    con.register("tree", pa.Table.from_pylist(rows))
    return categories


def extended(lines, categories):
    rolled = coherent.roll_up(lines, categories, 2, max)
    return [{coherent.name_of(node): degree for node, degree in nodes.items()} for nodes in rolled.values()]


def without_kin(counts):
    return {
        items: count
        for items, count in counts.items()
        if not any(other.startswith(one + " > ") for one, other in combinations(items, 2))
    }


def make_baskets(con, seed, items, length, baskets):
    generator = random.Random(seed)
    categories = make_tree(con, generator, range(items))
    chosen = [generator.sample(range(items), generator.randint(0, length)) for _ in range(baskets)]
    load(con, chosen)
    return [(tid, item, 1) for tid, basket in enumerate(chosen) for item in basket or [None]], categories


@pytest.mark.parametrize(("seed", "items", "baskets", "min_count"), [(0, 6, 20, 1), (1, 9, 200, 8), (2, 90, 400, 9)])
@pytest.mark.parametrize(
    "arguments",
    [
        {"max_length": 3},
        {"max_consequent_length": None, "min_confidence": 0.6},
        {"min_improvement": 0, "max_length": 4},
        {"antecedent_items": ["A", "A 1", "(unknown)"], "consequent_items": ["A", "(unknown) > (unknown) > 0"]},
    ],
)
def test_rules_of_every_level(con, seed, items, baskets, min_count, arguments):
    lines, categories = make_baskets(con, seed, items, 4, baskets)
    counts = without_kin(itemsets.frequent(extended(lines, categories), min_count))
    expected = itemsets.rules(counts, baskets, **arguments)
    assert rules(con, min_count=min_count, **TREE, **arguments) == expected != {}


def test_top_k_is_the_best_of_all(con):
    make_baskets(con, 3, 12, 5, 150)
    every, best = (rules(con, min_count=1, max_length=3, top_k=k, **TREE) for k in (None, 25))
    merits = [sorted(itemsets.merit("leverage", 150, *counts) for counts in found.values()) for found in (every, best)]
    assert merits[0][-25:] == merits[1]


def test_each_group_has_its_own_rules(con):
    make_baskets(con, 4, 60, 4, 90)
    con.execute("CREATE TABLE shops AS SELECT *, least(tid // 6, 2) AS shop FROM t")
    grouped = call("association_rules", "shops", min_count=2, group_col="shop", **TREE)
    for shop in range(3):
        con.execute(f"CREATE OR REPLACE VIEW one AS FROM shops WHERE shop = {shop}")
        alone = con.execute(f"FROM {call('association_rules', 'one', min_count=2, **TREE)} ORDER BY ALL").fetchall()
        assert (
            con.execute(f"SELECT * EXCLUDE (shop) FROM {grouped} WHERE shop = {shop} ORDER BY ALL").fetchall()
            == alone
            != []
        )


def test_a_category_has_its_highest_degree_and_attributes_still_part_items(con):
    lines, categories = make_baskets(con, 5, 7, 3, 40)
    con.execute(
        "CREATE TABLE graded AS SELECT *, (tid + item) % 5 / 4 AS degree, nullif(item < 3, false) AS attribute FROM t"
    )
    baskets = extended([(tid, item, Fraction((tid + (item or 0)) % 5, 4)) for tid, item, _ in lines], categories)
    attributes = {name: name.endswith(("> 0", "> 1", "> 2")) for basket in baskets for name in basket}
    expected = itemsets.rules(without_kin(fuzzy_itemsets.frequent(baskets, 1, "min", attributes)), 40)
    assert rules(con, src="graded", min_count=1, t_norm="min", **TREE) == expected != {}
