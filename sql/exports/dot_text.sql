{#- Text for the inside of a quoted label. Graphviz reads backslashes and entities there. -#}
{% macro escaped(text) -%}
({{ text }})::VARCHAR.replace('\', '\\').replace('"', '\"').replace('&', '&amp;').regexp_replace('[[:cntrl:]]+', ' ', 'g')
{%- endmacro %}

{% macro rounded(number) -%}
format('{:.3g}', ({{ number }})::DOUBLE)
{%- endmacro %}

{% macro count_text(number) -%}
regexp_replace(round({{ number }}, 2)::VARCHAR, '\.0+$', '')
{%- endmacro %}
