{#- A line's degree and utility as whole numbers, or an error that names the line. Both read `tid` and `item`. -#}
{% from "core/checks.sql" import refuse %}
{% from "core/relations.sql" import is_absent, named_column %}

{#- A number column as a DOUBLE, or NULL if it holds something else. A FLOAT is read as it prints. -#}
{% macro as_double(column) -%}
CASE WHEN typeof({{ column }}) = 'FLOAT' THEN {{ column }}::VARCHAR::DOUBLE ELSE try_cast({{ column }} AS DOUBLE) END
{%- endmacro %}

{% macro refuse_line(function, parameter, column, condition, remedy) -%}
{% call refuse(function, condition) %}
    '{{ parameter }} := ''', {{ parameter }}, ''' holds ', coalesce({{ column }}::VARCHAR, 'NULL'), ' for the item ''', item::VARCHAR,
    ''' of transaction ', tid::VARCHAR, {{ (". " ~ remedy) | literal }}
{% endcall %}
{%- endmacro %}

{#- In billionths. -#}
{% macro whole_degree(function, degree) -%}
CASE
    WHEN {{ as_double(degree) }} BETWEEN -4e-10 AND 1.0000000004e0 THEN ({{ as_double(degree) }} * 1e9)::BIGINT
    {{ refuse_line(function, "degree_col", degree, degree ~ " IS NOT NULL AND item IS NOT NULL",
        "Give degrees from 0 to 1, or set degree_col := NULL to count every row in full.") }}
    ELSE 0
END
{%- endmacro %}

{#- In millionths. A DOUBLE holds those exactly only up to about 9e9, so larger values are read as they print. -#}
{% macro whole_utility(function, utility) -%}
CASE
    WHEN abs({{ as_double(utility) }}) < 1e9 THEN ({{ as_double(utility) }} * 1e6)::BIGINT
    WHEN item IS NULL OR {{ is_absent(utility) }} THEN 0
    {{ refuse_line(function, "utility_col", utility, "(abs(try_cast(" ~ utility ~ " AS DOUBLE)) < 9e12) IS NOT true",
        "Give finite numbers under 9e12, or filter such rows out.") }}
    ELSE ({{ utility }}::VARCHAR::DECIMAL(19, 6) * 1000000)::BIGINT
END
{%- endmacro %}

{#- A NULL of the type that counts have: DOUBLE where the source has degrees, else BIGINT. -#}
{% macro count_type(source) -%}
(
    SELECT {{ named_column("degree_col") }}
    FROM (SELECT try_cast(COLUMNS(*) AS DOUBLE), NULL::BIGINT AS __sqlmine_absent FROM {{ source }})
    LIMIT 0
)
{%- endmacro %}
