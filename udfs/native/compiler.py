"""How kernels are compiled and cached. A kernel's annotations are its one signature."""

import hashlib
import operator
import pickle
import re
from collections.abc import Callable
from contextlib import suppress
from functools import cache, wraps
from pathlib import Path
from typing import Any, cast, get_type_hints

from numba import config
from numba.core import event
from numba.core.caching import FunctionCache, NullCache
from numba.core.registry import CPUDispatcher
from numba.core.typing.templates import Signature

from sqlmine.udfs.native.pipeline import Pipeline
from sqlmine.udfs.native.structs import numba_type
from sqlmine.udfs.status import announce_compiling

_IMPORT = re.compile(rb"^from sqlmine\.udfs\.([\w.]+) import", re.MULTILINE)
_CACHE_FAULTS = (OSError, EOFError, pickle.UnpicklingError)

# Kernels own no Python memory, so they do without reference counting.
_OPTIONS = {"nopython": True, "error_model": "numpy", "_nrt": False, "no_cfunc_wrapper": True}


class _Kernel(CPUDispatcher):
    """Compiles on first use, for the annotated signature alone: literal arguments make no further copies."""

    def __init__(self, function: Callable[..., Any], **options: bool) -> None:
        super().__init__(function, targetoptions=_OPTIONS | options, pipeline_class=Pipeline)

    def add_overload(self, compiled: Any) -> None:
        """Python never calls the dispatcher, and an inner kernel has no machine code to give it."""
        self.overloads[tuple(compiled.signature.args)] = compiled

    def declared_signature(self) -> Signature:
        *parameters, result = map(numba_type, get_type_hints(self.py_func, include_extras=True).values())
        return result(*parameters)

    def get_call_template(self, args: Any, keywords: Any) -> Any:
        if not self.overloads:
            self.compile(self.declared_signature())
            self.disable_compile()
        return super().get_call_template(args, keywords)


def kernel[**P, R](function: Callable[P, R]) -> Callable[P, R]:
    """A compiled function that only other kernels call."""
    return cast(Callable[P, R], _Kernel(function, no_cpython_wrapper=True, forceinline=False))


def inlined[**P, R](function: Callable[P, R]) -> Callable[P, R]:
    """A small kernel that always becomes part of its caller."""
    return cast(Callable[P, R], _Kernel(function, no_cpython_wrapper=True, forceinline=True))


def entry_point[**P, R](function: Callable[P, R]) -> Callable[P, R]:
    """A kernel that Python calls with structs and integers. It releases the GIL, and is cached on disk."""

    @cache
    def compiled() -> Callable[..., R]:
        dispatcher = _Kernel(function, nogil=True)
        dispatcher._cache = disk_cache(function)
        with event.install_listener("numba:compile", _CompileNotice()):
            return dispatcher.compile(dispatcher.declared_signature())

    @wraps(function)
    def call(*args: Any) -> R:
        return compiled()(*map(operator.index, args))

    return cast(Callable[P, R], call)


class _ForgivingCache(FunctionCache):
    """A full disk, or a file that a power cut left unfinished, costs a compilation and no more."""

    def load_overload(self, signature: Any, context: Any) -> Any:
        try:
            return super().load_overload(signature, context)
        except _CACHE_FAULTS:
            with suppress(OSError):
                self.flush()
            return None

    def save_overload(self, signature: Any, compiled: Any) -> None:
        with suppress(*_CACHE_FAULTS):
            super().save_overload(signature, compiled)


def disk_cache(function: Callable[..., Any]) -> Any:
    """Beside the source, else in the user's cache folder. If neither can be written, each process compiles anew."""
    _name_for_cache(function)
    try:
        return _ForgivingCache(function)
    except RuntimeError:
        return NullCache()


def _name_for_cache(function: Callable[..., Any]) -> None:
    """Numba notices changes only in a function's own file, so the name carries a digest of all that it imports."""
    sources = sorted(_with_imports(Path(function.__code__.co_filename), set()))
    digest = hashlib.sha256(b"".join([b"checked" if config.BOUNDSCHECK else b"", *map(_source, sources)]))
    function.__qualname__ = f"{function.__name__}_{digest.hexdigest()[:12]}"


@cache
def _source(path: Path) -> bytes:
    return path.read_bytes()


def _with_imports(path: Path, found: set[Path]) -> set[Path]:
    """A folder that is imported from stands for all its files."""
    for file in path.glob("*.py") if path.is_dir() else [path.with_suffix(".py")]:
        if file not in found:
            found.add(file)
            for module in _IMPORT.findall(_source(file)):
                _with_imports(Path(__file__).parents[1].joinpath(*module.decode().split(".")), found)
    return found


class _CompileNotice(event.Listener):
    def on_start(self, _: event.Event) -> None:
        announce_compiling()

    def on_end(self, _: event.Event) -> None:
        pass
