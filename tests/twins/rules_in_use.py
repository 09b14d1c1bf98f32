"""Rules applied basket by basket. A basket maps items to degrees."""

from math import prod


def counts(baskets, antecedent, consequent, is_negative, t_norm):
    join = {"min": lambda degrees: min(degrees, default=1), "product": prod}[t_norm]
    left = [join([basket.get(item, 0) for item in antecedent]) for basket in baskets]
    right = [join([basket.get(item, 0) for item in consequent]) for basket in baskets]
    right = [1 - degree for degree in right] if is_negative else right
    return sum(join(pair) for pair in zip(left, right, strict=True)), sum(left), sum(right)


def recommendations(basket, rules, per_tid):
    """Rules are (antecedent, consequent, confidence, lift)."""
    held, best = {item for item, degree in basket.items() if degree}, {}
    for antecedent, consequent, confidence, lift in sorted(rules, key=lambda rule: (-rule[2], -rule[3])):
        for item in set(consequent) - held if set(antecedent) <= held else ():
            best.setdefault(item, (confidence, lift, antecedent))
    return [(item, *why) for item, why in best.items()][:per_tid]
