"""The nodes of the search as roots of tasks."""

from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np

from sqlmine.udfs.core.tasks import Root
from sqlmine.udfs.core.workspace import Workspace
from sqlmine.udfs.itemsets.lists import new_batch
from sqlmine.udfs.itemsets.nodes import WORD, Node, Search
from sqlmine.udfs.itemsets.search import explore


def open_root(work: Workspace, ground: Node, **settings: Any) -> Root:
    """The settings are fields of `Search`."""
    new_search = partial(_new_search, len(ground.live) + WORD, settings)  # Vector steps reach past the last item.
    return _open(new_search, new_search(work), ground, 0)


def _open(new_search: Callable[[Workspace], Search], first: Search, parent: Node, branch: int) -> Root:
    explore(first, parent, branch, 0)
    node = first.opened

    def search_on(work: Workspace) -> Search:
        return first if work is first.work else new_search(work)

    return Root(
        first.opened_branches,
        prepare=lambda work: partial(explore, search_on(work), node),
        descend=lambda work, branch: _open(new_search, search_on(work), node, branch),
    )


def _new_search(places: int, settings: dict[str, Any], work: Workspace) -> Search:
    return Search(
        work=work,
        totals=np.zeros(places, np.int64),
        touched=np.zeros(places, np.uint8),
        batch=new_batch(places),
        **settings,
    )
