{% if casts %}
SELECT * REPLACE (
{% for name, type in casts.items() %}
    {{ name | identifier }}::{{ type }} AS {{ name | identifier }}{{ "," if not loop.last }}
{% endfor %}
) FROM ({{ query }})
{%- else %}
{{ query }}
{%- endif %}
