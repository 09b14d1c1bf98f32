{#- Types come from the whole file. A key that holds both numbers and text becomes text, without JSON's quotes. -#}
{% if mixed %}
SELECT * REPLACE (
{% for name, type in mixed.items() %}
{% set column = name | identifier %}
    {%+ if type == "JSON" %}{{ column }} ->> '$'{% else %}list_transform({{ column }}, lambda value: value ->> '$'){% endif %} AS {{ column }}{{ "," if not loop.last }}
{% endfor %}
)
{% endif %}
FROM read_json(
        {{ path | literal }}, format := {{ form | literal }}, records := true,
        sample_size := -1, map_inference_threshold := -1, field_appearance_threshold := 0
    )
