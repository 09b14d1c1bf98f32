-- These list only the served database, and name PostgreSQL's types.
CREATE SCHEMA memory.information;

CREATE VIEW memory.information.schemata AS
FROM system.information_schema.schemata WHERE catalog_name = {{ database | literal }};

{% for name in ("tables", "views") %}
CREATE VIEW memory.information.{{ name }} AS
FROM system.information_schema.{{ name }} WHERE table_catalog = {{ database | literal }};
{% endfor %}

CREATE VIEW memory.information.columns AS
SELECT
    database_name AS table_catalog, schema_name AS table_schema, table_name, column_name,
    column_index AS ordinal_position, column_default, CASE WHEN is_nullable THEN 'YES' ELSE 'NO' END AS is_nullable,
    CASE WHEN typcategory = 'A' THEN 'ARRAY' ELSE memory.pg.format_type(type, NULL) END AS data_type,
    character_maximum_length, NULL::INTEGER AS character_octet_length, numeric_precision, numeric_precision_radix,
    numeric_scale, NULL::INTEGER AS datetime_precision, NULL::VARCHAR AS collation_name,
    database_name AS udt_catalog, 'pg_catalog' AS udt_schema, typname AS udt_name,
    'NO' AS is_identity, 'NEVER' AS is_generated, 'NO' AS is_updatable
FROM memory.pg.__columns JOIN memory.pg.pg_type ON oid = type;

USE memory.main;
