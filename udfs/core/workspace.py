"""What a kernel has of its thread: scratch memory, a block to write rows in, and a way to ask Python for more."""

from collections.abc import Callable
from typing import Annotated, Any, NamedTuple

from numba import types

from sqlmine.udfs.core.errors import Stopped
from sqlmine.udfs.native.compiler import inlined
from sqlmine.udfs.native.intrinsics import call_address, span_at, struct_at
from sqlmine.udfs.native.spans import Bytes, Floats, Int32s, Int64s, Span, SpanType
from sqlmine.udfs.native.structs import Struct, numba_type

# What a kernel can ask of the runner.
CHECK_IN, GROW_SCRATCH, NEW_BLOCK, EXPECT_ROWS, LEAVE = range(5)

# Steps of work between check-ins: a few milliseconds.
FUEL = 4_000_000


class Rank(NamedTuple):
    """A row's place in a top-k search: a higher score, then a shorter length, then a lower tie."""

    score: float
    length: int
    tie: int
    proven: int  # 0 for a row that a later check may still drop, which must not raise the bar.


Ranks = Annotated[Span[Rank], SpanType(numba_type(Rank))]


class Workspace(Struct):
    runner: int
    fuel: int
    is_late: bool  # Asks a task that can pause to do so, with `leave`.

    # A stack. Save `scratch_used` and set it back to free everything taken since.
    scratch_address: int
    scratch_size: int
    scratch_used: int

    # The block being written: rows, cut into blobs. See rows.py.
    block: Bytes
    block_used: int
    blob_starts: Int32s
    blobs: int
    blob_full_at: int
    blob_size: int
    rows: int
    element_width: int
    number_width: int

    # In a top-k search each blob is one row with a rank, and only rows that reach the bar are worth writing.
    is_ranked: bool
    ranks: Ranks
    bar_score: float
    bar_length: int
    bar_tie: int


@inlined
def ask(work: Workspace, request: int, amount: int) -> None:
    if not call_address(work.runner, request, amount):
        raise Stopped


@inlined
def spend(work: Workspace, steps: int) -> None:
    """Call this in every long loop, with a rough count of its steps, so that the search can be stopped."""
    work.fuel -= steps
    if work.fuel < 0:
        ask(work, CHECK_IN, 0)


@inlined
def leave(work: Workspace, branches: int) -> None:
    """A task that pauses tells, for each node from the deepest up, how many branches follow the last that it began."""
    ask(work, LEAVE, branches)


@inlined
def _take_scratch(work: Workspace, size: int) -> int:
    start = work.scratch_used
    work.scratch_used = start + ((size + 7) & -8)
    if work.scratch_used > work.scratch_size:
        ask(work, GROW_SCRATCH, work.scratch_used)
    return work.scratch_address + start


def span_allocator(annotation: Any) -> Callable[[Workspace, int], Any]:
    """Makes the kernel that takes a span of this type, uninitialised, from scratch memory."""
    span_type = numba_type(annotation)
    stored = span_type.stored
    width = stored.bitwidth // 8 if isinstance(stored, types.Number) else 8 * len(stored)
    make = span_at(span_type)

    def allocate(work: Workspace, length: int) -> annotation:
        return make(_take_scratch(work, length * width), length)

    return inlined(allocate)


def struct_allocator(declaration: Any) -> Callable[[Workspace], Any]:
    """Makes the kernel that takes a struct of this type, uninitialised, from scratch memory."""
    size = declaration.size()
    make = struct_at(numba_type(declaration))

    def allocate(work: Workspace) -> declaration:
        return make(_take_scratch(work, size))

    return inlined(allocate)


new_int32s: Callable[[Workspace, int], Int32s] = span_allocator(Int32s)
new_int64s: Callable[[Workspace, int], Int64s] = span_allocator(Int64s)
new_floats: Callable[[Workspace, int], Floats] = span_allocator(Floats)
_bytes_at = span_at(numba_type(Bytes))


@inlined
def new_aligned_bytes(work: Workspace, length: int) -> Bytes:
    """They start on a cache line, so that no vector straddles two."""
    return _bytes_at((_take_scratch(work, length + 64) + 63) & -64, length)


@inlined
def new_zeros(work: Workspace, length: int) -> Int32s:
    zeros = new_int32s(work, length)
    for i in range(length):
        zeros[i] = 0
    return zeros
