CREATE TABLE __types AS
FROM (VALUES
    {% for type in types %}
    ({{ type.oid }}, {{ type.array_oid }}, {{ type.name | literal }}, {{ type.sql_name | literal }}, '{{ type.category }}', {{ type.sources | literal }}::VARCHAR[]),
    {% endfor %}
) AS listed(oid, array_oid, name, sql_name, category, sources);

CREATE TABLE pg_type AS
SELECT
    *, 11 AS typnamespace, 10 AS typowner, -1::SMALLINT AS typlen, 'b' AS typtype, true AS typisdefined, ',' AS typdelim,
    0 AS typrelid, false AS typnotnull, 0 AS typbasetype, -1 AS typtypmod, 0 AS typndims, 0 AS typcollation,
    NULL::VARCHAR AS typdefault, 'p' AS typstorage
FROM (
    SELECT
        oid, name AS typname, category AS typcategory, 0 AS typelem, array_oid AS typarray,
        name || 'in' AS typinput, name || 'recv' AS typreceive
    FROM __types
    UNION ALL
    SELECT array_oid, '_' || name, 'A', oid, 0, 'pg_catalog.array_in', 'array_recv' FROM __types
);

CREATE MACRO format_type(__type, __modifier) AS
    MAP {
        {% for type in types %}{{ type.oid }}: '{{ type.sql_name }}', {{ type.array_oid }}: '{{ type.sql_name }}[]', {% endfor %}

    }[__type::INTEGER].regexp_replace(
        '^numeric',
        'numeric' || CASE WHEN __modifier > 0 THEN format('({},{})', __modifier // 65536, __modifier % 65536 - 4) ELSE '' END
    );

CREATE MACRO to_regtype(__name) AS (SELECT min(oid) FROM memory.pg.__types WHERE __name IN (name, sql_name));
