"""SQL-native pattern mining on DuckDB."""

from sqlmine.registration import connect, register

__all__ = ["connect", "register"]
