{#- Reads a wide table, with one row for each transaction, whatever its columns are. -#}
{% from "core/amounts.sql" import as_double %}
{% from "core/checks.sql" import guard, refuse %}
{% from "core/relations.sql" import relation %}

{#- A parameter that lists columns, in lower case. -#}
{% macro listed(parameter) -%}
list_transform(coalesce(try_cast({{ parameter }} AS VARCHAR[]), []), lambda __listed: lower(__listed))
{%- endmacro %}

{% macro is_number_type(type) -%}
contains(
    ' TINYINT SMALLINT INTEGER BIGINT HUGEINT UTINYINT USMALLINT UINTEGER UBIGINT UHUGEINT BIGNUM FLOAT DOUBLE DECIMAL ',
    ' ' || translate({{ type }}, '(0123456789,)', '') || ' '
)
{%- endmacro %}

{#- Stands for each column of __sqlmine_wide that holds data, and `each` makes a list of an expression over them. -#}
{% set cell = "COLUMNS(__sqlmine_wide.* EXCLUDE (__sqlmine_tid))" %}

{% macro each(expression) -%}
list_value(UNPACK({{ expression }}))
{%- endmacro %}

{#- A row's cells by position, as this type, and NULL but for the columns in `names`. Without names, no list.
    What is said of `cell` is bound once for each column, so callers say all else of the list.
    The planner looks for no common expressions inside a THEN. Elsewhere it would compare every pair of cells. -#}
{% macro cells_as(type, cell, names) -%}
CASE WHEN {{ names }} IS DISTINCT FROM NULL THEN
    list_value(UNPACK(CASE WHEN list_contains({{ names }}, alias({{ cell }})) THEN try_cast({{ cell }} AS {{ type }}) END))
END
{%- endmacro %}

{#- For a guard: every parameter that lists columns must name some of the source's. -#}
{% macro refuse_unknown_columns(function) -%}
{% for parameter in function.parameters if parameter.name.endswith("_cols") %}
{% set unknown = "list_filter(try_cast(" ~ parameter.name ~ " AS VARCHAR[]), lambda __name: NOT list_contains(__names, lower(__name)))" %}
{% call refuse(function, unknown ~ " <> []") %}
    '{{ parameter.name }} names ''', {{ unknown }}[1], ''', which is not a column of the source. Give one of: ', __columns, '.'
{% endcall %}
{% endfor %}
{%- endmacro %}

{#- Defines __sqlmine_wide, which is `__sqlmine_tid` and the columns that are not excluded, and __sqlmine_columns, their
    `position, name, type`. The last is always NULL, so that there is one. The caller adds its own refusals. -#}
{% macro wide_table(function) -%}
{% set refusals = caller() %}
__sqlmine_source AS NOT MATERIALIZED (FROM {{ relation("src") }}),

__sqlmine_wide AS MATERIALIZED (
    SELECT
        coalesce(*COLUMNS(lambda __name: lower(__name) IN (lower(coalesce(id_col::VARCHAR, '__sqlmine_row')), '__sqlmine_absent'))) AS __sqlmine_tid,
        COLUMNS(lambda __name: NOT list_contains({{ listed("exclude_cols") }} || [lower(id_col::VARCHAR), '__sqlmine_row'], lower(__name)))
    FROM (SELECT row_number() OVER () AS __sqlmine_row, *, NULL AS __sqlmine_absent FROM __sqlmine_source)
),

__sqlmine_columns AS MATERIALIZED (
    SELECT generate_subscripts(names, 1) AS position, unnest(names) AS name, unnest(types) AS type
    FROM (SELECT list(column_name)[2:] AS names, list(column_type)[2:] AS types FROM (DESCRIBE __sqlmine_wide))
),

__sqlmine_checked AS MATERIALIZED (
    SELECT CASE WHEN {% call guard(function, "__sqlmine_source") %}
        {{ refuse_unknown_columns(function) }}
        {{ refusals }}
    {% endcall %} THEN CASE
        {% call refuse(function, "bool_or(id IS NULL)") %}
            'id_col := ''', id_col, ''' is NULL in some rows. Give each row an id, or leave id_col out to number the rows.'
        {% endcall %}
        {% call refuse(function, "count(*) > 0") %}
            'id_col := ''', id_col, ''' repeats the id ''', min(id)::VARCHAR, '''. Give each row its own, or leave id_col out to number the rows.'
        {% endcall %}
        ELSE true
    END END AS is_valid
    FROM (SELECT __sqlmine_tid AS id FROM __sqlmine_wide WHERE id_col IS NOT NULL GROUP BY ALL HAVING count(*) > 1 OR id IS NULL)
)
{%- endmacro %}

{#- A WHERE condition that raises what `wide_table` refuses. -#}
{% set is_valid = "(SELECT is_valid FROM __sqlmine_checked)" %}

{#- Defines __sqlmine_numbers: `tid, numbers`, a row's values by position. Only those of number columns mean anything.
    The expression is bound once for each column, so on a wide table its size decides the time. -#}
{% macro number_lists() -%}
__sqlmine_numbers AS MATERIALIZED (
    SELECT
        __sqlmine_tid AS tid,
        {{ each("CASE WHEN typeof(" ~ cell ~ ") <> 'VARCHAR' THEN " ~ as_double(cell) ~ " END") }} AS numbers
    FROM __sqlmine_wide
)
{%- endmacro %}

{#- A subquery of `attribute, value` with the numbers at the positions that a subquery lists.
    A cross product with a small table runs a column at a time, which is much faster than unnesting. -#}
{% macro numbers_at(positions) -%}
(
    SELECT position AS attribute, numbers[position] AS value
    FROM __sqlmine_numbers, {{ positions }}
)
{%- endmacro %}
