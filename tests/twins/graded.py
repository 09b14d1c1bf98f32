"""Graded concepts by the definition: close every fuzzy set of items. A context is {tid: {item: Fraction}}."""

from fractions import Fraction
from itertools import product

IMPLICATIONS = {
    "goedel": lambda a, b: 1 if a <= b else b,
    "lukasiewicz": lambda a, b: min(1, 1 - a + b),
}


def even_chain(grades):
    return [Fraction(level, grades - 1) for level in range(grades)]


def rounded(context, grades):
    def nearest(degree):
        return min(even_chain(grades), key=lambda grade: (abs(grade - degree), -grade))

    return {tid: {item: nearest(degree) for item, degree in row.items()} for tid, row in context.items()}


def truth_degrees(context, logic):
    degrees = {0, 1} | {degree for row in context.values() for degree in row.values()}
    return degrees if logic == "goedel" else next(c for c in map(even_chain, range(2, 102)) if degrees <= set(c))


def concepts(context, logic, grades=None, min_count=0):
    """{intent: extent}, each a sorted tuple of (name, degree) pairs with degrees above 0."""
    context = rounded(context, grades) if grades else context
    chain = even_chain(grades) if grades else truth_degrees(context, logic)
    implies, items = IMPLICATIONS[logic], sorted({item for row in context.values() for item in row})
    rows = {tid: [context[tid].get(item, 0) for item in items] for tid in sorted(context)}
    extents = {
        tuple(min(map(implies, wanted, row, strict=True), default=1) for row in rows.values())
        for wanted in product(chain, repeat=len(items))
    }
    found = {}
    for extent in extents:
        if sum(extent) >= min_count:
            intent = [min(map(implies, extent, column, strict=True)) for column in zip(*rows.values(), strict=True)]
            found[_held(items, intent)] = _held(rows, extent)
    return found


def _held(names, degrees):
    return tuple((name, degree) for name, degree in zip(names, degrees, strict=True) if degree)


def parents(intents):
    """{intent: the intents directly above it}."""

    def is_above(general, special):
        return general != special and all(degree <= dict(special).get(item, 0) for item, degree in general)

    above = {intent: {other for other in intents if is_above(other, intent)} for intent in intents}
    return {intent: others.difference(*(above[other] for other in others)) for intent, others in above.items()}
