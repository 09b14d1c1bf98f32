{#- The first rows. Numbers stay numbers and lists stay lists; all else is as DuckDB prints it. -#}
SELECT
{% for name, type in columns.items() %}
    {% if type.startswith(("STRUCT(item ", "STRUCT(tid ")) and type.endswith(", degree DOUBLE)[]") %}
    -- A fuzzy set reads as `tall (0.5), young`, where no degree means 1.
    list_transform({{ name | identifier }}, lambda cell: concat(
        struct_extract_at(cell, 1), CASE WHEN cell.degree <> 1 THEN format(' ({:.4g})', cell.degree) END
    )),
    {% else %}
    {{ name | identifier }}
    {%- if type.endswith("[][]") %}::VARCHAR[][]
    {%- elif type.endswith("[]") %}::VARCHAR[]
    {%- elif not type.endswith(("INT", "INTEGER", "FLOAT", "DOUBLE")) %}::VARCHAR
    {%- endif %},
    {% endif %}
{% endfor %}
FROM (
    FROM {{ result }}
{% if view.group %}
    QUALIFY row_number() OVER (PARTITION BY {{ view.group | identifier }} {{ view.order }}) <= {{ each | literal }}
{% endif %}
    {{ view.order }}
    LIMIT {{ limit | literal }}
)
