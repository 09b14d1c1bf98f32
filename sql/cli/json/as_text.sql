{#- Reads every key, with types from the whole file. Below `depth`, values stay JSON. -#}
{% macro detected(path, form, depth=none) -%}
read_json(
        {{ path | literal }}, format := {{ form | literal }}, records := true, hive_partitioning := false,
        sample_size := -1, map_inference_threshold := -1, field_appearance_threshold := 0{{ ", maximum_depth := " ~ depth if depth }}
    )
{%- endmacro %}

{#- Reads only these keys, as the text that the file has for them. A list stays a list.
    A name that ends in a digit may be DuckDB's own, such as Code_1 for Code beside code. Only detection finds that key. -#}
{% macro as_text(path, form, types) -%}
{% if types | map("last") | select("in", "0123456789") | list -%}
(
        SELECT
    {% for name, type in types.items() %}
            {{ name | identifier }} ->> '${{ "[*]" if type.endswith("[]") }}' AS {{ name | identifier }}{{ "," if not loop.last }}
    {% endfor %}
        FROM {{ detected(path, form, depth=1) }}
    )
{%- else -%}
read_json(
        {{ path | literal }}, format := {{ form | literal }}, records := true, hive_partitioning := false,
        columns := {
            {%- for name, type in types.items() %}{{ name | literal }}: 'VARCHAR{{ "[]" if type.endswith("[]") }}'{{ ", " if not loop.last }}{% endfor -%}
        }
    )
{%- endif %}
{%- endmacro %}
