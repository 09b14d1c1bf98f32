from fractions import Fraction
from itertools import combinations


def frequent(baskets, min_count, attributes=None):
    """Level by level, with each itemset's transactions as a set."""
    attributes = attributes or {}
    holders = {}
    for tid, basket in enumerate(baskets):
        for item in basket:
            holders.setdefault(item, set()).add(tid)
    found, level = {}, {(): set(range(len(baskets)))}
    while level:
        level = {
            (*items, item): tids & holders[item]
            for items, tids in level.items()
            for item in holders
            if (not items or item > items[-1])
            and len(tids & holders[item]) >= min_count
            and (attributes.get(item) is None or attributes[item] not in [attributes.get(other) for other in items])
        }
        found |= {items: len(tids) for items, tids in level.items()}
    return found


def one_shorter(items):
    return combinations(items, len(items) - 1)


def closed(counts):
    absorbed = {part for items in counts for part in one_shorter(items) if counts.get(part) == counts[items]}
    return {items: count for items, count in counts.items() if items not in absorbed}


def maximal(counts):
    extended = {part for items in counts for part in one_shorter(items)}
    return {items: count for items, count in counts.items() if items not in extended}


def rules(
    counts,
    total,
    min_confidence=0.1,
    min_lift=0,
    min_improvement=None,
    max_length=None,
    max_consequent_length=1,
    antecedent_items=None,
    consequent_items=None,
):
    counts = {(): total, **counts}
    min_confidence, min_lift = Fraction(str(min_confidence)), Fraction(str(min_lift))

    def confidence(left, right):
        return Fraction(counts[tuple(sorted(left + right))]) / counts[left]

    def improves(left, right):
        best = max(confidence(part, right) for size in range(len(left)) for part in combinations(left, size))
        return confidence(left, right) - best > Fraction(str(min_improvement))

    found = {}
    for items in counts:
        for size in range(1, min(len(items) - 1, max_consequent_length or len(items)) + 1):
            for right in combinations(items, size):
                left = tuple(item for item in items if item not in right)
                if (
                    len(items) <= (max_length or len(items))
                    and (antecedent_items is None or set(left) <= set(antecedent_items))
                    and (consequent_items is None or set(right) <= set(consequent_items))
                    and confidence(left, right) >= min_confidence
                    and confidence(left, right) * total / counts[right] >= min_lift
                    and (min_improvement is None or improves(left, right))
                ):
                    found[left, right] = counts[items], counts[left], counts[right]
    return found


def merit(rank_by, total, count, antecedent_count, consequent_count):
    support, expected = Fraction(count) / total, Fraction(antecedent_count * consequent_count) / total**2
    confidence = Fraction(count) / antecedent_count
    return {"leverage": support - expected, "count": count, "lift": support / expected, "confidence": confidence}[
        rank_by
    ]
