SELECT
    table_schema,
    table_name,
    CASE WHEN table_schema = 'main' THEN table_name ELSE table_schema || '.' || table_name END AS short_name
FROM information_schema.tables
WHERE table_catalog = current_database()
ORDER BY short_name
