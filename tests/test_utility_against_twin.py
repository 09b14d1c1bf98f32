import random

import pyarrow as pa
import pytest

from tests.helpers import call, unique
from tests.twins import utility as twin

ALGORITHMS = ("auto", "tree", "list")


def random_lines(generator, is_fuzzy):
    """Refunds, items that always lose or never earn, repeated lines and cents. Some data has over 64 items."""
    items, baskets, longest = generator.choice([(7, 25, 7), (10, 12, 9), (9, 150, 5), (100, 160, 5), (400, 200, 4)])
    prices = [generator.choice([0, -1.25, 0.1, 0.1, 1, 2.55, 2.55, 19.99]) for _ in range(items)]
    refunds, lines = generator.choice([0, 0.1, 0.3]), []
    staples = generator.sample(range(items), generator.choice([0, 0, 2]))
    for tid in range(baskets):
        basket = [int(generator.random() ** 1.5 * items) for _ in range(generator.randint(0, longest))] + staples
        for item in basket:
            quantity = generator.randint(0, 4) * (-1 if generator.random() < refunds else 1)
            degree = generator.choice([0, 0.25, 0.5, 0.7, 1, 1]) if is_fuzzy else 1
            lines.append((tid, item, round(quantity * prices[item], 2), degree))
        lines += [] if basket else [(tid, None, None, 1)]
    generator.shuffle(lines)
    return lines


def random_case(con, seed):
    """Stores a table as `t`. Returns its baskets, its attributes, and conditions to mine it under."""
    generator = random.Random(seed)
    lines = random_lines(generator, is_fuzzy=seed % 3 == 0)
    tids, items, utilities, degrees = map(list, zip(*lines, strict=True))
    columns = {"tid": tids, "item": items, "utility": utilities} | ({"degree": degrees} if seed % 3 == 0 else {})
    attributes = {item: str(item // 3) for item in items if item and item % 5} if seed % 4 == 1 else None
    if attributes:
        columns["attribute"] = [attributes.get(item) for item in items]
    con.register("t", pa.table(columns))
    choices = {"min_transactions": [2, 3], "min_length": [2, 3], "max_length": [3, 4]}
    conditions = {name: generator.choice(values) for name, values in choices.items() if generator.random() < 0.35}
    if "min_length" not in conditions and seed % 7 == 0:
        conditions["max_length"] = 2
    return twin.tidy(lines), attributes, conditions


def our_itemsets(con, **arguments):
    rows = con.execute(f"FROM {call('utility_itemsets', **arguments)}").fetchall()
    return unique([(tuple(items), (utility, transactions)) for items, utility, _, transactions in rows])


def our_rules(con, **arguments):
    columns = "antecedent, consequent, utility, count, antecedent_count, consequent_count"
    rows = con.execute(f"SELECT {columns} FROM {call('utility_rules', **arguments)}").fetchall()
    return unique([((tuple(left), tuple(right)), rounded(figures)) for left, right, *figures in rows])


def rounded(figures):
    return tuple(round(float(figure) + 1e-13, 9) for figure in figures)


def check_against(expected, mine, length, seed):
    """At a threshold that some row meets exactly, and for top_k, every algorithm gives the twin's rows."""
    ranks = sorted((-figures[0], length(key)) for key, figures in expected.items())
    least = -ranks[len(ranks) // (2 + seed % 5)][0] if ranks else 1
    top_k, best = 1 + seed * 7 % 60, []
    for algorithm in ALGORITHMS:
        assert mine(min_utility=least, algorithm=algorithm) == {
            key: figures for key, figures in expected.items() if figures[0] >= least
        }
        best.append(mine(top_k=top_k, algorithm=algorithm))
    assert best[0] == best[1] == best[2]
    assert best[0].items() <= expected.items()
    assert sorted((-figures[0], length(key)) for key, figures in best[0].items()) == ranks[:top_k]


@pytest.mark.parametrize("first_seed", range(0, 48, 12))
def test_itemsets(con, first_seed):
    for seed in range(first_seed, first_seed + 12):
        baskets, attributes, conditions = random_case(con, seed)
        found = twin.itemsets(baskets, attributes, **conditions)
        expected = {items: (float(utility), transactions) for items, (utility, transactions) in found.items()}
        check_against(expected, lambda known=conditions, **more: our_itemsets(con, **known, **more), len, seed)


@pytest.mark.parametrize("first_seed", range(100, 124, 12))
def test_rules(con, first_seed):
    for seed in range(first_seed, first_seed + 12):
        baskets, attributes, conditions = random_case(con, seed)
        conditions["min_confidence"] = [0, 0.25, 0.5, 0.6, 1][seed % 5]
        if seed % 2:
            conditions["consequent_items"] = [0, 2, 5]
        found = twin.rules(baskets, attributes=attributes, **conditions)
        expected = {rule: rounded(figures) for rule, figures in found.items()}
        check_against(
            expected, lambda known=conditions, **more: our_rules(con, **known, **more), lambda rule: len(rule[0]), seed
        )


@pytest.mark.parametrize("seed", range(200, 204))
def test_shares(con, seed):
    baskets, attributes, conditions = random_case(con, seed)
    expected = twin.itemsets(baskets, attributes, min_share=0.01, **conditions)
    rows = con.execute(f"SELECT items, share FROM {call('utility_itemsets', min_share=0.01, **conditions)}").fetchall()
    shares = {items: float(utility / twin.all_gains(baskets)) for items, (utility, _) in expected.items()}
    assert {tuple(items): share for items, share in rows} == pytest.approx(shares)


@pytest.mark.parametrize("seed", range(3))
def test_long_dense_rows_that_repeat(con, seed):
    """Over 64 items stay live below the root, and equal rows merge."""
    generator = random.Random(seed)
    kinds = [[item for item in range(90) if generator.random() < 0.85] for _ in range(3)]
    lines = [(tid, item, generator.randint(-3, 9), 1) for tid in range(5) for item in kinds[tid % 3]]
    con.register("t", pa.table(list(zip(*lines, strict=True))[:3], ["tid", "item", "utility"]))
    expected = twin.itemsets(twin.tidy(lines), max_length=2 + seed % 2)
    expected = {items: (float(utility), transactions) for items, (utility, transactions) in expected.items()}
    check_against(expected, lambda **more: our_itemsets(con, max_length=2 + seed % 2, **more), len, seed + 3)
