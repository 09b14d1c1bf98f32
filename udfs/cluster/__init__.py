"""Runs the tasks of a search on a Dask cluster. Importing this package imports neither Dask nor numba."""

from typing import TYPE_CHECKING

from sqlmine.udfs.core.errors import MiningError

if TYPE_CHECKING:
    from sqlmine.udfs.core.request import Request
    from sqlmine.udfs.core.tasks import Cluster

# SQL only chooses among these, so no query can make the process connect anywhere else.
_admitted: set[str] = set()


def admit(scheduler: str) -> None:
    """Connects, checks the workers, and lets requests name this scheduler."""
    try:
        from sqlmine.udfs.cluster.clients import checked_client
    except ModuleNotFoundError as error:
        raise MiningError(
            f"a scheduler needs Dask, and {error.name} is not installed. Install sqlmine with its extra, [cluster]."
        ) from None
    checked_client(scheduler)
    _admitted.add(scheduler)


def cluster_of(request: Request) -> Cluster | None:
    if (scheduler := request["scheduler"]) is None:
        return None
    if scheduler not in _admitted:
        raise MiningError(
            f"the variable sqlmine_scheduler is {scheduler!r}, which was not given to sqlmine.connect or "
            "sqlmine.register as scheduler. Give it there, or RESET VARIABLE sqlmine_scheduler."
        )
    from sqlmine.udfs.cluster.dask_workers import DaskWorkers
    from sqlmine.udfs.cluster.dealer import Dealer

    return Dealer(request, DaskWorkers(scheduler))
