"""Python's side of a workspace: it owns the scratch memory, and takes the kernels' calls."""

import ctypes
import math
import weakref
from collections.abc import Callable

import numpy as np

from sqlmine.udfs.core.results import Results
from sqlmine.udfs.core.workspace import FUEL, Workspace

_FIRST_SCRATCH = 1 << 20
_LEAST_GRANT = 1 << 18
_Callback = ctypes.CFUNCTYPE(ctypes.c_int64, ctypes.c_int64, ctypes.c_int64)
_NO_RESULTS = Results(0, 0, 0, "")

# Takes the desk, the request and its amount. False makes the kernel unwind.
Serve = Callable[["Desk", int, int], bool]


def _refuse(*_: object) -> bool:
    return False


class Desk:
    """One search after another may use it, since setting one up costs more than a small search."""

    def __init__(self) -> None:
        this = weakref.proxy(self)  # With no cycle, the memory is freed at once.
        self._callback = _Callback(lambda request, amount: this.answer(request, amount))
        self.work = Workspace(runner=ctypes.cast(self._callback, ctypes.c_void_p).value)
        self.scratch: list[np.ndarray] = []
        self.size = 0  # The most scratch memory that kernels may have touched.
        self.deadline = math.inf  # From then on, a task that can pause is asked to.
        self.left: list[int] = []  # What it then tells `leave`.
        self.results = _NO_RESULTS
        self._serve: Serve = _refuse

    def open(self, results: Results, serve: Serve) -> None:
        self.results, self._serve, self.left = results, serve, []
        self.work.fuel, self.work.scratch_used, self.work.is_late = FUEL, 0, False
        results.attach(self.work)

    def answer(self, request: int, amount: int) -> bool:
        return self._serve(self, request, amount)

    def grow(self, used: int) -> None:
        """Grants a little more than is used, so that `size` keeps close to the pages that are touched."""
        work = self.work
        if not self.scratch or used > len(self.scratch[-1]):
            # Spans in the old memory stay valid.
            self.scratch.append(np.empty(max(2 * used, _FIRST_SCRATCH), np.uint8))
            work.scratch_address, work.scratch_size = self.scratch[-1].ctypes.data, 0
        granted = min(used + max(used // 8, _LEAST_GRANT), len(self.scratch[-1]))
        self.size += granted - work.scratch_size
        work.scratch_size = granted

    def close(self) -> None:
        self.results, self._serve, self.deadline = _NO_RESULTS, _refuse, math.inf
        if self.size > _FIRST_SCRATCH:
            self.scratch, self.size, self.work.scratch_size = [], 0, 0
