"""What a closed search does at a node when it also looks for minimal generators.

It prunes no branch for being another's. The items that it branched on then generate the node's closure, and every
minimal generator is such a path. Only the path that owns a closure spells it out; the others give its signature, the
sum of its items' signatures.
"""

from sqlmine.udfs.core.rows import put_element, put_number, start_row
from sqlmine.udfs.core.workspace import EXPECT_ROWS, ask
from sqlmine.udfs.itemsets.nodes import Node, Search
from sqlmine.udfs.itemsets.report_itemsets import take_certain_candidates
from sqlmine.udfs.native.compiler import inlined, kernel
from sqlmine.udfs.shapes import Shape

# Items are indices, not keys. Where the path does not own its closure, `intent` is empty and `count` is 0.
PATHS = Shape("paths", ("generator", "intent"), ("count", "signature"))
_CONCEPTS_AT_A_TIME = 1 << 16
_TOO_MANY = 1 << 62


@inlined
def _count_concept(search: Search) -> None:
    search.concepts += 1
    if search.concepts % _CONCEPTS_AT_A_TIME == 0:
        search.concepts_left[0] -= _CONCEPTS_AT_A_TIME
        if search.concepts_left[0] < -_CONCEPTS_AT_A_TIME:  # A cluster visits a few nodes twice.
            ask(search.work, EXPECT_ROWS, _TOO_MANY)


@kernel
def visit(search: Search, node: Node) -> bool:
    work, signatures, signature, is_owner = search.work, search.signatures, 0, True
    for entry in node.live[node.candidates :]:
        signature += signatures[entry.item] * (entry.frequency == node.count)
        is_owner &= entry.frequency != node.count
    node.optional = take_certain_candidates(search, node, node.optional)
    if is_owner:
        _count_concept(search)
    path, implied = node.members, node.optional
    length = len(path) + len(implied) if is_owner else 0
    start_row(work, len(path) + length + 2, 2)
    put_element(work, len(path))
    for item in path:
        put_element(work, item)
        signature += signatures[item]
    for item in implied:
        signature += signatures[item]
    put_element(work, length)
    taken = 0
    for position in range(length):
        is_on_path = position - taken == len(implied) or (taken < len(path) and path[taken] < implied[position - taken])
        put_element(work, path[taken] if is_on_path else implied[position - taken])
        taken += is_on_path
    put_number(work, node.count * is_owner)
    put_number(work, signature)
    return True
