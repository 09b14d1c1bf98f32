"""How kernels write result rows.

Rows are packed into small self-contained blobs, which DuckDB holds cheaply and unpacks on all its threads.
A blob is an 8-byte header (element width, number width) and then rows. A row is its lists, each a length and
the elements, then its numbers. All are little-endian signed integers, in as few bytes as the search needs.

In a shape of one list, a row may stand for a family: the list with and without each of a few optional elements.
Its length is then negated, and a word with a bit for each optional position follows the elements.
"""

from sqlmine.udfs.core.workspace import NEW_BLOCK, Rank, Workspace, ask
from sqlmine.udfs.native.compiler import inlined, kernel
from sqlmine.udfs.native.intrinsics import count_bits, lowest_bit, write_word
from sqlmine.udfs.native.spans import Int64s

HEADER_SIZE = 8
MOST_OPTIONAL = 5
# Values are written as whole words or vectors, which may reach this far past the row.
_OVERHANG = 64


@kernel
def _start_blob(work: Workspace, row_size: int) -> None:
    size = HEADER_SIZE + work.blob_size + row_size + _OVERHANG
    if work.block_used + size > len(work.block) or work.blobs + 1 >= len(work.blob_starts):
        ask(work, NEW_BLOCK, size)
    work.blob_starts[work.blobs] = work.block_used
    work.blobs += 1
    write_word(work.block, work.block_used, work.element_width | work.number_width << 8)
    work.block_used += HEADER_SIZE
    work.blob_full_at = work.block_used + work.blob_size


@inlined
def start_row(work: Workspace, elements: int, numbers: int) -> None:
    """Makes room for a row. `elements` counts each list's length as one."""
    size = elements * work.element_width + numbers * work.number_width
    if work.block_used + size > work.blob_full_at:
        _start_blob(work, size)
    work.rows += 1


@inlined
def set_element_width(work: Workspace, width: int) -> None:
    """For the rows that follow. A blob has one width, so a change starts another."""
    if width != work.element_width:
        work.element_width, work.blob_full_at = width, 0


@inlined
def put_number(work: Workspace, value: int) -> None:
    write_word(work.block, work.block_used, value)
    work.block_used += work.number_width


@inlined
def put_element(work: Workspace, value: int) -> None:
    write_word(work.block, work.block_used, value)
    work.block_used += work.element_width


@inlined
def put_list(work: Workspace, values: Int64s) -> None:
    block, at, width = work.block, work.block_used, work.element_width
    write_word(block, at, len(values))
    for value in values:
        at += width
        write_word(block, at, value)
    work.block_used = at + width


@inlined
def put_keys(work: Workspace, items: Int64s, keys: Int64s) -> None:
    """Writes the list of these items' keys."""
    block, at, width = work.block, work.block_used, work.element_width
    write_word(block, at, len(items))
    for item in items:
        at += width
        write_word(block, at, keys[item])
    work.block_used = at + width


@inlined
def put_family(work: Workspace, keys: Int64s, required: int, optional: int, number: int) -> None:
    """Writes the rows of the required keys with each subset of the optional ones. Both are masks of `keys`."""
    chosen, more_rows = required | optional, (1 << count_bits(optional)) - 1
    start_row(work, count_bits(chosen) + 9, 1)
    block, at, width = work.block, work.block_used, work.element_width
    write_word(block, at, -count_bits(chosen))
    positions = 0
    for position in range(count_bits(chosen)):
        at += width
        write_word(block, at, keys[lowest_bit(chosen)])
        positions |= (optional >> lowest_bit(chosen) & 1) << position
        chosen &= chosen - 1
    write_word(block, at + width, positions)
    # A blob is full by the size of its rows once unpacked.
    work.blob_full_at -= more_rows * (at - work.block_used)
    work.rows += more_rows
    work.block_used = at + width + 8
    put_number(work, number)


@inlined
def may_reach_bar(work: Workspace, score: float, length: int) -> bool:
    """Whether a row with at most this score and at least this length can be among the best."""
    return score > work.bar_score or (score == work.bar_score and length <= work.bar_length)


@inlined
def reaches_bar(work: Workspace, rank: Rank) -> bool:
    if rank.score == work.bar_score and rank.length == work.bar_length:
        return rank.tie <= work.bar_tie
    return may_reach_bar(work, rank.score, rank.length)


@inlined
def rank_row(work: Workspace, rank: Rank) -> None:
    """Gives the row just started its rank."""
    work.ranks[work.blobs - 1] = rank
