-- Each key also stands for its index, under the same oid.
CREATE VIEW __keys AS
SELECT
    (1000000 + row_number() OVER (ORDER BY __relations.oid, constraint_index))::INTEGER AS oid,
    __relations.oid AS relation, namespace, constraint_name, constraint_text, lower(constraint_type[1]) AS kind,
    list_transform(constraint_column_indexes, lambda position: (position + 1)::SMALLINT) AS numbers,
    constraint_column_names AS names, referenced_table, referenced_column_names
FROM duckdb_constraints() AS listed
JOIN __relations ON (listed.database_name, listed.schema_name, table_name) = (__relations.database_name, __relations.schema_name, name)
WHERE constraint_type IN ('PRIMARY KEY', 'UNIQUE', 'FOREIGN KEY');

CREATE VIEW pg_constraint AS
SELECT
    own.oid, own.constraint_name AS conname, own.namespace AS connamespace, own.kind AS contype, false AS condeferrable,
    false AS condeferred, true AS convalidated, own.relation AS conrelid, 0 AS contypid,
    coalesce(target.oid, own.oid) AS conindid, 0 AS conparentid, coalesce(target.relation, 0) AS confrelid,
    'a' AS confupdtype, 'a' AS confdeltype, 's' AS confmatchtype, own.numbers AS conkey, target.numbers AS confkey,
    NULL::VARCHAR AS conbin
FROM __keys AS own
LEFT JOIN __relations ON __relations.namespace = own.namespace AND lower(name) = lower(own.referenced_table)
LEFT JOIN __keys AS target
    ON target.relation = __relations.oid AND target.kind <> 'f' AND target.names = own.referenced_column_names;

CREATE VIEW pg_index AS
SELECT
    oid AS indexrelid, relation AS indrelid, len(numbers)::SMALLINT AS indnatts, indnatts AS indnkeyatts,
    true AS indisunique, false AS indnullsnotdistinct, kind = 'p' AS indisprimary, false AS indisexclusion,
    false AS indisclustered, true AS indisvalid, false AS indisreplident, numbers AS indkey,
    list_transform(numbers, lambda _: 0) AS indoption, indoption AS indclass, indoption AS indcollation,
    NULL::VARCHAR AS indexprs, NULL::VARCHAR AS indpred
FROM __keys
WHERE kind <> 'f';

CREATE VIEW pg_class AS
SELECT
    *, 0 AS reltype, 0 AS reloftype, 10 AS relowner, 0 AS reltablespace, 0 AS relpages, 0 AS reltoastrelid,
    'p' AS relpersistence, 0 AS relchecks, false AS relhasrules, false AS relhastriggers, false AS relhassubclass,
    false AS relrowsecurity, false AS relforcerowsecurity, 'd' AS relreplident, false AS relispartition,
    NULL::VARCHAR[] AS relacl, NULL::VARCHAR[] AS reloptions, NULL::VARCHAR AS relpartbound
FROM (
    SELECT
        oid, name AS relname, namespace AS relnamespace, kind AS relkind, estimated_size::FLOAT AS reltuples,
        has_primary_key AS relhasindex, 0 AS relam
    FROM __relations
    UNION ALL
    SELECT oid, constraint_name, namespace, 'i', -1, false, 403 FROM __keys WHERE kind <> 'f'
);

CREATE VIEW pg_am AS SELECT 403 AS oid, 'btree' AS amname;

CREATE MACRO pg_get_constraintdef(__key, pretty := true) AS
    (SELECT min(regexp_replace(constraint_text, '^(PRIMARY KEY|UNIQUE)\(', '\1 (')) FROM memory.pg.__keys WHERE oid = __key);
CREATE MACRO pg_get_indexdef(__key, __position := 0, pretty := true) AS (
    SELECT min(CASE WHEN __position > 0 THEN names[__position] ELSE 'USING btree (' || array_to_string(names, ', ') || ')' END)
    FROM memory.pg.__keys
    WHERE oid = __key
);
