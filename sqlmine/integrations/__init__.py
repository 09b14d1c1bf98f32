"""Hooks for tools that open DuckDB in their own Python process."""
