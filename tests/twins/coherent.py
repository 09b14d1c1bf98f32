"""Roll-ups and coherent rules by their definitions: every antecedent is tried, and every table built row by row."""

from collections import defaultdict
from fractions import Fraction
from itertools import combinations

UNIT = 10**9


def path_of(item, categories, depth):
    return (*(name or "(unknown)" for name in categories.get(item, [None] * depth)), item)


def name_of(node):
    return " > ".join(map(str, node))


def roll_up(lines, categories, depth, join=sum):
    """{tid: {node: amount}} from (tid, item, amount) lines. A node is its path."""
    amounts = {tid: defaultdict(list) for tid, _, _ in lines}
    for tid, item, amount in lines:
        if item is not None and amount is not None:
            path = path_of(item, categories, depth)
            for level in range(1, len(path) + 1):
                amounts[tid][path[:level]].append(amount)
    return {tid: {node: join(values) for node, values in nodes.items()} for tid, nodes in amounts.items()}


def are_kin(one, other):
    return one[: len(other)] == other or other[: len(one)] == one


def membership(value, a, b, c, d):
    if b is not None and value < b:
        return Fraction(value - a) / Fraction(b - a) if value > a else 0
    if c is not None and value > c:
        return Fraction(d - value) / Fraction(d - c) if value < d else 0
    return 1


def columns_of(rolled, terms_of=None):
    """{(node, label): a degree for each transaction}. Without terms, an amount is the degree and the label is None."""
    columns = {}
    for node in {node for nodes in rolled.values() for node in nodes}:
        amounts = [nodes.get(node, 0) for nodes in rolled.values()]
        if terms_of is None:
            columns[node, None] = [round(amount * UNIT) for amount in amounts]
            continue
        for label, corners in terms_of(node).items():
            columns[node, label] = [
                round(membership(amount, *corners) * UNIT) if amount > 0 else 0 for amount in amounts
            ]
    return columns


def contingency(antecedent_columns, consequent_column):
    table = [0, 0, 0, 0]
    for *degrees, y in zip(*antecedent_columns, consequent_column, strict=True):
        x = min(degrees)
        for cell, degree in enumerate([min(x, y), min(x, UNIT - y), min(UNIT - x, y), min(UNIT - x, UNIT - y)]):
            table[cell] += degree
    return table


def sign_of(table, least):
    q1, q2, q3, q4 = table
    if q1 > q2 and q1 > q3 and q4 > q2 and q4 > q3 and q1 >= least:
        return "positive"
    if q2 > q1 and q2 > q4 and q3 > q1 and q3 > q4 and q2 >= least:
        return "negative"
    return None


def coherent_rules(columns, total, consequents=None, min_count=None, max_length=None, exhaustive=False, rivals=None):
    """{(antecedent, consequent): (sign, table)}. `rivals` tells whether two nodes share an attribute."""
    least = (min(5, Fraction(total, 100)) if min_count is None else min_count) * UNIT
    items, rules = sorted(columns, key=str), {}

    def may_meet(one, other):
        return not are_kin(one[0], other[0]) and not (rivals and rivals(one[0], other[0]))

    for consequent in (item for item in items if consequents is None or item[0] in consequents):
        for level in {len(node) for node, _ in items}:
            pool = [item for item in items if len(item[0]) == level and may_meet(item, consequent)]
            for size in range(1, max_length or len(pool) + 1):
                for antecedent in combinations(pool, size):
                    if not all(may_meet(*pair) for pair in combinations(antecedent, 2)):
                        continue
                    table = contingency([columns[item] for item in antecedent], columns[consequent])
                    sign = sign_of(table, least)
                    shorter = [rules.get((part, consequent), [None])[0] for part in combinations(antecedent, size - 1)]
                    if sign and (exhaustive or size == 1 or set(shorter) == {sign}):
                        rules[antecedent, consequent] = sign, table
    return rules


def is_rare_generalized(rule, rules, depth):
    antecedent, (target, _) = rule
    below = [
        node
        for (other, (other_target, _)), (sign, _) in rules.items()
        if other_target == target and sign == rules[rule][0]
        for node, _ in other
    ]
    level = len(antecedent[0][0])
    return level <= depth and not any(
        len(low) > level and low[:level] == node for low in below for node, _ in antecedent
    )
