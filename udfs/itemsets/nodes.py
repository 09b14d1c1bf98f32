"""The state of the search.

A node is an itemset with the rows that hold it. Its live items are those still frequent in these rows: first the
candidates, which may extend it, commonest first; then the excluded ones, which an earlier branch owns.
Branching on candidate j leaves the candidates before j as candidates, and excludes every live item after j.
"""

from collections.abc import Callable
from typing import Annotated, NamedTuple

from sqlmine.udfs.core.workspace import Workspace, span_allocator, struct_allocator
from sqlmine.udfs.itemsets.conditions import Conditions
from sqlmine.udfs.itemsets.mask_rows import MaskRows
from sqlmine.udfs.native.compiler import inlined
from sqlmine.udfs.native.spans import Bytes, Floats, Int32s, Int64s, Span, SpanType
from sqlmine.udfs.native.structs import Struct, numba_type

# What the search reports.
FREQUENT, CLOSED, MAXIMAL, RULES = range(4)

# How a node holds its rows. A child never goes back to an earlier layout.
LISTS, COLUMNS, MASKS, BITS, FUZZY_LISTS, FUZZY_COLUMNS = range(6)
WORD = 64

NO_ITEM = -1


class Entry(NamedTuple):
    """A live item. By layout, `slot` is its word, its bit, where its column starts, or its place in the parent."""

    item: int
    frequency: int
    slot: int


Entries = Annotated[Span[Entry], SpanType(numba_type(Entry))]


class Node(Struct):
    parent: Node
    scratch_mark: int
    next_branch: int

    count: int
    members: Int64s  # Sorted.
    optional: Int64s  # Sorted. Frequent itemsets only: items in every row, which may or may not join the members.
    live: Entries
    candidates: int
    layout: int

    # COLUMNS: a column of bits for each item, and the bits of the transactions that hold the members.
    columns: Int64s
    extent: Int64s

    # MASKS.
    mask_rows: MaskRows

    # LISTS: each row is its weight, negated, then places in `live`. The next row's weight, or END, closes it.
    # Candidate j is in the rows that start at occurrences[list_starts[j]:list_ends[j]].
    cells: Int32s
    occurrences: Int32s
    list_starts: Int32s
    list_ends: Int32s
    giant: int  # Where a very long row starts, if there is one: see giant_row.py.
    in_giant: Int32s  # For each place.
    last_in_giant: int

    # FUZZY_LISTS: as LISTS, with each cell's degree, and for each occurrence the degree of its row in that child.
    cell_degrees: Int32s
    extents: Int64s

    # FUZZY_COLUMNS: a column for each item, the extent under either t-norm, and how many rows it has above 0.
    degree_columns: Bytes
    minima: Bytes
    products: Floats
    rows: int


class Degrees(Struct):
    is_product: bool
    scale: int  # What a degree of 1 is held as,
    width: int  # in this many bytes.
    count_scale: int  # What a count of 1 is held as. Under the minimum, it is `scale`.
    spare_bits: int  # A count fits 31 bits without this many of its lowest.


class Batch(Struct):
    """Some rows' places laid end to end, so that loops over them need not stop at each row's end.

    Rows are short, and the processor would mispredict most of those stops.
    """

    places: Int32s
    values: Int64s  # One for each place, and one more.
    row_ends: Int32s  # After a leading 0.
    is_filled: bool  # Whether a tally has left all of a child's rows here, for its projection.


class Search(Struct):
    """One thread's search."""

    work: Workspace
    goal: int
    min_count: int
    min_length: int
    max_length: int
    has_families: bool  # Whether frequent itemsets may set optional items aside.
    keys: Int64s
    # For each item, 0 or a number that it shares with those it must not be put with. Empty if there are none.
    rivalry: Int32s
    # Empty, or a random word for each item, which makes a closed search report generators: see report_generators.py.
    signatures: Int64s
    concepts: int  # How many such a search has found,
    concepts_left: Int64s  # and one number that all threads count down. A lost update only delays the failure.
    width_left: Int64s  # The same for the work of its wide nodes.
    # With a taxonomy, each item's range of leaves. Items whose ranges overlap are kin, and are not put together either.
    first_leaves: Int64s
    last_leaves: Int64s
    conditions: Conditions
    degrees: Degrees

    # A total for each place in a node's live items, and a flag for each stride of them. All zeros between uses.
    totals: Int64s
    touched: Bytes
    batch: Batch

    # The root, once it has been opened.
    opened: Node
    opened_branches: int
    # Asks that a root in the list layout be left to root_lists.py, and then tells that it was.
    may_leave_lists: bool
    has_left_lists: bool


new_entries: Callable[[Workspace, int], Entries] = span_allocator(Entries)
new_node: Callable[[Workspace], Node] = struct_allocator(Node)


@inlined
def has_rivals(search: Search, item: int) -> bool:
    return len(search.first_leaves) > 0 or (len(search.rivalry) > 0 and search.rivalry[item] != 0)


@inlined
def is_plain(search: Search) -> bool:
    """Whether it looks for itemsets alone, in which any items may meet."""
    return search.goal != RULES and len(search.rivalry) + len(search.first_leaves) + len(search.signatures) == 0


@inlined
def are_rivals(search: Search, item: int, other: int) -> bool:
    rivalry, first, last = search.rivalry, search.first_leaves, search.last_leaves
    if len(rivalry) > 0 and rivalry[item] != 0 and rivalry[item] == rivalry[other]:
        return True
    return len(first) > 0 and (first[item] <= last[other]) & (first[other] <= last[item])
