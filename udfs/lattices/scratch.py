"""Scratch spans that start filled, or grow."""

from sqlmine.udfs.core.workspace import Workspace, new_int64s
from sqlmine.udfs.native.compiler import inlined, kernel
from sqlmine.udfs.native.spans import Int64s


@inlined
def new_filled(work: Workspace, length: int, value: int) -> Int64s:
    values = new_int64s(work, length)
    for i in range(length):
        values[i] = value
    return values


@kernel
def grown(work: Workspace, values: Int64s, needed: int) -> Int64s:
    """A copy with room for twice what is needed."""
    copy = new_int64s(work, 2 * needed)
    for i in range(len(values)):
        copy[i] = values[i]
    return copy
