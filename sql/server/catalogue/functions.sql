-- PostgreSQL functions that BI tools put in their queries.
CREATE MACRO version() AS
    'PostgreSQL {{ version }} (sqlmine on DuckDB ' || system.main.version() || ')';
{% for name in ("current_user", "session_user", "current_role") %}
CREATE MACRO "{{ name }}"() AS {{ user | literal }};
{% endfor %}

-- The stand-in for pg_catalog. DuckDB's own lists our macros' database too, and lacks much that drivers read.
CREATE SCHEMA pg;
USE memory.pg;
{% for name in ("name", "regclass", "regtype", "regproc", "regnamespace") %}
CREATE TYPE {{ name }} AS VARCHAR;
{% endfor %}
CREATE MACRO array_upper(list, dimension) AS nullif(len(list), 0);
CREATE MACRO _pg_expandarray(list) AS unnest(list_transform(list, lambda x, n: {x: x, n: n}));
CREATE MACRO current_schemas(implicit) AS list_filter(
    ['pg_catalog', current_schema(), nullif('main', current_schema())],
    lambda name: name IS NOT NULL AND (implicit OR name <> 'pg_catalog')
);
CREATE MACRO quote_ident(name) AS
    CASE WHEN regexp_full_match(name, '[a-z_][a-z0-9_]*') THEN name ELSE '"' || replace(name, '"', '""') || '"' END;
CREATE MACRO pg_get_keywords() AS TABLE SELECT keyword_name AS word FROM duckdb_keywords();
CREATE MACRO pg_get_userbyid(id) AS {{ user | literal }};
CREATE MACRO pg_encoding_to_char(id) AS 'UTF8';
CREATE MACRO pg_is_in_recovery() AS false;
CREATE MACRO pg_get_expr(expression, relation, pretty := true) AS expression;
CREATE MACRO pg_get_serial_sequence(relation, name) AS NULL::VARCHAR;
{% for name in ("partkeydef", "statisticsobjdef_columns", "function_result", "function_arguments") %}
CREATE MACRO pg_get_{{ name }}(id) AS NULL::VARCHAR;
{% endfor %}
{% for name in ("table", "relation", "total_relation") %}
CREATE MACRO pg_{{ name }}_size(relation) AS NULL::BIGINT;
{% endfor %}
CREATE MACRO pg_relation_is_publishable(relation) AS false;
