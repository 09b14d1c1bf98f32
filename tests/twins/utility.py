"""High-utility itemsets and their rules, by trying every subset of every transaction."""

from collections import defaultdict
from fractions import Fraction
from itertools import combinations
from math import prod


def tidy(lines):
    """From (tid, item, utility, degree) lines to a list of {item: (utility, degree)}."""
    baskets = defaultdict(dict)
    for tid, item, utility, degree in lines:
        basket = baskets[tid]
        if item is not None and degree > 0:
            earned, highest = basket.get(item, (0, 0))
            basket[item] = earned + Fraction(str(utility)), max(highest, Fraction(str(degree)))
    return list(baskets.values())


def all_gains(baskets):
    return sum(max(utility, 0) for basket in baskets for utility, _ in basket.values())


def itemsets(baskets, attributes=None, min_utility=0, min_share=0, min_transactions=0, min_length=1, max_length=99):
    """{items: (utility, transactions)}, of positive utility."""
    matter = {item for basket in baskets for item, (utility, _) in basket.items() if utility}
    earnings = defaultdict(list)
    for basket in baskets:
        for length in range(min_length, min(max_length, len(basket)) + 1):
            for items in combinations(sorted(matter & set(basket)), length):
                earnings[items].append(sum(basket[item][0] for item in items))

    def has_rivals(items):
        named = [attributes[item] for item in items if item in (attributes or {})]
        return len(set(named)) < len(named)

    least = max(Fraction(str(min_utility)), Fraction(str(min_share)) * all_gains(baskets))
    return {
        items: (sum(earned), len(earned))
        for items, earned in earnings.items()
        if 0 < sum(earned) >= least and len(earned) >= min_transactions and not has_rivals(items)
    }


def rules(baskets, min_confidence=0.5, consequent_items=None, **conditions):
    """{(antecedent, consequent): (utility, count, antecedent_count, consequent_count)}."""

    def count(items):
        return sum(prod(basket[item][1] for item in items) for basket in baskets if set(items) <= set(basket))

    found = {}
    for items, (utility, _) in itemsets(baskets, **conditions).items():
        for item in items:
            rest = tuple(other for other in items if other != item)
            is_allowed = rest and (consequent_items is None or item in consequent_items)
            if is_allowed and count(items) >= Fraction(str(min_confidence)) * count(rest):
                found[rest, (item,)] = utility, count(items), count(rest), count([item])
    return found
