{#- Types come from the whole file. Text loses the spaces around it, and a key that holds both numbers and text becomes text, without JSON's quotes. -#}
{% if texts %}
SELECT * REPLACE (
{% for name, type in texts.items() %}
{% set column = name | identifier %}
    {%+ if type == "JSON" %}{{ column }} ->> '$'{% elif type == "VARCHAR" %}nullif(trim({{ column }}), ''){% else %}list_transform({{ column }}, lambda value: value ->> '$'){% endif %} AS {{ column }}{{ "," if not loop.last }}
{% endfor %}
)
{% endif %}
FROM read_json(
        {{ path | literal }}, format := {{ form | literal }}, records := true, hive_partitioning := false,
        sample_size := -1, map_inference_threshold := -1, field_appearance_threshold := 0
    )
