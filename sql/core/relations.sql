{#- How a function reads the relations and columns that its arguments name. -#}

{#- A table function for the relation of this name.
    Unquoted, 'orders.csv' is first tried as the Python variable `csv`, and fails if that is the module. -#}
{% macro relation(name) -%}
query_table(CASE
    WHEN regexp_matches({{ name }}, '\.(csv|tsv|json|jsonl|parquet|gz)$', 'i') THEN '"' || replace({{ name }}, '"', '""') || '"'
    ELSE {{ name }}
END)
{%- endmacro %}

{#- The column that this parameter names, in any letter case, or a NULL of no type. Select it from `with_absent`. -#}
{% macro named_column(parameter) -%}
coalesce({{ named_columns(parameter) }})
{%- endmacro %}

{% macro named_columns(parameter) -%}
*COLUMNS(concat('(?i)^(?:', regexp_escape({{ parameter }}::VARCHAR), '|__sqlmine_absent)$'))
{%- endmacro %}

{% macro with_absent(source) -%}
(SELECT *, NULL AS __sqlmine_absent FROM {{ source }})
{%- endmacro %}

{#- In a list, because the planner does not fold the typeof of a bare NULL. -#}
{% macro is_absent(column) -%}
(typeof([{{ column }}]) = '"NULL"[]')
{%- endmacro %}

{% set INTEGER_TYPES = ["TINYINT", "SMALLINT", "INTEGER", "BIGINT", "UTINYINT", "USMALLINT", "UINTEGER"] %}

{% macro is_integer(column) -%}
(typeof({{ column }}) IN ({{ INTEGER_TYPES | map("literal") | join(", ") }}))
{%- endmacro %}
