"""What a call's searches have taken of the memory limit."""

import threading

from sqlmine.udfs.core.desk import Desk
from sqlmine.udfs.core.errors import MiningError
from sqlmine.udfs.core.request import Request


class Budget:
    def __init__(self, request: Request) -> None:
        self._limit, self._narrowing = request.memory_limit, request.narrowing
        self._lock = threading.Lock()
        self._held = 0
        # Those in use. Their scratch memory counts, and so do the results that they write to.
        self.desks: set[Desk] = set()

    def check(self, more: int = 0) -> None:
        desks = self.desks.copy()
        taken = sum(desk.size for desk in desks) + sum(each.size_here for each in {desk.results for desk in desks})
        if more + self._held + taken > self._limit:
            raise MiningError(
                f"the search needs more than the memory_limit of {self._limit / 2**20:,.0f} MiB. "
                f"Raise it with SET memory_limit, or ask for less with {self._narrowing}."
            )

    def take(self, size: int) -> None:
        with self._lock:
            self.check(size)
            self._held += size

    def give_back(self, size: int) -> None:
        with self._lock:
            self._held -= size

    def refused_by_system(self) -> MiningError:
        return MiningError(
            "the system has no more memory for the search, though memory_limit allows more. "
            f"Free some, or ask for less with {self._narrowing}."
        )
