"""The functions in DuckDB's own shell: an extension starts Python there, which registers the usual UDFs."""
