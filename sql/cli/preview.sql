{#- The first rows. Numbers stay numbers and lists stay lists; all else is as DuckDB prints it. -#}
SELECT
{% for name, type in columns.items() %}
    {{ name | identifier }}
    {%- if type.endswith("[]") %}::VARCHAR[]
    {%- elif not type.endswith(("INT", "INTEGER", "FLOAT", "DOUBLE")) %}::VARCHAR
    {%- endif %},
{% endfor %}
FROM (FROM {{ result }} {{ order }} LIMIT {{ limit | literal }})
