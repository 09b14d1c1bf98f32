{% from "cli/text/cells.sql" import line %}
{% if form in ("json", "jsonl") %}
{#- JSON has no infinity or NaN, so these become strings. Other strings are matched only to be passed over. -#}
SELECT concat(
    {{ "',', chr(10)," if form == "json" }}
    CASE
        WHEN contains(json, 'Infinity') OR contains(json, 'NaN')
        THEN regexp_replace(json, '"((?:[^"\\]|\\.)*)"|(-?Infinity|NaN)', '"\1\2"', 'g')
        ELSE json
    END
    {{ ", chr(10)" if form == "jsonl" }}
)
FROM (SELECT to_json(__sqlmine_row)::VARCHAR AS json FROM (FROM {{ result }} {{ order }}) AS __sqlmine_row)
{% else %}
SELECT {% call(name) line(form, columns, escapes) %}{{ name | identifier }}{% endcall %}

FROM (
    SELECT
    {% for name, type in columns.items() %}
        {% set column = name | identifier %}
        {% if form == "markdown" and type.endswith("[]") %}
        array_to_string({{ column }}, ', ') AS {{ column }},
        {% else %}
        {{ column }}::VARCHAR AS {{ column }},
        {% endif %}
    {% endfor %}
    FROM (FROM {{ result }} {{ order }})
)
{% endif %}
