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

NewSearch = Callable[[Workspace], Search]


def open_root(
    work: Workspace, ground: Node, build_lists: Callable[[NewSearch, Search, Node], None] | None = None, **settings: Any
) -> Root:
    """The settings are fields of `Search`."""
    new_search = partial(_new_search, len(ground.live) + WORD, settings)  # Vector steps reach past the last item.
    first = new_search(work)
    first.may_leave_lists = build_lists is not None
    explore(first, ground, 0, 0)
    if build_lists and first.has_left_lists:
        build_lists(new_search, first, ground)
    first.may_leave_lists = first.has_left_lists = False
    return _opened(new_search, first)


def _descend(new_search: NewSearch, search: Search, parent: Node, branch: int) -> Root:
    explore(search, parent, branch, 0)
    return _opened(new_search, search)


def _opened(new_search: NewSearch, first: Search) -> Root:
    node = first.opened

    def search_on(work: Workspace) -> Search:
        return first if work is first.work else new_search(work)

    return Root(
        first.opened_branches,
        prepare=lambda work: partial(explore, search_on(work), node),
        descend=lambda work, branch: _descend(new_search, search_on(work), node, branch),
    )


def _new_search(places: int, settings: dict[str, Any], work: Workspace) -> Search:
    return Search(
        work=work,
        totals=np.zeros(places, np.int64),
        touched=np.zeros(places, np.uint8),
        batch=new_batch(places),
        **settings,
    )
