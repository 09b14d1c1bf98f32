"""Which rules are wanted, and how they rank. Every comparison with a threshold is exact."""

from sqlmine.udfs.core.hashing import hash_list
from sqlmine.udfs.core.rows import may_reach_bar, put_keys, put_number, rank_row, reaches_bar, start_row
from sqlmine.udfs.core.workspace import Rank, Workspace
from sqlmine.udfs.native.compiler import inlined, kernel
from sqlmine.udfs.native.intrinsics import sign_of_products
from sqlmine.udfs.native.spans import Bytes, Int64s
from sqlmine.udfs.native.structs import Struct

RANKINGS = ("leverage", "count", "lift", "confidence")
BY_LEVERAGE, BY_COUNT, BY_LIFT, BY_CONFIDENCE = range(4)


class Ratio(Struct):
    numerator: int
    denominator: int


class Conditions(Struct):
    total: int
    min_confidence: Ratio
    min_lift: Ratio
    min_improvement: Ratio
    max_consequent_length: int
    rank_by: int
    keys: Int64s

    # For each item.
    counts: Int64s
    may_precede: Bytes
    may_follow: Bytes

    # A draft still awaits the test of improvement. It also keeps the rules that may fail others in that test:
    # those that would be wanted with their confidence raised by min_improvement.
    is_draft: bool


@inlined
def is_confident(conditions: Conditions, count: int, antecedent_count: int) -> bool:
    least = conditions.min_confidence
    return sign_of_products(((count, least.denominator), (-antecedent_count, least.numerator))) >= 0


@inlined
def _has_lift(conditions: Conditions, count: int, antecedent_count: int, consequent_count: int) -> bool:
    least = conditions.min_lift
    terms = (count, conditions.total, least.denominator), (-antecedent_count, consequent_count, least.numerator)
    return least.numerator == 0 or sign_of_products(terms) >= 0


@inlined
def improves_on(conditions: Conditions, count: int, antecedent_count: int, base: int, base_antecedent: int) -> bool:
    """Whether count / antecedent_count is more than min_improvement above base / base_antecedent."""
    least = conditions.min_improvement
    terms = (
        (count, base_antecedent, least.denominator),
        (-base, antecedent_count, least.denominator),
        (-antecedent_count, base_antecedent, least.numerator),
    )
    return sign_of_products(terms) > 0


@inlined
def score(conditions: Conditions, count: int, antecedent_count: int, consequent_count: int) -> float:
    """Leverage is scaled by total squared, which keeps it a whole number."""
    observed, expected = float(count) * conditions.total, float(antecedent_count) * consequent_count
    if conditions.rank_by == BY_LEVERAGE:
        return observed - expected
    if conditions.rank_by == BY_LIFT:
        return observed / expected
    return float(count) if conditions.rank_by == BY_COUNT else count / antecedent_count


@inlined
def may_lead_to_rule(work: Workspace, conditions: Conditions, count: int, consequent_count: int, length: int) -> bool:
    """Whether a rule of at most this count, and at least this length, could be wanted were it always right."""
    best = score(conditions, count, count, consequent_count)
    return may_reach_bar(work, best, length) and _has_lift(conditions, count, count, consequent_count)


@inlined
def hopeful_count(conditions: Conditions, count: int, antecedent_count: int) -> int:
    """The count by which a rule is judged: in a draft, one that raises its confidence by min_improvement or more."""
    least = conditions.min_improvement
    if not conditions.is_draft or least.numerator == 0:
        return count
    return min(antecedent_count, count + 2 + int(antecedent_count * (least.numerator / least.denominator) * 1.000001))


@kernel
def offer_rule(
    work: Workspace,
    conditions: Conditions,
    antecedent: Int64s,
    consequent: Int64s,
    count: int,
    antecedent_count: int,
    consequent_count: int,
) -> None:
    """Writes the rule if it is wanted."""
    hopeful, length = hopeful_count(conditions, count, antecedent_count), len(antecedent) + len(consequent)
    merit = score(conditions, hopeful, antecedent_count, consequent_count)
    if not (
        may_reach_bar(work, merit, length)
        and is_confident(conditions, hopeful, antecedent_count)
        and _has_lift(conditions, hopeful, antecedent_count, consequent_count)
    ):
        return
    if (
        conditions.is_draft
        and sign_of_products(((count, conditions.total), (-antecedent_count, consequent_count))) <= 0
    ):
        return  # The empty antecedent does as well, against this rule and against any that this one would fail.
    is_proven = not conditions.is_draft or (len(antecedent) == 1 and conditions.min_improvement.numerator == 0)
    tie = hash_list(consequent, hash_list(antecedent, 0)) if work.is_ranked else 0
    rank = Rank(merit, length, tie, int(is_proven))
    if reaches_bar(work, rank):
        start_row(work, length + 2, 3)
        put_keys(work, antecedent, conditions.keys)
        put_keys(work, consequent, conditions.keys)
        put_number(work, count)
        put_number(work, antecedent_count)
        put_number(work, consequent_count)
        if work.is_ranked:
            rank_row(work, rank)
