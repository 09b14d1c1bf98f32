ATTACH {{ path | literal }} AS {{ name | identifier }} (TYPE duckdb, READ_ONLY)
