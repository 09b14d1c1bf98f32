"""The concepts that meet a threshold, each with the paths of the closed search that lead to it.

Concepts are numbered from 0 by falling count, so a parent's number is below its child's.
"""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from itertools import count

import numpy as np

from sqlmine.udfs.core.baskets import Baskets
from sqlmine.udfs.core.request import Request
from sqlmine.udfs.core.results import Results
from sqlmine.udfs.core.runner import Runner, Task
from sqlmine.udfs.core.unpack import Table, list_at, number_at, unpack_blobs
from sqlmine.udfs.core.workspace import Workspace
from sqlmine.udfs.itemsets.miner import Miner
from sqlmine.udfs.itemsets.nodes import CLOSED
from sqlmine.udfs.itemsets.report_generators import PATHS
from sqlmine.udfs.lattices.limits import search_limit, too_large, too_many
from sqlmine.udfs.native.compiler import entry_point, inlined
from sqlmine.udfs.native.intrinsics import highest_bit, prefetch
from sqlmine.udfs.native.spans import Int32s, Int64s
from sqlmine.udfs.native.structs import Struct
from sqlmine.udfs.shapes import ITEMSETS

NONE = -1
# Tasks take this many neighbouring paths at a time.
CHUNK = 256
_WORD = np.iinfo(np.int64)
_INDEX_BYTES_PER_PATH = 80
_NUMBER_MASK = 2**31 - 1
_AHEAD = 16


class Lattice(Struct):
    paths: Table
    signatures: Int64s  # For each item.

    # For each concept. The owner is the path that spells out the intent.
    owners: Int64s
    counts: Int64s

    # For each path. From its owner on, a concept's paths form a chain.
    concepts: Int32s
    next_paths: Int32s

    # An open-addressed table. A slot is 0, or the top of a concept's signature above its number plus one.
    slots: Int64s


@inlined
def intent_of(lattice: Lattice, concept: int) -> Int64s:
    return list_at(lattice.paths, 1, lattice.owners[concept])


@inlined
def is_owner(lattice: Lattice, path: int) -> bool:
    return number_at(lattice.paths, 0, path) > 0


@inlined
def _slot_of(slots: Int64s, signature: int) -> int:
    slot = signature & (len(slots) - 1)
    while (slots[slot] ^ signature) & ~_NUMBER_MASK and slots[slot]:
        slot = (slot + 1) & (len(slots) - 1)
    return slot


@inlined
def expect_look_up(lattice: Lattice, signature: int) -> None:
    prefetch(lattice.slots, signature & (len(lattice.slots) - 1))


@inlined
def concept_with(lattice: Lattice, signature: int) -> int:
    """The signature must be that of an intent."""
    return (lattice.slots[_slot_of(lattice.slots, signature)] & _NUMBER_MASK) - 1


@entry_point
def _index(lattice: Lattice) -> bool:
    """False if a look-up could take one concept for another."""
    paths, slots, concepts, next_paths = lattice.paths, lattice.slots, lattice.concepts, lattice.next_paths
    for concept in range(len(lattice.owners)):
        concepts[lattice.owners[concept]] = concept
    for path in range(paths.rows):
        expect_look_up(lattice, number_at(paths, 1, min(path + _AHEAD, paths.rows - 1)))
        if is_owner(lattice, path):
            slot = _slot_of(slots, number_at(paths, 1, path))
            if slots[slot]:
                return False
            slots[slot] = number_at(paths, 1, path) & ~_NUMBER_MASK | concepts[path] + 1
    for path in range(paths.rows):
        if not is_owner(lattice, path):
            concepts[path] = concept_with(lattice, number_at(paths, 1, path))
            owner = lattice.owners[concepts[path]]
            next_paths[path], next_paths[owner] = next_paths[owner], path
    return True


@inlined
def _pile_of(signature: int, piles: int) -> int:
    """Piles are a power of two in number, and ascend with the signatures."""
    return ((signature >> 1) + (1 << 62)) >> (63 - highest_bit(piles))


@inlined
def _deal_owners(lattice: Lattice) -> None:
    """Lists them nearly in the order of their signatures, each below the top of its own. The slots count the piles."""
    paths, starts, start = lattice.paths, lattice.slots[: len(lattice.slots) >> 2], 0
    for path in range(paths.rows):
        starts[_pile_of(number_at(paths, 1, path), len(starts))] += is_owner(lattice, path)
    for i in range(len(starts)):
        starts[i], start = start, start + starts[i]
    for path in range(paths.rows):
        if is_owner(lattice, path):
            pile = _pile_of(number_at(paths, 1, path), len(starts))
            lattice.owners[starts[pile]] = number_at(paths, 1, path) & ~_NUMBER_MASK | path
            starts[pile] += 1
    for i in range(len(starts)):
        starts[i] = 0


@inlined
def _comes_before(paths: Table, owner: int, other: int) -> bool:
    if (owner ^ other) & ~_NUMBER_MASK:
        return owner < other
    return number_at(paths, 1, owner & _NUMBER_MASK) < number_at(paths, 1, other & _NUMBER_MASK)


@entry_point
def _sort_owners(lattice: Lattice) -> None:
    """Lists them by signature, and gives each its count."""
    paths, owners = lattice.paths, lattice.owners
    _deal_owners(lattice)
    for end in range(1, len(owners)):
        at, moving = end, owners[end]
        while at and _comes_before(paths, moving, owners[at - 1]):
            owners[at], at = owners[at - 1], at - 1
        owners[at] = moving
    for i in range(len(owners)):
        owners[i] &= _NUMBER_MASK
        lattice.counts[i] = number_at(paths, 0, owners[i])


def _numbered(paths: Table, signatures: np.ndarray) -> Lattice:
    """Signatures break the ties, so that the numbers do not depend on which thread found what."""
    size = np.count_nonzero(np.asarray(paths.numbers[: paths.rows]))
    owners, counts = np.empty((2, size), np.int64)
    lattice = Lattice(
        paths=paths,
        signatures=signatures,
        owners=owners,
        counts=counts,
        concepts=np.empty(paths.rows, np.int32),
        next_paths=np.full(paths.rows, NONE, np.int32),
        slots=np.zeros(1 << (2 * int(size)).bit_length(), np.int64),
    )
    _sort_owners(lattice)
    order = np.argsort(~counts.astype(np.min_scalar_type(counts.max())), kind="stable")
    lattice.owners, lattice.counts = owners[order], counts[order]
    return lattice


def draw_signatures(seed: int, items: int) -> np.ndarray:
    """One more than needed, since it is by having signatures that a search reports generators."""
    return np.random.default_rng(seed).integers(_WORD.min, _WORD.max, items + 1)


def threshold(request: Request, baskets: Baskets, miner: Miner) -> int:
    """The least count that meets min_support, min_count and top_concepts."""
    if not request.has("top_concepts"):
        return miner.min_count

    def find(min_count: int) -> Results:
        wanted = request.whole("top_concepts")
        results = miner.new_results(search_limit(request), too_many(request, "concepts"), wanted)
        miner.search(results, goal=CLOSED, keys=baskets.keys, min_count=min_count, max_length=_WORD.max)
        return results

    best, _ = unpack_blobs(ITEMSETS, miner.find_best(int(miner.counts.max(initial=0)) // 2, find))
    return int(best.numbers.min()) if best.rows else miner.min_count


@contextmanager
def building(request: Request, runner: Runner, miner: Miner, min_count: int, most_concepts: int) -> Iterator[Lattice]:
    """The lattice, which counts against the memory limit for as long as the block lasts.

    The search gives up soon after `most_concepts`.
    """
    items = len(miner.counts)
    for seed in count():
        signatures = draw_signatures(seed, items)
        found = Results(items, _WORD.max, min(search_limit(request), _NUMBER_MASK), too_large(request))
        concepts_left = np.array([min(most_concepts, _NUMBER_MASK)])
        miner.search(
            found,
            goal=CLOSED,
            concepts_left=concepts_left,
            width_left=np.array([search_limit(request)]),
            signatures=signatures,
            min_count=min_count,
            max_length=_WORD.max,
        )
        with runner.holding(found.unpacked_size(PATHS) + _INDEX_BYTES_PER_PATH * found.rows):
            lattice = _numbered(unpack_blobs(PATHS, found.written())[0], signatures)
            del found
            if _index(lattice):
                yield lattice
                return


def for_all_paths(runner: Runner, results: Results, lattice: Lattice, prepare: Callable[[Workspace], Task]) -> None:
    """A task's branches are chunks of paths."""
    runner.run(results, -(-lattice.paths.rows // CHUNK), prepare)
