{#- A parameter's value. Text stays an untyped string, which takes its type from where it is used. -#}
{% if not type or (not is_array and (type.category == "S" or not type.sources)) %}
{{ value | literal -}}
{% elif is_decimal %}
({{ value }})
{%- elif type.name == "bytea" and value and not is_array %}
unhex({{ value.removeprefix("\\x") | literal }})
{%- else %}
({{ value | literal }}::{{ "DOUBLE" if type.name == "numeric" else type.sources | first | default("VARCHAR") }}{{ "[]" if is_array }})
{%- endif %}
