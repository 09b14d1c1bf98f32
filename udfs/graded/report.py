"""Writes concepts as rows, and numbers them once the search is over."""

import numpy as np

from sqlmine.udfs.core.results import Results
from sqlmine.udfs.core.rows import HEADER_SIZE, put_number, start_row
from sqlmine.udfs.core.runner import Runner
from sqlmine.udfs.core.workspace import Workspace
from sqlmine.udfs.graded.context import Context, Labels
from sqlmine.udfs.native.compiler import entry_point, inlined
from sqlmine.udfs.native.intrinsics import read_word, write_word
from sqlmine.udfs.native.spans import Bytes, Int32s, Int64s
from sqlmine.udfs.native.structs import Struct

# Until it is numbered, a concept has its place in its branch, and the spare bytes of its blob's header have the branch.
_BRANCH_SHIFT = 16


class _Block(Struct):
    data: Bytes
    blob_starts: Int32s
    first_ids: Int64s  # Of each branch.


@inlined
def intent_length(intent: Int64s) -> int:
    length = 0
    for level in intent:
        length += level > 0
    return length


@inlined
def put_intent(labels: Labels, work: Workspace, intent: Int64s, length: int) -> None:
    """Its keys, then its degrees. Every item is written, and the next value overwrites it if its level is 0."""
    block, width, keys, attributes, degrees = (
        work.block,
        work.element_width,
        labels.keys,
        labels.attributes,
        labels.degrees,
    )
    write_word(block, work.block_used, length)
    at = work.block_used + width
    for item in range(len(keys)):
        write_word(block, at, keys[item])
        at += width * (intent[attributes[item]] > 0)
    write_word(block, at, length)
    at += width
    for attribute in attributes:
        level = intent[attribute]
        write_word(block, at, degrees[level])
        at += width * (level > 0)
    work.block_used = at


@inlined
def _put_small_intent(labels: Labels, work: Workspace, intent: Int64s, length: int) -> None:
    """The same in one pass, which single bytes allow since they spill over nothing but the second length."""
    row, keys, attributes, degrees = work.block[work.block_used :], labels.keys, labels.attributes, labels.degrees
    at = 1
    for item in range(len(keys)):
        level = intent[attributes[item]]
        row[at], row[at + length + 1] = keys[item], degrees[level]
        at += level > 0
    row[0] = row[at] = length
    work.block_used += 2 * at


@inlined
def write_concept(context: Context, work: Workspace, intent: Int64s, count: int, branch: int, place: int) -> None:
    if place == 0:
        work.blob_full_at = 0  # A blob holds one branch.
    length = intent_length(intent[: context.attributes])
    start_row(work, 2 * (length + 1), 2)
    header = work.blob_starts[work.blobs - 1]
    if work.block_used == header + HEADER_SIZE:
        write_word(work.block, header, read_word(work.block, header) | branch << _BRANCH_SHIFT)
    if work.element_width == 1:
        _put_small_intent(context.labels, work, intent, length)
    else:
        put_intent(context.labels, work, intent, length)
    put_number(work, place)
    put_number(work, count)


@entry_point
def _renumber(block: _Block) -> None:
    data, starts = block.data, block.blob_starts
    for blob in range(len(starts) - 1):
        width, number_width, at = data[starts[blob]], data[starts[blob] + 1], starts[blob] + HEADER_SIZE
        first_id = block.first_ids[read_word(data, starts[blob]) >> _BRANCH_SHIFT]
        while at < starts[blob + 1]:
            length = read_word(data, at + width - 8) >> (64 - 8 * width)
            at += 2 * (length + 1) * width
            # The id fits its width, so the sum carries into no other value.
            write_word(data, at, read_word(data, at) + first_id)
            at += 2 * number_width


def number_concepts(runner: Runner, results: Results, branch_sizes: np.ndarray) -> None:
    """Gives ids from 1, branch by branch, so that they do not depend on which thread searched which."""
    first_ids, blocks = np.cumsum(branch_sizes) - branch_sizes + 1, results.written()

    def renumber(first: int, step: int) -> None:
        for block in blocks[first::step]:
            _, starts, data = block.buffers()
            blob_starts = np.frombuffer(starts, np.int32)[: len(block) + 1]
            _renumber(_Block(data=np.frombuffer(data, np.uint8), blob_starts=blob_starts, first_ids=first_ids))

    runner.run(results, len(blocks), lambda _: renumber)
