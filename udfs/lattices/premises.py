"""The implications found so far, indexed so that those that apply to a set are found quickly.

Each place has pages of the premises that hold it. A page has a sketch of each (its words, ORed into one), and for each
stride of sketches the bits that they all share. Premises arrive in lectic order, so neighbours share much, and most
strides are ruled out unread.
"""

from sqlmine.udfs.core.workspace import Workspace, spend
from sqlmine.udfs.lattices.scratch import grown
from sqlmine.udfs.native.compiler import inlined, kernel
from sqlmine.udfs.native.intrinsics import highest_bit, lowest_bit
from sqlmine.udfs.native.lanes import STRIDE, disjoint_in_stride
from sqlmine.udfs.native.spans import Int64s
from sqlmine.udfs.native.structs import Struct

# What saturating a set comes to, unless it is the place that it was forced to take.
STUCK, CLOSED = -1, -2

# The layout of a page.
_CAPACITY = STRIDE * STRIDE
_OLDER, _FILLED, _SHARED = 0, 1, 2
_SKETCHES = _SHARED + STRIDE
_IMPLICATIONS = _SKETCHES + _CAPACITY
_PAGE_SIZE = _IMPLICATIONS + _CAPACITY


class Premises(Struct):
    arena: Workspace  # Its scratch memory is never given back.
    # Pages, and implications: the words of a premise, then of its closure. It starts with an implication of nothing,
    # which is what the unused parts of a page point to.
    pool: Int64s
    used: int
    newest_pages: Int64s  # For each place; 0 for none.
    pending: Int64s  # A set of places, for `saturate`.


@inlined
def _take(premises: Premises, size: int) -> int:
    start, premises.used = premises.used, premises.used + size
    if premises.used > len(premises.pool):
        premises.pool = grown(premises.arena, premises.pool, premises.used)
    return start


@inlined
def _page_with_room(premises: Premises, place: int) -> Int64s:
    older = premises.newest_pages[place]
    if older and premises.pool[older + _FILLED] < _CAPACITY:
        return premises.pool[older:]
    start = premises.newest_pages[place] = _take(premises, _PAGE_SIZE)
    page = premises.pool[start:]
    for at in range(_PAGE_SIZE):
        page[at] = -1 if at < _IMPLICATIONS else 0
    page[_OLDER], page[_FILLED] = older, 0
    return page


@kernel
def add_implication(premises: Premises, premise: Int64s, closure: Int64s) -> None:
    words, sketch = len(premise), 0
    start = _take(premises, 2 * words)
    for word in range(words):
        premises.pool[start + word], premises.pool[start + words + word] = premise[word], closure[word]
        sketch |= premise[word]
    for word in range(words):
        held = premise[word]
        while held:
            page = _page_with_room(premises, 64 * word + lowest_bit(held))
            slot = page[_FILLED]
            page[_FILLED], page[_SKETCHES + slot], page[_IMPLICATIONS + slot] = slot + 1, sketch, start
            page[_SHARED + slot // STRIDE] &= sketch
            held &= held - 1


@inlined
def _fire(implication: Int64s, places: Int64s, pending: Int64s, closure: Int64s, branch: int) -> int:
    words, missing = len(places), 0
    for word in range(words):
        if implication[word] & ~places[word]:
            return STUCK
    for word in range(words - 1, -1, -1):
        added = implication[words + word] & ~places[word]
        if added and 64 * word + highest_bit(added) > branch:
            return 64 * word + highest_bit(added)
        places[word] |= added
        pending[word] |= added
        missing |= closure[word] ^ places[word]
    return STUCK if missing else CLOSED


@inlined
def _fire_all_with(
    work: Workspace, premises: Premises, place: int, places: Int64s, closure: Int64s, branch: int
) -> int:
    pool, page, outside = premises.pool, premises.newest_pages[place], -1
    for held in places:
        outside &= ~held
    while page:
        strides = disjoint_in_stride(pool, page + _SHARED, outside)
        while strides:
            first = page + STRIDE * lowest_bit(strides)
            slots = disjoint_in_stride(pool, first + _SKETCHES, outside)
            while slots:
                implication = pool[pool[first + _IMPLICATIONS + lowest_bit(slots)] :]
                outcome = _fire(implication, places, premises.pending, closure, branch)
                if outcome != STUCK:
                    return outcome
                slots &= slots - 1
            strides &= strides - 1
        page = pool[page + _OLDER]
        spend(work, STRIDE)
    return STUCK


@inlined
def saturate(work: Workspace, premises: Premises, places: Int64s, closure: Int64s, branch: int) -> int:
    """Adds to `places`, a closed set and `branch`, what the implications force. It stops at a place above `branch`."""
    pending, word = premises.pending, branch >> 6
    for i in range(len(pending)):
        pending[i] = 1 << (branch & 63) if i == word else 0
    while word >= 0:
        if pending[word] == 0:
            word -= 1
            continue
        bit = highest_bit(pending[word])
        pending[word] ^= 1 << bit
        outcome = _fire_all_with(work, premises, 64 * word + bit, places, closure, branch)
        if outcome != STUCK:
            return outcome
        word = branch >> 6
    return STUCK
