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

{#- The rows of __sqlmine_source that have a transaction, with these columns under their usual names. -#}
{% macro named_lines(columns) -%}
(
    FROM (
        SELECT {% for column in columns %}{{ named_column(column ~ "_col") }} AS {{ column }}{{ ", " if not loop.last }}{% endfor %}

        FROM {{ with_absent("__sqlmine_source") }}
    )
    WHERE tid IS NOT NULL
)
{%- endmacro %}
