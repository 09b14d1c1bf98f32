"""SQL-native pattern mining on DuckDB."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from sqlmine.registration import connect, register

__all__ = ["connect", "register"]


def __getattr__(name: str) -> Any:
    """Imports DuckDB on first use, since the Python inside DuckDB's shell does without it."""
    if name not in __all__:
        raise AttributeError(f"module 'sqlmine' has no attribute {name!r}")
    return getattr(import_module("sqlmine.registration"), name)
