"""Writes the rules of the min-max basis, once every concept's links are known."""

from sqlmine.udfs.core.rows import put_keys, put_list, put_number, start_row
from sqlmine.udfs.core.unpack import Table, list_at, number_at
from sqlmine.udfs.core.workspace import Workspace, spend
from sqlmine.udfs.lattices.faces import Links
from sqlmine.udfs.lattices.lattice import CHUNK, Lattice, intent_of, is_owner
from sqlmine.udfs.lattices.links import link
from sqlmine.udfs.native.compiler import entry_point, inlined, kernel
from sqlmine.udfs.native.intrinsics import sign_of_products
from sqlmine.udfs.native.spans import Bytes, Int32s, Int64s
from sqlmine.udfs.native.structs import Struct
from sqlmine.udfs.shapes import Shape

# The lists are as in `Links`.
LINKS = Shape("links", ("faces", "generators"), ("concept",))


class Basis(Struct):
    """One thread's state."""

    work: Workspace
    lattice: Lattice
    links: Table
    link_rows: Int64s  # For each concept.
    keys: Int64s
    item_counts: Int64s
    is_reduced: bool
    confidence_numerator: int
    confidence_denominator: int

    ancestors: Int32s  # Room for every concept.
    last_descendants: Int32s  # For each concept: the last that found it among its ancestors.
    consequent: Int64s  # Room for every item, and one more.
    is_marked: Bytes  # For each item. All zeros between uses.
    # By a consequent's signature: the closure that was last found for it, or for another. Only a hint.
    closures: Int32s


@entry_point
def report_links(links: Links, first: int, step: int) -> None:
    work, lattice, mark = links.work, links.lattice, links.work.scratch_used
    for start in range(first * CHUNK, lattice.paths.rows, step * CHUNK):
        for path in range(start, min(start + CHUNK, lattice.paths.rows)):
            if is_owner(lattice, path):
                link(links, path)
                start_row(work, links.faces_used + len(links.generators) + 2, 1)
                put_list(work, links.faces[: links.faces_used])
                put_list(work, links.generators)
                put_number(work, lattice.concepts[path])
                work.scratch_used = mark


@inlined
def _mark(basis: Basis, items: Int64s, value: int) -> None:
    is_marked = basis.is_marked
    for item in items:
        is_marked[item] = value


@inlined
def _count_marked(basis: Basis, items: Int64s) -> int:
    marked = 0
    for item in items:
        marked += basis.is_marked[item]
    return marked


@inlined
def _climb(basis: Basis, concept: int) -> int:
    """The closure of the marked items, all of which this concept has: a parent has them too if its face has none."""
    faces, at = list_at(basis.links, 0, basis.link_rows[concept]), 0
    while at < len(faces):
        end = at + 2 + faces[at + 1]
        if _count_marked(basis, faces[at + 2 : end]):
            at = end
        else:
            concept = faces[at]
            faces, at = list_at(basis.links, 0, basis.link_rows[concept]), 0
    return concept


@inlined
def _count_of(basis: Basis, items: Int64s, concept: int) -> int:
    """The count of some of this concept's items."""
    if len(items) == 1:
        return basis.item_counts[items[0]]
    lattice, signature = basis.lattice, 0
    for item in items:
        signature += lattice.signatures[item]
    slot = signature & (len(basis.closures) - 1)
    _mark(basis, items, 1)
    hint = basis.closures[slot]
    closure = _climb(basis, hint if _count_marked(basis, intent_of(lattice, hint)) == len(items) else concept)
    basis.closures[slot] = closure
    _mark(basis, items, 0)
    return lattice.counts[closure]


@kernel
def _report_rules(basis: Basis, ancestor: int, concept: int) -> None:
    """From each generator of the ancestor, which may be the concept itself, to the rest of the concept's intent."""
    work, lattice, intent = basis.work, basis.lattice, intent_of(basis.lattice, concept)
    for path in list_at(basis.links, 1, basis.link_rows[ancestor]):
        generator, consequent, size = list_at(lattice.paths, 0, path), basis.consequent, 0
        if len(generator) == len(intent):
            continue
        _mark(basis, generator, 1)
        for item in intent:
            consequent[size] = item
            size += 1 - basis.is_marked[item]
        _mark(basis, generator, 0)
        consequent_count = _count_of(basis, consequent[:size], concept)
        start_row(work, len(intent) + 2, 3)
        put_keys(work, generator, basis.keys)
        put_keys(work, consequent[:size], basis.keys)
        put_number(work, lattice.counts[concept])
        put_number(work, lattice.counts[ancestor])
        put_number(work, consequent_count)
        spend(work, 16 * len(intent))


@inlined
def _find_ancestors(basis: Basis, concept: int) -> Int32s:
    """The concept, then those whose rules to it are confident. Counts only rise, so none lies beyond one that fails."""
    counts, ancestors, done, found = basis.lattice.counts, basis.ancestors, 0, 1
    ancestors[0], most = concept, (counts[concept], basis.confidence_denominator)
    while done < (1 if basis.is_reduced else found):
        faces, at = list_at(basis.links, 0, basis.link_rows[ancestors[done]]), 0
        while at < len(faces):
            parent, at = faces[at], at + 2 + faces[at + 1]
            is_confident = sign_of_products((most, (-counts[parent], basis.confidence_numerator))) >= 0
            if is_confident and basis.last_descendants[parent] != concept:
                ancestors[found], basis.last_descendants[parent] = parent, concept
                found += 1
        done += 1
        spend(basis.work, len(faces) + 16)
    return ancestors[:found]


@entry_point
def report_basis(basis: Basis, first: int, step: int) -> None:
    for start in range(first * CHUNK, basis.links.rows, step * CHUNK):
        for row in range(start, min(start + CHUNK, basis.links.rows)):
            concept = number_at(basis.links, 0, row)
            for ancestor in _find_ancestors(basis, concept):
                _report_rules(basis, ancestor, concept)
