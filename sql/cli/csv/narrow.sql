{% macro narrow(text, type, csv) -%}
{{ "replace(" ~ text ~ ", ',', '.')" if csv.decimal == "," else text }}::{{ type }}
{%- endmacro %}
