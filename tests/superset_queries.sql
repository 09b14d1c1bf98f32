-- What Apache Superset 6.1 sent while connecting, browsing, running SQL Lab and drawing two charts.
-- A comment before a query gives a value of its first row. {oid} stands for the table price_list.

BEGIN;

SELECT t.oid, typarray FROM pg_type t JOIN pg_namespace ns ON typnamespace = ns.oid WHERE typname = 'hstore';

ROLLBACK;

-- PostgreSQL 15.0
select pg_catalog.version();

-- main
select current_schema();

-- read committed
show transaction isolation level;

-- on
show standard_conforming_strings;

SELECT 1;

-- shop
SELECT datname FROM pg_database WHERE datistemplate = false;

-- archive
SELECT nspname FROM pg_namespace WHERE nspname NOT LIKE 'pg_%' ORDER BY nspname;

SELECT c.relname FROM pg_class c JOIN pg_namespace n ON n.oid = c.relnamespace WHERE n.nspname = 'main' AND c.relkind
in ('r', 'p');

SELECT c.relname FROM pg_class c JOIN pg_namespace n ON n.oid = c.relnamespace WHERE n.nspname = 'main' AND c.relkind
= 'f';

-- rules
SELECT c.relname FROM pg_class c JOIN pg_namespace n ON n.oid = c.relnamespace WHERE n.nspname = 'main' AND c.relkind
IN ('v', 'm');

SELECT c.oid FROM pg_catalog.pg_class c LEFT JOIN pg_catalog.pg_namespace n ON n.oid = c.relnamespace WHERE (n.nspname
= 'main') AND c.relname = 'rules' AND c.relkind in ('r', 'v', 'm', 'f', 'p');

-- product
SELECT a.attname, pg_catalog.format_type(a.atttypid, a.atttypmod), ( SELECT pg_catalog.pg_get_expr(d.adbin, d.adrelid)
FROM pg_catalog.pg_attrdef d WHERE d.adrelid = a.attrelid AND d.adnum = a.attnum AND a.atthasdef ) AS DEFAULT,
a.attnotnull, a.attrelid as table_oid, pgd.description as comment, a.attgenerated as generated, (SELECT
json_build_object( 'always', a.attidentity = 'a', 'start', s.seqstart, 'increment', s.seqincrement, 'minvalue',
s.seqmin, 'maxvalue', s.seqmax, 'cache', s.seqcache, 'cycle', s.seqcycle) FROM pg_catalog.pg_sequence s JOIN
pg_catalog.pg_class c on s.seqrelid = c."oid" WHERE c.relkind = 'S' AND a.attidentity != '' AND s.seqrelid =
pg_catalog.pg_get_serial_sequence( a.attrelid::regclass::text, a.attname )::regclass::oid ) as identity_options FROM
pg_catalog.pg_attribute a LEFT JOIN pg_catalog.pg_description pgd ON ( pgd.objoid = a.attrelid AND pgd.objsubid =
a.attnum) WHERE a.attrelid = {oid} AND a.attnum > 0 AND NOT a.attisdropped ORDER BY a.attnum;

SELECT t.typname as "name", pg_catalog.format_type(t.typbasetype, t.typtypmod) as "attype", not t.typnotnull as
"nullable", t.typdefault as "default", pg_catalog.pg_type_is_visible(t.oid) as "visible", n.nspname as "schema" FROM
pg_catalog.pg_type t LEFT JOIN pg_catalog.pg_namespace n ON n.oid = t.typnamespace WHERE t.typtype = 'd';

SELECT t.typname as "name", pg_catalog.pg_type_is_visible(t.oid) as "visible", n.nspname as "schema", e.enumlabel as
"label" FROM pg_catalog.pg_type t LEFT JOIN pg_catalog.pg_namespace n ON n.oid = t.typnamespace LEFT JOIN
pg_catalog.pg_enum e ON t.oid = e.enumtypid WHERE t.typtype = 'e' ORDER BY "schema", "name", e.oid;

-- product
SELECT a.attname FROM pg_attribute a JOIN ( SELECT unnest(ix.indkey) attnum, generate_subscripts(ix.indkey, 1) ord
FROM pg_index ix WHERE ix.indrelid = {oid} AND ix.indisprimary ) k ON a.attnum=k.attnum WHERE a.attrelid = {oid} ORDER
BY k.ord;

-- price_list_product_pkey
SELECT conname FROM pg_catalog.pg_constraint r WHERE r.conrelid = {oid} AND r.contype = 'p' ORDER BY 1;

SELECT r.conname, pg_catalog.pg_get_constraintdef(r.oid, true) as condef, n.nspname as conschema FROM
pg_catalog.pg_constraint r, pg_namespace n, pg_class c WHERE r.conrelid = {oid} AND r.contype = 'f' AND c.oid =
confrelid AND n.oid = c.relnamespace ORDER BY 1;

-- 2 1
SELECT i.relname as relname, ix.indisunique, ix.indexprs, a.attname, a.attnum, c.conrelid, ix.indkey::varchar,
ix.indoption::varchar, i.reloptions, am.amname, pg_get_expr(ix.indpred, ix.indrelid), ix.indnkeyatts as indnkeyatts
FROM pg_class t join pg_index ix on t.oid = ix.indrelid join pg_class i on i.oid = ix.indexrelid left outer join
pg_attribute a on t.oid = a.attrelid and a.attnum = ANY(ix.indkey) left outer join pg_constraint c on (ix.indrelid =
c.conrelid and ix.indexrelid = c.conindid and c.contype in ('p', 'u', 'x')) left outer join pg_am am on i.relam =
am.oid WHERE t.relkind IN ('r', 'v', 'f', 'm', 'p') and t.oid = {oid} and ix.indisprimary = 'f' ORDER BY t.relname,
i.relname;

-- What we sell
SELECT pgd.description as table_comment FROM pg_catalog.pg_description pgd WHERE pgd.objsubid = 0 AND pgd.objoid =
{oid};

-- [2, 1]
SELECT cons.conname as name, cons.conkey as key, a.attnum as col_num, a.attname as col_name FROM
pg_catalog.pg_constraint cons join pg_attribute a on cons.conrelid = a.attrelid AND a.attnum = ANY(cons.conkey) WHERE
cons.conrelid = {oid} AND cons.contype = 'u';

SELECT cons.conname as name, pg_get_constraintdef(cons.oid) as src FROM pg_catalog.pg_constraint cons WHERE
cons.conrelid = {oid} AND cons.contype = 'c';

set search_path = "main";

SELECT pg_backend_pid();

SELECT * FROM ASSOCIATION_RULES('orders', min_support := 0.02) LIMIT 101;

-- 0.
WITH r AS ( SELECT * FROM orders ) SELECT * FROM FREQUENT_ITEMSETS('r', top_k => 3) LIMIT 101;

SELECT DISTINCT item AS column_values FROM main.orders LIMIT 10000;

-- →
SELECT rule AS rule, MAX(lift) AS "MAX(lift)" FROM main.rules WHERE confidence > 0.5 GROUP BY rule ORDER BY
"MAX(lift)" DESC LIMIT 15;

-- milk
SELECT DATE_TRUNC('WEEK', day) AS day, item AS item, COUNT(*) AS count FROM main.orders JOIN ( SELECT item AS item__,
COUNT(*) AS mme_inner__ FROM main.orders WHERE day >= TO_DATE('2025-03-01', 'YYYY-MM-DD') AND day <
TO_DATE('2025-09-01', 'YYYY-MM-DD') GROUP BY item ORDER BY mme_inner__ DESC LIMIT 3 ) AS series_limit ON item = item__
WHERE day >= TO_DATE('2025-03-01', 'YYYY-MM-DD') AND day < TO_DATE('2025-09-01', 'YYYY-MM-DD') GROUP BY
DATE_TRUNC('WEEK', day), item ORDER BY count DESC LIMIT 10000;
