"""Writes a node's itemsets: its members, with each subset of its free columns that earns enough."""

from sqlmine.udfs.core.hashing import hash_list
from sqlmine.udfs.core.rows import put_element, put_number, rank_row, reaches_bar, start_row
from sqlmine.udfs.core.sorting import sort
from sqlmine.udfs.core.workspace import EXPECT_ROWS, Rank, Workspace, ask, new_int64s, spend
from sqlmine.udfs.native.compiler import inlined, kernel
from sqlmine.udfs.native.intrinsics import write_word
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
def new_frame(work: Workspace, members: Int64s, items: Int64s) -> Int64s:
    """The members and these items, sorted."""
    frame = new_int64s(work, len(members) + len(items))
    for i in range(len(frame)):
        frame[i] = members[i] if i < len(members) else items[i - len(members)]
    sort(frame, len(members))
    return frame


@kernel
def _offer_listed(search: Search, frame: Int64s, utility: int, transactions: int) -> None:
    work, mark, length = search.work, search.work.scratch_used, 0
    items = new_int64s(work, len(frame))
    for item in frame:
        items[length] = item
        length += 1 - search.is_out[item]
    if search.finds_rules:
        offer_rules(work, search.rules, items[:length], utility, transactions)
    else:
        rank = Rank(float(utility), length, hash_list(items[:length], 0), 1)
        if reaches_bar(work, rank):
            _write(search, frame, length, utility, transactions)
            rank_row(work, rank)
    work.scratch_used = mark


@inlined
def _write(search: Search, frame: Int64s, length: int, utility: int, transactions: int) -> None:
    work, keys, is_out = search.work, search.keys, search.is_out
    start_row(work, length + 1, 2)
    put_element(work, length)
    block, at, width = work.block, work.block_used, work.element_width
    for item in frame:
        write_word(block, at, keys[item])
        at += width & is_out[item] - 1
    work.block_used = at
    put_number(work, utility)
    put_number(work, transactions)


@kernel
def offer_part(search: Search, frame: Int64s, length: int, utility: int, transactions: int) -> None:
    """Writes the `length` items of the sorted frame that are not out, or their rules, if they are wanted."""
    if not search.min_length <= length <= search.max_length or utility < least_utility(search, length):
        return
    if search.finds_rules or search.work.is_ranked:
        _offer_listed(search, frame, utility, transactions)
    else:
        _write(search, frame, length, utility, transactions)


@inlined
def offer(search: Search, items: Int64s, utility: int, transactions: int) -> None:
    offer_part(search, items, len(items), utility, transactions)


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

    chosen, frame, is_out = new_int64s(work, free), new_frame(work, members, items), search.is_out
    for item in items:
        is_out[item] = 1
    utility, depth, coming = node.utility, 0, 0
    while True:
        length = len(members) + depth
        # The best itemset that takes `coming` also takes the gains right after it.
        end = coming + max(1, search.min_length - length, min(search.max_length - length, positives - coming))
        has_room = end <= free and length < search.max_length
        if has_room and utility + sums[end] - sums[coming] >= least_utility(search, length + 1):
            attribute = search.attributes[items[coming]]
            if not search.is_taken[attribute]:
                search.is_taken[attribute], chosen[depth], is_out[items[coming]] = attribute != 0, coming, 0
                utility, depth = utility + sums[coming + 1] - sums[coming], depth + 1
                offer_part(search, frame, length + 1, utility, node.transactions)
        elif depth:
            depth -= 1
            coming = chosen[depth]
            utility -= sums[coming + 1] - sums[coming]
            search.is_taken[search.attributes[items[coming]]], is_out[items[coming]] = 0, 1
        else:
            break
        coming += 1
        spend(work, len(frame))
    for item in items:
        is_out[item] = 0
    work.scratch_used = mark
