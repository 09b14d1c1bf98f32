"""Works out each item's nodes in a taxonomy. Sent as nested lists, they would take longer than many a search."""

import numpy as np

from sqlmine.udfs.core.baskets import MAX_LINES


def lineages_of(leaves: np.ndarray, first_leaves: np.ndarray, last_leaves: np.ndarray) -> np.ndarray | None:
    """For each of these leaves, a row of the nodes whose ranges hold it. Both count from 1. None if they do not fit."""
    if len(first_leaves) != len(last_leaves) or max(leaves.max(), last_leaves.max()) > len(leaves):
        return None
    sizes = last_leaves - first_leaves + 1
    if sizes.min() < 1 or sizes.sum() % len(leaves) or sizes.sum() > MAX_LINES:
        return None
    nodes = np.repeat(np.arange(1, len(sizes) + 1), sizes)
    held_leaves = np.arange(len(nodes)) - np.repeat(np.cumsum(sizes) - last_leaves - 1, sizes)
    return nodes[np.argsort(held_leaves, kind="stable")].reshape(len(leaves), -1)[leaves - 1]
