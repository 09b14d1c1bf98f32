"""Splits an itemset into rules of one consequent, as soon as it is found, so that top_k can count rules."""

from sqlmine.udfs.core.hashing import hash_list, scramble
from sqlmine.udfs.core.rows import put_keys, put_number, rank_row, reaches_bar, start_row
from sqlmine.udfs.core.workspace import Rank, Workspace, new_floats, new_int64s, spend
from sqlmine.udfs.native.compiler import inlined, kernel
from sqlmine.udfs.native.intrinsics import count_bits, lowest_bit, sign_of_products
from sqlmine.udfs.native.spans import Bytes, Floats, Int64s
from sqlmine.udfs.native.structs import Struct
from sqlmine.udfs.utility.holders import END, Holders, seek


class Rules(Struct):
    holders: Holders
    degree_scale: int
    count_scale: int
    confidence_numerator: int
    confidence_denominator: int
    is_targeted: bool  # Whether only some items may follow.

    # For each item.
    may_follow: Bytes
    counts: Int64s
    keys: Int64s


@inlined
def _two_rarest(holders: Holders, items: Int64s) -> tuple[int, int]:
    rarest = second = -1
    fewest = second_fewest = END
    for i in range(len(items)):
        entries = holders.ends[items[i]] - holders.starts[items[i]]
        if entries < fewest:
            rarest, second, fewest, second_fewest = i, rarest, entries, fewest
        elif entries < second_fewest:
            second, second_fewest = i, entries
    return rarest, second


@kernel
def _add_products(rules: Rules, entries: Int64s, words: Int64s, rows: int, factors: Floats, sums: Floats) -> None:
    """Adds what these rows of a block count, each of which lacks at most one item. `sums` is as in `_count`."""
    holders, unit = rules.holders, 1 / rules.degree_scale
    while rows:
        bit, product, lacking = 1 << lowest_bit(rows), 1.0, len(words)
        rows ^= bit
        for i in range(len(words)):
            if words[i] & bit:
                factors[i] = holders.degrees[holders.degree_starts[entries[i]] + count_bits(words[i] & bit - 1)] * unit
                product *= factors[i]
            else:
                lacking = i
        sums[lacking] += product
        for i in range(len(words) if lacking == len(words) else 0):
            sums[i] += product / factors[i]


@kernel
def _count(work: Workspace, rules: Rules, items: Int64s, most_misses: float) -> Floats:
    """The count of the itemset without each of its items in turn, and last that of the whole.

    Empty as soon as every rule has more than `most_misses` transactions against it.
    """
    holders, length = rules.holders, len(items)
    entries, words = new_int64s(work, length), new_int64s(work, length)
    factors, sums = new_floats(work, length), new_floats(work, length + 1)
    for i in range(length):
        entries[i], sums[i] = holders.starts[items[i]], 0.0
    sums[length], block, hopeful = 0.0, -1, 0
    # A row that lacks at most one item has one of any two.
    rarest, second = _two_rarest(holders, items)
    while True:
        entries[rarest] = seek(holders, items[rarest], entries[rarest], block + 1)
        entries[second] = seek(holders, items[second], entries[second], block + 1)
        block = min(holders.blocks[entries[rarest]], holders.blocks[entries[second]])
        if block == END:
            return sums
        whole = nearly = -1
        for i in range(length):
            entry = entries[i] = seek(holders, items[i], entries[i], block)
            word = words[i] = holders.words[entry] if holders.blocks[entry] == block else 0
            whole, nearly = whole & word, nearly & word | whole
        if rules.degree_scale > 1:
            _add_products(rules, entries, words, nearly, factors, sums)
        elif nearly:
            for i in range(length):
                sums[i] += count_bits(whole | nearly & ~words[i])
            sums[length] += count_bits(whole)
        spend(work, 8 * length)
        while hopeful < length and (not rules.may_follow[items[hopeful]] or sums[hopeful] - sums[length] > most_misses):
            hopeful += 1
        if hopeful == length:
            return sums[:0]


@kernel
def offer_rules(work: Workspace, rules: Rules, items: Int64s, utility: int, transactions: int) -> None:
    mark, odds_against = work.scratch_used, rules.confidence_denominator / rules.confidence_numerator - 1
    most_misses = transactions * (odds_against * 1.000001 + 1e-6)  # With room for rounding.
    sums, antecedent = _count(work, rules, items, most_misses), new_int64s(work, len(items) - 1)
    count = int(sums[len(items)] * rules.count_scale + 0.5) if len(sums) else 0
    for place in range(len(items) if count else 0):
        item, antecedent_count = items[place], max(count, int(sums[place] * rules.count_scale + 0.5))
        terms = (count, rules.confidence_denominator), (-antecedent_count, rules.confidence_numerator)
        if not rules.may_follow[item] or sign_of_products(terms) < 0:
            continue
        rank = Rank(float(utility), len(items), hash_list(items, scramble(item)) if work.is_ranked else 0, 1)
        if not reaches_bar(work, rank):
            continue
        for i in range(len(antecedent)):
            antecedent[i] = items[i + (i >= place)]
        start_row(work, len(items) + 2, 4)
        put_keys(work, antecedent, rules.keys)
        put_keys(work, items[place : place + 1], rules.keys)
        put_number(work, count)
        put_number(work, antecedent_count)
        put_number(work, rules.counts[item])
        put_number(work, utility)
        if work.is_ranked:
            rank_row(work, rank)
    work.scratch_used = mark
