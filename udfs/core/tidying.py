"""Merges repeated lines, for the miners that read degrees or utilities."""

import numpy as np

from sqlmine.udfs.core.baskets import Baskets
from sqlmine.udfs.native.compiler import entry_point
from sqlmine.udfs.native.spans import Int32s
from sqlmine.udfs.native.structs import Struct

_UNSEEN, _SEEN = -2, -1


class _Places(Struct):
    of_item: Int32s  # Where each item was last written.


@entry_point
def _merge_repeats(baskets: Baskets, places: _Places) -> int:
    starts, items, degrees, utilities = baskets.starts, baskets.items, baskets.degrees, baskets.utilities
    place_of, no_item, kept = places.of_item, len(baskets.keys), 0
    for basket in range(baskets.total):
        first, starts[basket] = starts[basket], kept
        for line in range(first, starts[basket + 1]):
            item = items[line]
            if item == no_item or (len(degrees) and degrees[line] == 0):
                place_of[item] = max(place_of[item], _SEEN)
                continue
            is_new = place_of[item] < starts[basket]
            at = place_of[item] = kept if is_new else place_of[item]
            items[at] = item
            kept += is_new
            if len(degrees):
                degrees[at] = degrees[line] if is_new else max(degrees[at], degrees[line])
            if len(utilities):
                utilities[at] = utilities[line] if is_new else utilities[at] + utilities[line]
    starts[baskets.total] = kept
    return kept


@entry_point
def _reduce_scale(baskets: Baskets) -> None:
    degrees, divisor = baskets.degrees, baskets.scale
    inverse = 1 / divisor
    for degree in degrees:
        if int(degree * inverse + 0.5) * divisor != degree:
            while degree:
                divisor, degree = degree, divisor % degree
            inverse = 1 / divisor
    for line in range(len(degrees)):
        degrees[line] = int(degrees[line] * inverse + 0.5)
    baskets.count_scale = baskets.scale = baskets.scale // divisor


def tidy(baskets: Baskets) -> np.ndarray:
    """Leaves each basket its distinct items of degree above 0, with their highest degree and summed utility.

    The scale becomes the smallest that holds every degree, so it is 1 for crisp data.
    Returns whether the source has each item at all, if only to degree 0.
    """
    places = np.full(len(baskets.keys) + 1, _UNSEEN, np.int32)
    kept = _merge_repeats(baskets, _Places(of_item=places))
    baskets.items, baskets.degrees = baskets.items[:kept], baskets.degrees[:kept]
    baskets.utilities = baskets.utilities[:kept]
    _reduce_scale(baskets)
    return places[:-1] != _UNSEEN
