"""A dbt-duckdb plugin: list this module under `plugins` in profiles.yml."""

from dbt.adapters.duckdb.plugins import BasePlugin
from duckdb import DuckDBPyConnection

from sqlmine.registration import register


class Plugin(BasePlugin):
    def configure_cursor(self, cursor: DuckDBPyConnection) -> None:
        """dbt runs each model on a cursor, and temporary macros leave nothing in the file."""
        register(cursor)
