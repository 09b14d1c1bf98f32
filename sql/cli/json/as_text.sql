{#- Reads only these keys, as the text that the file has for them. A list stays a list. -#}
{% macro as_text(path, form, types) -%}
read_json(
        {{ path | literal }}, format := {{ form | literal }}, records := true, hive_partitioning := false,
        columns := {
            {%- for name, type in types.items() %}{{ name | literal }}: 'VARCHAR{{ "[]" if type.endswith("[]") }}'{{ ", " if not loop.last }}{% endfor -%}
        }
    )
{%- endmacro %}
