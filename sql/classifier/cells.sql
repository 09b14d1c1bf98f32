{#- How training and prediction read a cell, and the type of a rule's conditions. -#}
{% from "fuzzy/wide.sql" import is_number_type %}

{% set conditions_type = "STRUCT(attribute VARCHAR, label VARCHAR, categories VARCHAR[], a DOUBLE, b DOUBLE, c DOUBLE, d DOUBLE)[]" %}

{% macro holds_numbers(cell) -%}
{{ is_number_type("typeof(" ~ cell ~ ")") }}
{%- endmacro %}

{% macro is_fraction_type(type) -%}
regexp_full_match({{ type }}, 'FLOAT|DOUBLE|DECIMAL\([0-9, ]+\)')
{%- endmacro %}

{% macro holds_fractions(cell) -%}
{{ is_fraction_type("typeof(" ~ cell ~ ")") }}
{%- endmacro %}

{% macro as_number(cell) -%}
nullif(try_cast({{ cell }} AS DOUBLE), 'NaN')
{%- endmacro %}

{% macro is_known(cell) -%}
({{ cell }} IS NOT NULL AND (typeof({{ cell }}) NOT IN ('FLOAT', 'DOUBLE') OR {{ as_number(cell) }} IS NOT NULL))
{%- endmacro %}

{#- 1 and 1.0 are one category, since a data frame turns a column of integers into floats when it meets a NULL. -#}
{% macro number_as_category(number) -%}
CASE WHEN {{ number }} = try_cast({{ number }} AS BIGINT) THEN {{ number }}::BIGINT::VARCHAR ELSE {{ number }}::VARCHAR END
{%- endmacro %}

{% macro as_category(cell) -%}
CASE WHEN {{ holds_fractions(cell) }} THEN {{ number_as_category(as_number(cell)) }} ELSE {{ cell }}::VARCHAR END
{%- endmacro %}
