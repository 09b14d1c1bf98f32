"""Writes a node's itemsets: its members, with each subset of its free columns that earns enough."""

from sqlmine.udfs.core.hashing import hash_list
from sqlmine.udfs.core.rows import put_keys, put_number, rank_row, reaches_bar, start_row
from sqlmine.udfs.core.sorting import sort
from sqlmine.udfs.core.workspace import EXPECT_ROWS, Rank, Workspace, ask, new_int64s, spend
from sqlmine.udfs.native.compiler import inlined, kernel
from sqlmine.udfs.native.spans import Int64s
from sqlmine.udfs.utility.bounds import least_utility
from sqlmine.udfs.utility.nodes import Node, Search
from sqlmine.udfs.utility.rules import offer_rules

_MANY_FREE = 16


@inlined
def with_item(work: Workspace, members: Int64s, item: int) -> Int64s:
    longer = new_int64s(work, len(members) + 1)
    for i in range(len(members)):
        longer[i], item = min(members[i], item), max(members[i], item)
    longer[len(members)] = item
    return longer


@kernel
def _offer_ranked(search: Search, items: Int64s, utility: int, transactions: int) -> None:
    rank = Rank(float(utility), len(items), hash_list(items, 0), 1)
    if reaches_bar(search.work, rank):
        _write(search, items, utility, transactions)
        rank_row(search.work, rank)


@inlined
def _write(search: Search, items: Int64s, utility: int, transactions: int) -> None:
    start_row(search.work, len(items) + 1, 2)
    put_keys(search.work, items, search.keys)
    put_number(search.work, utility)
    put_number(search.work, transactions)


@kernel
def offer(search: Search, items: Int64s, utility: int, transactions: int) -> None:
    """Writes a sorted itemset, or its rules, if it is wanted."""
    if len(items) < search.min_length or utility < least_utility(search, len(items)):
        return
    if search.finds_rules:
        offer_rules(search.work, search.rules, items, utility)
    elif search.work.is_ranked:
        _offer_ranked(search, items, utility, transactions)
    else:
        _write(search, items, utility, transactions)


@inlined
def _rank_free(search: Search, node: Node, item_of: Int64s, items: Int64s, sums: Int64s) -> int:
    """Lists the free items by falling gain, with running sums of the gains. Returns how many gains are positive."""
    gains, positives = new_int64s(search.work, len(items)), 0
    for i in range(len(gains)):
        gains[i] = search.tallies[node.free[i]].utility - node.utility
        positives += gains[i] > 0
    for i in range(len(gains)):
        rank = 0
        for other in range(len(gains)):
            rank += gains[other] > gains[i] - (other < i)
        items[rank], sums[rank + 1] = item_of[node.free[i]], gains[i]
        spend(search.work, len(gains))
    sums[0] = 0
    for i in range(len(gains)):
        sums[i + 1] += sums[i]
    return positives


@kernel
def _foresee_rows(search: Search, node: Node, sums: Int64s, positives: int) -> None:
    """Fails at once if too many rows are certain: n items that can all be changed within the slack give 2**n."""
    slack, doublings = node.utility + sums[positives] - search.min_utility, 0
    left = right = positives
    while doublings < 62 and doublings < len(sums) - 1:
        cost_left = sums[left] - sums[left - 1] if left else slack + 1
        cost_right = sums[right] - sums[right + 1] if right + 1 < len(sums) else slack + 1
        slack -= min(cost_left, cost_right)
        if slack < 0:
            break
        left, right = (left - 1, right) if cost_left < cost_right else (left, right + 1)
        doublings += 1
    ask(search.work, EXPECT_ROWS, (1 << doublings) - 1)


@kernel
def report_free(search: Search, node: Node, item_of: Int64s) -> None:
    """Offers the members with each non-empty subset of the free columns, and tries only those that lead to a row."""
    work, members, free, mark = search.work, node.members, len(node.free), search.work.scratch_used
    best = node.utility
    for column in node.free:
        best += max(0, search.tallies[column].utility - node.utility)
    if best < least_utility(search, len(members) + 1):
        return
    items, sums = new_int64s(work, free), new_int64s(work, free + 1)
    positives = _rank_free(search, node, item_of, items, sums)
    if search.writes_all and free > _MANY_FREE:
        _foresee_rows(search, node, sums, positives)

    chosen, itemset = new_int64s(work, free), new_int64s(work, len(members) + free)
    for i in range(len(members)):
        itemset[i] = members[i]
    utility, depth, coming = node.utility, 0, 0
    while True:
        length = len(members) + depth
        # The best itemset that takes `coming` also takes the gains right after it.
        end = coming + max(1, search.min_length - length, min(search.max_length - length, positives - coming))
        has_room = end <= free and length < search.max_length
        if has_room and utility + sums[end] - sums[coming] >= least_utility(search, length + 1):
            attribute = search.attributes[items[coming]]
            if not search.is_taken[attribute]:
                search.is_taken[attribute], chosen[depth], itemset[length] = attribute != 0, coming, items[coming]
                sort(itemset[: length + 1], length)
                utility, depth = utility + sums[coming + 1] - sums[coming], depth + 1
                offer(search, itemset[: length + 1], utility, node.transactions)
        elif depth:
            depth -= 1
            coming = chosen[depth]
            utility -= sums[coming + 1] - sums[coming]
            search.is_taken[search.attributes[items[coming]]] = 0
            for i in range(length - 1):
                itemset[i] = itemset[i + (itemset[i] >= items[coming])]
        else:
            break
        coming += 1
        spend(work, length)
    work.scratch_used = mark
