"""A search as tasks, which are the same on threads and on a cluster."""

from collections.abc import Callable
from typing import Any, NamedTuple, Protocol

import numpy as np

from sqlmine.udfs.core.results import Results
from sqlmine.udfs.core.workspace import Workspace

# Searches the branches `first`, `first + step` and so on. Tasks share nothing that changes.
Task = Callable[[int, int], None]

TASKS_PER_THREAD = 64


class Root(NamedTuple):
    """An opened node. It lives in the scratch memory of the workspace that opened it."""

    branches: int
    # Each thread calls it once.
    prepare: Callable[[Workspace], Task]
    # A number for each branch, which its task fills in.
    tallies: np.ndarray | None = None
    # Opens a branch as a root of its own. Only a search that has it may pause.
    descend: Callable[[Workspace, int], Root] | None = None


class Plan(NamedTuple):
    """All that another process needs to open the same root. Opening changes neither `data` nor `settings`."""

    open_root: Callable[..., Root]  # A module's function of a workspace, the data and the settings.
    data: Any  # What is large, and stays the same object from one search of a call to the next.
    settings: dict[str, Any]

    def open(self, work: Workspace) -> Root:
        return self.open_root(work, self.data, **self.settings)


class Cluster(Protocol):
    def run(self, plan: Plan, root: Root, results: Results, check_in: Callable[[int, int], None]) -> None:
        """Runs the root's tasks elsewhere. It often checks in with the number that are done, and that of all."""

    def close(self) -> None: ...
