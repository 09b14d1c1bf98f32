"""What a closed search does at a node when it also looks for minimal generators.

It prunes no branch for being another's. The items that it branched on then generate the node's closure, and every
minimal generator is such a path. Only the path that owns a closure spells it out; the others give its signature, the
sum of its items' signatures.
"""

from sqlmine.udfs.core.rows import put_list, put_number, start_row
from sqlmine.udfs.core.workspace import EXPECT_ROWS, Workspace, ask, new_int64s
from sqlmine.udfs.itemsets.nodes import Node, Search
from sqlmine.udfs.itemsets.report_itemsets import take_certain_candidates
from sqlmine.udfs.native.compiler import inlined, kernel
from sqlmine.udfs.native.intrinsics import choose
from sqlmine.udfs.native.spans import Int64s
from sqlmine.udfs.shapes import Shape

# Items are indices, not keys. Where the path does not own its closure, `intent` is empty and `count` is 0.
PATHS = Shape("paths", ("generator", "intent"), ("count", "signature"))
_CONCEPTS_AT_A_TIME = 1 << 16
_TOO_MANY = 1 << 62
# A node of many live items takes as long as one ordinary path for each so many of them.
_WIDE, _ITEMS_OF_A_PATH = 1024, 64


@inlined
def _count_concept(search: Search) -> None:
    search.concepts += 1
    if search.concepts % _CONCEPTS_AT_A_TIME == 0:
        search.concepts_left[0] -= _CONCEPTS_AT_A_TIME
        if search.concepts_left[0] < -_CONCEPTS_AT_A_TIME:  # A cluster visits a few nodes twice.
            ask(search.work, EXPECT_ROWS, _TOO_MANY)


@inlined
def _count_width(search: Search, node: Node) -> None:
    if len(node.live) >= _WIDE:
        search.width_left[0] -= len(node.live) // _ITEMS_OF_A_PATH
        if search.width_left[0] < 0:
            ask(search.work, EXPECT_ROWS, _TOO_MANY)


@inlined
def _merged(work: Workspace, first: Int64s, second: Int64s) -> Int64s:
    merged, left, right = new_int64s(work, len(first) + len(second)), 0, 0
    while (left < len(first)) & (right < len(second)):
        is_left = first[left] < second[right]
        merged[left + right] = choose(is_left, first[left], second[right])
        left, right = left + is_left, right + (not is_left)
    rest = first[left:] if left < len(first) else second[right:]
    for i in range(len(rest)):
        merged[left + right + i] = rest[i]
    return merged


@kernel
def visit(search: Search, node: Node) -> bool:
    work, signatures, signature, is_owner = search.work, search.signatures, 0, True
    _count_width(search, node)
    for entry in node.live[node.candidates :]:
        signature += signatures[entry.item] * (entry.frequency == node.count)
        is_owner &= entry.frequency != node.count
    node.optional = take_certain_candidates(search, node, node.optional)
    if is_owner:
        _count_concept(search)
    for item in node.members:
        signature += signatures[item]
    for item in node.optional:
        signature += signatures[item]
    intent = _merged(work, node.members, node.optional) if is_owner else node.members[:0]
    start_row(work, len(node.members) + len(intent) + 2, 2)
    put_list(work, node.members)
    put_list(work, intent)
    put_number(work, node.count * is_owner)
    put_number(work, signature)
    return True
