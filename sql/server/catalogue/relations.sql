-- DuckDB's oids change each time the file is attached, so these count the names instead.
CREATE VIEW pg_namespace AS
SELECT
    (10000 + row_number() OVER (ORDER BY schema_name))::INTEGER AS oid,
    schema_name AS nspname, 10 AS nspowner, NULL::VARCHAR[] AS nspacl
FROM duckdb_schemas()
WHERE database_name = {{ database | literal }}
UNION ALL
SELECT 11, 'pg_catalog', 10, NULL;

CREATE VIEW __relations AS
SELECT
    (100000 + row_number() OVER (ORDER BY schema_name, name))::INTEGER AS oid, pg_namespace.oid AS namespace, listed.*
FROM (
    SELECT
        database_name, schema_name, table_name AS name, 'r' AS kind, comment, estimated_size, has_primary_key,
        NULL AS definition
    FROM duckdb_tables()
    UNION ALL
    SELECT
        database_name, schema_name, view_name, 'v', comment, -1, false,
        regexp_replace(sql, '^CREATE VIEW ("[^"]*"|[^"])*? AS ', '')
    FROM duckdb_views()
) AS listed
JOIN pg_namespace ON nspname = schema_name
WHERE database_name = {{ database | literal }};

-- The same choice of type as `column_for` in sqlmine/server/types.py.
CREATE VIEW __columns AS
WITH shaped AS (
    SELECT
        __relations.oid AS relation, listed.*,
        regexp_extract(data_type, '^[^(\[]*') AS source,
        len(regexp_extract_all(regexp_extract(data_type, '(\[\d*\])*$'), '\[')) AS dimensions
    FROM duckdb_columns() AS listed
    JOIN __relations ON (listed.database_name, listed.schema_name, table_name) = (__relations.database_name, __relations.schema_name, name)
)
SELECT
    shaped.*,
    CASE
        WHEN dimensions > 1 OR __types.oid = {{ json.oid }} THEN {{ json.oid }}
        WHEN dimensions = 1 THEN coalesce(array_oid, {{ text.array_oid }})
        ELSE coalesce(__types.oid, {{ text.oid }})
    END AS type,
    CASE WHEN source = 'DECIMAL' AND dimensions = 0 THEN numeric_precision * 65536 + numeric_scale + 4 ELSE -1 END AS modifier
FROM shaped LEFT JOIN __types ON list_contains(sources, source);

CREATE VIEW pg_attribute AS
SELECT
    relation AS attrelid, column_name AS attname, type AS atttypid, -1::SMALLINT AS attlen, column_index::SMALLINT AS attnum,
    modifier AS atttypmod, (format_type(type, NULL) LIKE '%]')::INTEGER AS attndims, NOT is_nullable AS attnotnull,
    column_default IS NOT NULL AS atthasdef, '' AS attidentity, '' AS attgenerated, false AS attisdropped,
    0 AS attcollation, 'p' AS attstorage, '' AS attcompression, -1 AS attstattarget, NULL::VARCHAR[] AS attacl
FROM __columns;

CREATE VIEW pg_attrdef AS
SELECT 0 AS oid, relation AS adrelid, column_index AS adnum, column_default AS adbin
FROM __columns
WHERE column_default IS NOT NULL;

CREATE VIEW pg_description AS
FROM (
    SELECT oid AS objoid, 1259 AS classoid, 0 AS objsubid, comment AS description FROM __relations
    UNION ALL
    SELECT relation, 1259, column_index, comment FROM __columns
)
WHERE description IS NOT NULL;

CREATE VIEW pg_tables AS
SELECT schema_name AS schemaname, name AS tablename, {{ user | literal }} AS tableowner FROM __relations WHERE kind = 'r';

CREATE VIEW pg_views AS
SELECT schema_name AS schemaname, name AS viewname, {{ user | literal }} AS viewowner, definition
FROM __relations
WHERE kind = 'v';

CREATE VIEW pg_database AS
SELECT
    1 AS oid, {{ database | literal }} AS datname, 10 AS datdba, 6 AS encoding, 'C' AS datcollate, 'C' AS datctype,
    'c' AS datlocprovider, NULL::VARCHAR AS daticulocale, false AS datistemplate, true AS datallowconn,
    0 AS dattablespace, NULL::VARCHAR[] AS datacl;

CREATE VIEW pg_roles AS
SELECT
    10 AS oid, {{ user | literal }} AS rolname, false AS rolsuper, true AS rolinherit, false AS rolcreaterole,
    false AS rolcreatedb, true AS rolcanlogin, false AS rolreplication, -1 AS rolconnlimit,
    NULL::TIMESTAMPTZ AS rolvaliduntil, false AS rolbypassrls;

CREATE VIEW pg_user AS SELECT rolname AS usename, oid AS usesysid, rolsuper AS usesuper FROM pg_roles;
CREATE VIEW pg_settings AS SELECT 'max_index_keys' AS name, '32' AS setting;

CREATE MACRO to_regclass(__name) AS CASE
    WHEN __name IN ('pg_class', 'pg_catalog.pg_class') THEN 1259
    ELSE (
        SELECT min(oid) FROM memory.pg.__relations
        WHERE replace(__name, '"', '') IN (oid::VARCHAR, schema_name || '.' || name)
            OR replace(__name, '"', '') = name AND schema_name IN memory.pg.current_schemas(false)
    )
END;
CREATE MACRO __relation_name(__relation) AS (SELECT min(name) FROM memory.pg.__relations WHERE oid = __relation);
CREATE MACRO pg_get_viewdef(__relation, pretty := true) AS
    (SELECT min(definition) FROM memory.pg.__relations WHERE oid = __relation);
CREATE MACRO col_description(__relation, __number) AS
    (SELECT min(description) FROM memory.pg.pg_description WHERE objoid = __relation AND objsubid = __number);
CREATE MACRO obj_description(__relation, catalog := NULL) AS memory.pg.col_description(__relation, 0);
CREATE MACRO pg_table_is_visible(__relation) AS
    __relation IN (SELECT oid FROM memory.pg.__relations WHERE schema_name IN memory.pg.current_schemas(false));
