"""Fuzzy counts by their definition, in exact fractions. A basket maps items to degrees."""

from collections import defaultdict
from fractions import Fraction
from itertools import combinations
from math import prod


def frequent(baskets, min_count, t_norm, attributes=None):
    counts, join = defaultdict(Fraction), {"min": min, "product": prod}[t_norm]
    for basket in baskets:
        for length in range(1, len(basket) + 1):
            for items in combinations(sorted(basket), length):
                named = [attributes[item] for item in items if attributes and attributes[item]]
                if len(named) == len(set(named)):
                    counts[items] += join(basket[item] for item in items)
    return {items: count for items, count in counts.items() if count >= min_count and count > 0}
