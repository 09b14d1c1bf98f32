FROM ({% include "cli/list_tables.sql" %})
WHERE table_schema = 'main' AND lower(table_name) = lower({{ name | literal }})
