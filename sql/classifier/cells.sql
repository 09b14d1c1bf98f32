{#- How training and prediction read a cell, and the type of a rule's conditions. -#}

{% set conditions_type = "STRUCT(attribute VARCHAR, label VARCHAR, categories VARCHAR[], a DOUBLE, b DOUBLE, c DOUBLE, d DOUBLE)[]" %}

{% macro is_fraction_type(type) -%}
regexp_full_match({{ type }}, 'FLOAT|DOUBLE|DECIMAL\([0-9, ]+\)')
{%- endmacro %}

{% macro as_number(cell) -%}
nullif(try_cast({{ cell }} AS DOUBLE), 'NaN')
{%- endmacro %}

{% macro is_known(cell) -%}
({{ cell }} IS NOT NULL AND (typeof({{ cell }}) NOT IN ('FLOAT', 'DOUBLE') OR {{ as_number(cell) }} IS NOT NULL))
{%- endmacro %}

{#- Classes are told apart as text, in which -0.0 must be 0.0. -#}
{% macro class_as_text(class) -%}
CASE WHEN typeof({{ class }}) IN ('FLOAT', 'DOUBLE') AND {{ class }}::VARCHAR = '-0.0' THEN '0.0' ELSE {{ class }}::VARCHAR END
{%- endmacro %}

{#- 1 and 1.0 are one category, since a data frame turns a column of integers into floats when it meets a NULL.
    A fraction that came from a FLOAT is written as that prints. -#}
{% macro number_as_category(number, is_float=none) -%}
CASE
    WHEN {{ number }} = try_cast({{ number }} AS BIGINT) THEN {{ number }}::BIGINT::VARCHAR
    {% if is_float %}
    WHEN {{ is_float }} THEN {{ number }}::FLOAT::VARCHAR
    {% endif %}
    ELSE {{ number }}::VARCHAR
END
{%- endmacro %}
