{#- Binding is most of a small call, so a macro can have a plain form, for integer tids and items and nothing more.

    DuckDB binds only the CTEs that a query reads, and the type of an argument picks the overload of a macro.
    Together they choose a form from the source's types. -#}
{% from "core/encode.sql" import source_columns %}
{% from "core/relations.sql" import INTEGER_TYPES %}

{% macro create_chooser(temporary) -%}
CREATE OR REPLACE {{ "TEMP " if temporary }}MACRO __sqlmine_choose
    (probe INTEGER, chosen, otherwise) AS TABLE (FROM query_table(chosen)),
    (probe, chosen, otherwise) AS TABLE (FROM query_table(otherwise));
{%- endmacro %}

{#- The caller renders the function that it is given. -#}
{% macro either_form(function) -%}
WITH {{ source_columns(function) }},

__sqlmine_plain_form AS NOT MATERIALIZED (
{{ caller(function.plain_form) }}
),

__sqlmine_full_form AS NOT MATERIALIZED (
{{ caller(function) }}
)

FROM __sqlmine_choose(
    (
        {# One match binds faster than a test for each. The full form refuses a column that is named but absent. #}
        {% set optional = function.parameters | selectattr("kind.check", "eq", "column") | selectattr("kind.optional") | list %}
        SELECT {'true': 0, 'false': ''}[regexp_full_match(
            concat(typeof(row(tid, item, degree, attribute)){% for column in optional %}, ' ', {{ column.name }}{% endfor %}),
            '\w+\((({{ INTEGER_TYPES | join("|") }}), ){2}"NULL", "NULL"\){% for column in optional %} ({{ column.default }})?{% endfor %}'
        )::VARCHAR]
        FROM __sqlmine_columns
    ),
    '__sqlmine_plain_form',
    '__sqlmine_full_form'
)
{%- endmacro %}
