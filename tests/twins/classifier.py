"""Row-by-row prediction for both methods, and two-stage training by brute force. Rows are dicts, and so are rules."""

import math
from collections import Counter, defaultdict
from fractions import Fraction
from itertools import combinations, product


def membership(x, a, b, c, d):
    if b is not None and x < b:
        return (x - a) / (b - a) if x > a else 0
    if c is not None and x > c:
        return (d - x) / (d - c) if x < d else 0
    return 1


def text(value):
    return str(value).lower() if isinstance(value, bool) else str(value).removesuffix(".0")


def degree(rule, row):
    result = 1
    for condition in rule["conditions"]:
        value = row[condition["attribute"]]
        if value is None or value != value:
            return 0
        if condition["categories"] is not None:
            result *= text(value) in condition["categories"]
        else:
            result *= membership(value, *(condition[corner] for corner in "abcd"))
    return result


def precedence(rule):
    has_crisp = any(condition["categories"] for condition in rule["conditions"])
    return ["boosted", "pure", "crisp", "fuzzy"].index(rule["stage"]), rule["stage"] == "fuzzy" and not has_crisp


def predict(model, row):
    """The class, every class's probability, and the (rule_id, precedence, strength) of the fired rules, best first."""
    priors = {rule["class"]: rule["confidence"] for rule in model if rule["stage"] == "default"}
    fired = [
        (rule, held * rule["weight"]) for rule in model if rule["stage"] != "default" and (held := degree(rule, row))
    ]
    fired.sort(key=lambda pair: (precedence(pair[0]), -pair[1], pair[0]["rule_id"]))
    ranking = [(rule["rule_id"], precedence(rule), strength) for rule, strength in fired]
    if fired and fired[0][0]["stage"] != "boosted":
        return fired[0][0]["class"], dict(zip(priors, fired[0][0]["shares"], strict=True)), ranking
    odds = dict(priors)
    for rule, strength in fired:
        odds[rule["class"]] *= math.exp(strength)
    return max(odds, key=odds.get), {class_: share / sum(odds.values()) for class_, share in odds.items()}, ranking


def maximal_itemsets(baskets, least):
    counts = Counter(
        frozenset(items) for basket in baskets for n in range(len(basket)) for items in combinations(basket, n + 1)
    )
    frequent = [items for items, count in counts.items() if count >= least]
    return [items for items in frequent if not any(items < other for other in frequent)]


def even_terms(values, labels):
    low, high = min(values), max(values)
    peaks = [None, *(low + (high - low) * i / (len(labels) - 1) for i in range(len(labels) - 1)), high, None]
    return {
        label: (before, None if before is None else peak, None if after is None else peak, after)
        for label, before, peak, after in zip(labels, peaks, peaks[1:], peaks[2:], strict=False)
    }


def train_two_stage(rows, crisp, numeric, labels, min_support, min_confidence):
    """{(stage, conditions): (weight, support, each class's share)}; a condition is (attribute, value or label)."""
    rows = [row for row in rows if row["class"] is not None]
    total, classes, rules = len(rows), sorted({row["class"] for row in rows}), {}
    least = max(1, Fraction(str(min_support)) * total)

    def basket(row):
        return frozenset((name, text(row[name])) for name in crisp if row[name] is not None)

    def tally(items, among):
        return Counter(row["class"] for row in among if items <= basket(row))

    def add(stage, conditions, amounts, amount):
        whole = sum(amounts.values())
        others = (whole - amount) / (len(classes) - 1) if stage == "fuzzy" else 0
        rules[stage, conditions] = (amount - others) / whole, amount / total, [amounts[c] / whole for c in classes]

    def uncovered(among):
        return [row for row in among if not any(conditions <= basket(row) for _, conditions in rules)]

    for item in {item for row in rows for item in basket(row)}:
        counts = tally({item}, rows)
        if len(counts) == 1 and counts.total() >= least:
            add("pure", frozenset([item]), counts, counts.total())
    mixed = uncovered(rows)

    finders = defaultdict(list)
    for class_ in classes:
        for items in maximal_itemsets([basket(row) for row in mixed if row["class"] == class_], least):
            finders[items].append(class_)
    for items, (class_, *others) in finders.items():
        counts = tally(items, mixed)
        if not others and Fraction(counts[class_], counts.total()) >= Fraction(str(min_confidence)):
            add("crisp", items, counts, counts[class_])

    known = {name: {row[name] for row in rows} - {None} for name in numeric}
    terms = {name: even_terms(values, labels) for name, values in known.items() if len(values) > 1}
    betas = defaultdict(Counter)
    for row in uncovered(mixed):
        entries = [items for items, found_by in finders.items() if len(found_by) > 1 and items <= basket(row)]
        for entry, cell in product(entries or [frozenset()], product(labels, repeat=len(terms))):
            pairs = list(zip(terms, cell, strict=True))
            held = math.prod(0 if row[n] is None else membership(row[n], *terms[n][label]) for n, label in pairs)
            if held and (entry or pairs):
                betas[entry | frozenset(pairs)][row["class"]] += held
    for conditions, beta in betas.items():
        add("fuzzy", conditions, beta, max(beta.values()))
    return rules
