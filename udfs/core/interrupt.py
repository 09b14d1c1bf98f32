"""Lets Ctrl-C, or a server's cancel, reach a search.

DuckDB waits for a UDF to return, and Python runs its signal handlers only on the main thread, which may be inside
DuckDB. So while a search runs, a native handler notes the signal; afterwards it is passed on to the usual handler.
"""

import ctypes
import signal
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import cache
from typing import Any

from llvmlite import binding, ir
from numba import types
from numba.core.ccallback import CFunc

from sqlmine.udfs.core.cancelled import cancelled_connections
from sqlmine.udfs.native.compiler import disk_cache
from sqlmine.udfs.native.intrinsics import operation

_FLAG_SYMBOL = "sqlmine_interrupted"
_flag = ctypes.c_int32()
binding.add_symbol(_FLAG_SYMBOL, ctypes.addressof(_flag))

# Unlike signal.signal, this works on any thread.
_set_handler = ctypes.PYFUNCTYPE(ctypes.c_size_t, ctypes.c_int, ctypes.c_size_t)(("PyOS_setsig", ctypes.pythonapi))

_lock = threading.Lock()
_usual_handlers: list[int] = []  # One entry for each running search; the first is the one to restore.


@operation(types.none)
def _raise_flag(context: Any, builder: Any) -> None:
    builder.store(ir.IntType(32)(1), ir.GlobalVariable(builder.module, ir.IntType(32), _FLAG_SYMBOL))


def _on_signal(_: int) -> None:
    _raise_flag()


@cache
def _native_handler() -> Any:
    handler: Any = CFunc(_on_signal, ((types.intc,), types.void), locals={}, options={})
    handler._cache = disk_cache(_on_signal)
    handler.compile()
    return handler


@contextmanager
def catching_interrupts(connection: int | None = None) -> Iterator[Callable[[], bool]]:
    """Yields a function that tells whether Ctrl-C was pressed, or this `current_connection_id()` was cancelled."""
    with _lock:
        _usual_handlers.append(_usual_handlers[0] if _usual_handlers else _take_over())
    try:
        yield lambda: bool(_flag.value) or connection in cancelled_connections
    finally:
        with _lock:
            usual_handler = _usual_handlers.pop()
            if not _usual_handlers:
                _hand_back(usual_handler)


def _take_over() -> int:
    usual_handler = _set_handler(signal.SIGINT, _native_handler().address)
    if usual_handler == signal.SIG_IGN:
        _set_handler(signal.SIGINT, usual_handler)
    return usual_handler


def _hand_back(usual_handler: int) -> None:
    _set_handler(signal.SIGINT, usual_handler)
    if _flag.value:
        _flag.value = 0
        signal.raise_signal(signal.SIGINT)
