{#- The order lines that are rolled up. -#}
{% from "core/amounts.sql" import as_double, refuse_line %}
{% from "core/relations.sql" import named_column, with_absent %}

{#- In millionths, so that a sum is the same in any order. NULL stays NULL. It reads `tid` and `item`. -#}
{% macro whole_quantity(function, quantity) -%}
CASE
    WHEN abs({{ as_double(quantity) }}) < 9e12 THEN ({{ as_double(quantity) }} * 1e6)::BIGINT
    {{ refuse_line(function, "quantity_col", quantity, quantity ~ " IS NOT NULL AND item IS NOT NULL",
        "Give finite numbers under 9e12, or set quantity_col := NULL.") }}
END
{%- endmacro %}

{#- These columns of __sqlmine_source, under their usual names. -#}
{% macro named_lines(columns) -%}
(
    SELECT
    {% for column in columns %}
        {{ named_column(column ~ "_col") }} AS {{ column }},
    {% endfor %}
    FROM {{ with_absent("__sqlmine_source") }}
)
{%- endmacro %}

{#- Keeps the lines that have a transaction. As a condition of its own, a missing column would fold it to false, and the guard away. -#}
{% macro has_transaction(guard) -%}
CASE WHEN {{ guard }} THEN tid IS NOT NULL END
{%- endmacro %}
