"""What is known of one concept: its generators, and its faces. A face is what it has and a parent lacks.

The faces are exactly the minimal sets that meet every path to the concept.
"""

import numpy as np

from sqlmine.udfs.core.workspace import Workspace
from sqlmine.udfs.lattices.lattice import NONE, Lattice, concept_with, expect_look_up
from sqlmine.udfs.lattices.scratch import grown
from sqlmine.udfs.native.compiler import inlined
from sqlmine.udfs.native.spans import Int64s
from sqlmine.udfs.native.structs import Struct


class Links(Struct):
    """One thread's state. What `link` finds lasts until the caller frees its scratch memory."""

    work: Workspace
    lattice: Lattice

    generators: Int64s  # Paths, in order.
    faces: Int64s  # For each parent: its number, the length of its face, and the face's items.
    faces_used: int
    parents: int

    # For the concept in hand. Each item of its paths has a column.
    signature: int
    items: Int64s  # For each column.
    column_of: Int64s  # For each item; NONE between uses.

    # For transversals.py: `words` words hold a bit for each path.
    words: int
    holders: Int64s  # For each column: the paths that hold it,
    needers: Int64s  # and those that have met a face in one item only, while it was in that face.


def new_links(work: Workspace, lattice: Lattice) -> Links:
    return Links(work=work, lattice=lattice, column_of=np.full(len(lattice.signatures), NONE))


@inlined
def add_face(links: Links, items: Int64s) -> None:
    """The parent's signature stands in for its number, until `name_parents`."""
    lattice, start, signature = links.lattice, links.faces_used, links.signature
    links.faces_used, links.parents = start + 2 + len(items), links.parents + 1
    if links.faces_used > len(links.faces):
        links.faces = grown(links.work, links.faces, links.faces_used)
    for i in range(len(items)):
        links.faces[start + 2 + i] = items[i]
        signature -= lattice.signatures[items[i]]
    links.faces[start], links.faces[start + 1] = signature, len(items)
    expect_look_up(lattice, signature)


@inlined
def name_parents(links: Links) -> None:
    faces, at = links.faces, 0
    while at < links.faces_used:
        faces[at] = concept_with(links.lattice, faces[at])
        at += 2 + faces[at + 1]
