"""Extends baskets with their items' ancestors, so that the search mines every level of a taxonomy at once."""

import numpy as np

from sqlmine.udfs.core.baskets import MAX_LINES, Baskets
from sqlmine.udfs.core.errors import MiningError
from sqlmine.udfs.core.request import Request


def add_ancestors(request: Request, baskets: Baskets) -> None:
    """With a taxonomy, replaces each line by one for each node on its item's path. Keys become those of nodes."""
    lineages = request.for_each_item("lineages", baskets.keys)
    if lineages is None:
        return
    depth, lines = lineages.shape[1], len(baskets.items)
    if lines * depth > MAX_LINES:
        raise MiningError(
            f"the source's {lines:,} rows make {lines * depth:,} with their ancestors, and the limit is {MAX_LINES:,}. "
            "Filter it, or give fewer levels."
        )
    keys, places = np.unique(lineages, return_inverse=True)
    no_item = np.full(depth, len(keys))
    paths = np.append(places, no_item).astype(np.int32).reshape(-1, depth)
    baskets.items = paths.take(np.asarray(baskets.items), axis=0).ravel()
    baskets.starts = np.asarray(baskets.starts) * np.int32(depth)
    baskets.degrees = np.repeat(np.asarray(baskets.degrees), depth)
    baskets.keys = keys
