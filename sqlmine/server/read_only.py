"""Lets through a single SELECT that only reads.

DuckDB's own switches already keep out files, extensions and settings. They do not cover table functions such as
`enable_logging`, nor our UDFs, whose arguments set their own limits. So the parsed query is checked too.
"""

import json
from typing import Any

import duckdb
from pg_mimic.errors import SYNTAX_ERROR, PgError

from sqlmine.catalogue import FUNCTIONS
from sqlmine.declaration import FilePath
from sqlmine.templates import render
from sqlmine.udfs import UDFS

FORBIDDEN = "42501"
_READ_ONLY = "25006"
_READING_NODES = {"SELECT_NODE", "SET_OPERATION_NODE", "RECURSIVE_CTE_NODE", "CTE_NODE"}
# Any other of DuckDB's table functions is refused, and so is one that a later DuckDB adds.
_HARMLESS = {
    *("range", "generate_series", "unnest", "repeat", "repeat_row", "json_each", "json_tree", "query_table"),
    *("pg_timezone_names", "pragma_table_info", "pragma_version", "duckdb_keywords", "duckdb_functions"),
    *("duckdb_schemas", "duckdb_tables", "duckdb_views", "duckdb_columns", "duckdb_constraints", "duckdb_indexes"),
}


class Gate:
    def __init__(self, connection: duckdb.DuckDBPyConnection) -> None:
        built_in = {name for (name,) in connection.execute(render("server/table_functions.sql")).fetchall()}
        readers = {
            function.name
            for function in FUNCTIONS.values()
            if any(isinstance(parameter.kind, FilePath) for parameter in function.parameters)
        }
        self._refused = (built_in - _HARMLESS) | readers | {udf.name for udf in UDFS} | {"write_log"}

    def check(self, cursor: duckdb.DuckDBPyConnection, sql: str) -> None:
        ((tree,),) = cursor.execute(render("server/parse.sql", query=sql)).fetchall()
        try:
            parsed = json.loads(tree, object_hook=self._check_node)
        except RecursionError:
            raise PgError("54001", "the query is nested too deeply.") from None
        if parsed["error"] and parsed["error_type"] == "parser":
            raise PgError(SYNTAX_ERROR, parsed["error_message"])
        if parsed["error"] or len(parsed["statements"]) != 1:
            raise _not_a_select()

    def _check_node(self, node: dict[str, Any]) -> dict[str, Any]:
        if "cte_map" in node and node["type"] not in _READING_NODES:
            raise _not_a_select()
        if (name := str(node.get("function_name")).lower()) in self._refused:
            raise PgError(FORBIDDEN, f"{name} is not allowed: this server reads its database and nothing else.")
        return node


def _not_a_select() -> PgError:
    return PgError(_READ_ONLY, "this server is read-only, and runs only SELECT. A PIVOT must list its values with IN.")
