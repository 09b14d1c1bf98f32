"""Sorting in kernels. Most lists are short and nearly in order."""

from sqlmine.udfs.native.compiler import inlined, kernel
from sqlmine.udfs.native.spans import Int64s

_SHORT = 24


@kernel
def _shell_sort(values: Int64s) -> None:
    gap = len(values)
    while gap > 1:
        gap = 1 if gap < 5 else (5 * gap - 1) // 11
        for i in range(gap, len(values)):
            value, at = values[i], i
            while at >= gap and values[at - gap] > value:
                values[at] = values[at - gap]
                at -= gap
            values[at] = value


@inlined
def sort(values: Int64s, in_order: int) -> None:
    """Sorts ascending, given that the first `in_order` values already are."""
    if len(values) - in_order > _SHORT:
        _shell_sort(values)
        return
    for end in range(in_order, len(values)):
        # An insertion with no jumps to mispredict: the larger of each pair moves on.
        moving = values[end]
        for i in range(end):
            held = values[i]
            values[i] = min(held, moving)
            moving = max(held, moving)
        values[end] = moving
