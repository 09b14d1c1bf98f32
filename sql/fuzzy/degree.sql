{#- How far a value belongs to a term. `term` names a row or struct with the corners a, b, c, d; NULL is an open end.
    A NULL value has degree NULL. NaN sorts above all numbers, so make it NULL first. -#}
{% macro trapezoid(value, term) -%}
CASE
    WHEN {{ value }} < {{ term }}.b THEN
        CASE WHEN {{ value }} > {{ term }}.a THEN ({{ value }} - {{ term }}.a) / ({{ term }}.b - {{ term }}.a) ELSE 0 END
    WHEN {{ value }} > {{ term }}.c THEN
        CASE WHEN {{ value }} < {{ term }}.d THEN ({{ term }}.d - {{ value }}) / ({{ term }}.d - {{ term }}.c) ELSE 0 END
    WHEN {{ value }} IS NOT NULL THEN 1
END
{%- endmacro %}

{#- The same without a branch, and so faster, for a value that is known to lie from a to d.
    least passes over an open end's NULL, and over the infinity or NaN of an upright edge. -#}
{% macro trapezoid_within(value, term) -%}
least(({{ value }} - {{ term }}.a) / ({{ term }}.b - {{ term }}.a), ({{ term }}.d - {{ value }}) / ({{ term }}.d - {{ term }}.c), 1)
{%- endmacro %}

{#- Adding 2^52 leaves a DOUBLE no room for a fraction. Halves go to even, so two degrees that sum to 1 still do. -#}
{% macro rounded(degree, digits) -%}
({{ degree }} * 10 ** {{ digits }} + 2 ** 52 - 2 ** 52) / 10 ** {{ digits }}
{%- endmacro %}
