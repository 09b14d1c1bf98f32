"""DuckDB's `interrupt` waits for a UDF, so a server also lists the connection here, where its search looks."""

cancelled_connections: set[int] = set()
