"""Concepts and bases by their definitions. A basket maps items to degrees, as whole numbers or fractions."""

from fractions import Fraction
from functools import cache
from itertools import combinations


class Context:
    def __init__(self, baskets, one=1):
        self.baskets, self.one = baskets, one
        self.items = frozenset(item for basket in baskets for item in basket)
        self.extent, self.closure = cache(self._extent), cache(self._closure)

    def _extent(self, items):
        """The degree of each basket that has one above 0, by its position."""
        degrees = (min((basket.get(item, 0) for item in items), default=self.one) for basket in self.baskets)
        return {tid: degree for tid, degree in enumerate(degrees) if degree}

    def _closure(self, items):
        extent = self.extent(items).items()
        return frozenset(m for m in self.items if all(self.baskets[tid].get(m, 0) >= degree for tid, degree in extent))

    def count(self, items):
        return Fraction(sum(self.extent(frozenset(items)).values()), self.one)


def generators(context, min_count):
    """Each intent's minimal generators: the sets whose count any item's removal would raise."""
    found, level = {}, {frozenset()}
    while level:
        level = {
            items
            for items in level
            if context.count(items) >= min_count
            and all(context.count(items - {item}) > context.count(items) for item in items)
        }
        for items in level:
            found.setdefault(context.closure(items), set()).add(items)
        level = {items | {item} for items in level for item in context.items - context.closure(items)}
    return found


def parents(intents, intent):
    above = [other for other in intents if other < intent]
    return {other for other in above if not any(other < between for between in above)}


def min_max_basis(context, min_count, min_confidence, reduced):
    """{(antecedent, consequent): (count, antecedent_count, consequent_count)}"""
    lattice, rules = generators(context, min_count), {}
    for intent in filter(context.count, lattice):
        above = parents(lattice, intent) if reduced else {other for other in lattice if other < intent}
        for generator in (generator for other in {intent, *above} for generator in lattice[other]):
            counts = context.count(intent), context.count(generator), context.count(intent - generator)
            if generator != intent and counts[0] >= min_confidence * counts[1]:
                rules[generator, intent - generator] = counts
    return rules


def pseudo_intents(context):
    """The sets that are not closed, but hold the closure of every smaller such set that they hold. Smallest first."""
    found, waiting = set(), {0: {frozenset()}}
    for size in range(len(context.items) + 1):
        for items in waiting.get(size, ()):
            forced = items.union(*(context.closure(premise) for premise in found if premise < items))
            if forced != items:
                larger = [forced]
            elif context.closure(items) != items:
                found.add(items)
                larger = [context.closure(items)]
            else:
                larger = [items | {item} for item in context.items - items]
            for other in larger:
                waiting.setdefault(len(other), set()).add(other)
    return found


def all_rules(context, min_count, min_confidence):
    """Every rule, with its count and confidence. The antecedent may be empty."""
    rules = {}
    for items in filter(None, subsets(context.items)):
        if (count := context.count(items)) >= min_count and count > 0:
            for left in subsets(items):
                if left != items and count >= min_confidence * context.count(left):
                    rules[left, items - left] = count, count / context.count(left)
    return rules


def subsets(items):
    return [frozenset(chosen) for size in range(len(items) + 1) for chosen in combinations(items, size)]
