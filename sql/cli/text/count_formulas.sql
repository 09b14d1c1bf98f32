{% from "cli/text/cells.sql" import is_formula %}
SELECT count(*), min(text)
FROM (
    SELECT unnest({{ columns | list | literal }}) AS text
{% for name, type in columns.items() if type.startswith(("VARCHAR", "ENUM", "JSON", "BLOB")) and not type.endswith("]") %}
    UNION ALL SELECT {{ name | identifier }}::VARCHAR FROM {{ result }}
{% endfor %}
)
WHERE {{ is_formula("text") }}
