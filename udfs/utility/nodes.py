"""The state of a utility search.

A node is an itemset and the rows that hold it. Its live items are its columns. A column that every row has is free:
it is never branched on, since adding it changes no row. The others are candidates, and the branch of a candidate may
still add the free columns and the candidates before it.
"""

from collections.abc import Callable
from typing import Annotated, NamedTuple

from sqlmine.udfs.core.workspace import Workspace, span_allocator, struct_allocator
from sqlmine.udfs.native.spans import Bytes, Int32s, Int64s, Span, SpanType
from sqlmine.udfs.native.structs import Struct, numba_type
from sqlmine.udfs.utility.rules import Rules

WORD = 64
LOW_HALF = 2**32 - 1
ALGORITHMS = ("auto", "tree", "list")
AUTO, TREE, LIST = range(3)
# Columns are ordered by these, then by falling bound. An item that loses money is best added last, where it prunes at
# once. A wanted consequent is best added first, since then no other branch of the root needs searching.
LOSS, GAIN, TARGET = range(3)


class Pick(NamedTuple):
    """A row of the parent that holds the new item. No itemset below earns more in it than `base + cutoff`."""

    start: int  # Of its values.
    extent: int  # In a list, the end of its values; in a tree, its mask.
    prefix: int  # What the members earn in it.
    transactions: int
    base: int
    cutoff: int  # The least value that the bound counts on. A column that is worth less lowers it by the difference.


class Tally(NamedTuple):
    """The members with one more column: a bound on all their supersets, and their own figures."""

    bound: int
    utility: int
    transactions: int


Picks = Annotated[Span[Pick], SpanType(numba_type(Pick))]
Tallies = Annotated[Span[Tally], SpanType(numba_type(Tally))]


class Node(Struct):
    members: Int64s  # Sorted.
    bound: int
    utility: int
    transactions: int

    items: Int64s  # Of each column.
    free: Int64s  # Columns.
    candidates: Int64s  # Columns, in the order of their branches.

    # A row stands for one or more transactions. `values` has what each of its columns earns in them.
    prefixes: Int64s
    counts: Int64s
    values: Int64s

    # In a tree, a row is a mask and `stride` values, of which the absent are 0.
    is_tree: bool
    masks: Int64s  # With an octet to spare.
    stride: int

    # In a list, row r has the columns `cells[starts[r]:starts[r + 1]]`, ascending, and a value for each.
    starts: Int32s
    cells: Int32s
    branch_bounds: Int64s
    occurrence_starts: Int32s
    occurrences: Int32s  # Each column's utility list: the rows that have it.


class Reach(Struct):
    """The most that the columns open to a branch can add to each row. It grows from one branch to the next."""

    columns: int
    gains: Int64s
    room: int  # How many columns can be added, or 0 if all can.
    largest: Int64s  # For each row, that many of its largest values.


class Search(Struct):
    """One thread's settings and tables."""

    work: Workspace
    algorithm: int
    min_utility: int
    min_transactions: int
    min_length: int
    max_length: int
    finds_rules: bool
    rules: Rules
    writes_all: bool  # Whether every subset of free columns that earns enough becomes a row.
    owns_baskets: bool  # Whether the root's rows may be written over them.

    # For each item.
    keys: Int64s
    kinds: Bytes
    attributes: Int32s  # 0 for an item with no rival.
    has_rivals: bool

    # Tables by column, item or attribute, all zero between uses.
    tallies: Tallies
    places: Int32s
    marks: Int64s
    is_taken: Bytes
    is_out: Bytes
    is_touched: Bytes

    # Working space, by column.
    columns: Int64s
    spare: Int64s

    root: Node
    root_reach: Reach
    has_root_reach: bool
    root_branches: int


new_node: Callable[[Workspace], Node] = struct_allocator(Node)
new_reach: Callable[[Workspace], Reach] = struct_allocator(Reach)
new_picks: Callable[[Workspace, int], Picks] = span_allocator(Picks)
