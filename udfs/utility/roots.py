"""The nodes of a utility search as roots of tasks."""

from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np

from sqlmine.udfs.core.tasks import Root
from sqlmine.udfs.core.workspace import Workspace
from sqlmine.udfs.utility.nodes import WORD, Node, Search
from sqlmine.udfs.utility.rules import Rules
from sqlmine.udfs.utility.search import Ground, explore, open_root


def open_baskets(work: Workspace, data: tuple[Node, Rules], is_live: np.ndarray, **settings: Any) -> Root:
    """The data is the baskets as a list node, and what rules need of them. The settings are fields of `Search`."""
    node, rules = data
    new_search = partial(_new_search, len(is_live) + WORD, rules=rules, **settings)
    first = new_search(work=work)
    first.root_branches = open_root(first, Ground(node=node, is_live=is_live.astype(np.uint8)), int(is_live.sum()))
    return _as_root(new_search, first)


def _as_root(new_search: Callable[..., Search], opened: Search) -> Root:
    def descend(work: Workspace, branch: int) -> Root:
        search = new_search(work=work, root=opened.root)
        explore(search, branch, 0)
        return _as_root(new_search, search)

    return Root(
        opened.root_branches, lambda work: partial(explore, new_search(work=work, root=opened.root)), descend=descend
    )


def _new_search(places: int, **fields: Any) -> Search:
    return Search(
        tallies=np.zeros((places, 3), np.int64),
        places=np.zeros(places, np.int32),
        marks=np.zeros(places // WORD + 1, np.int64),
        is_out=np.zeros(places, np.uint8),
        is_touched=np.zeros(places, np.uint8),
        is_taken=np.zeros(places, np.uint8),
        columns=np.empty(places, np.int64),
        spare=np.empty(places, np.int64),
        **fields,
    )
