"""Serves one DuckDB file, read-only, over the PostgreSQL protocol."""
