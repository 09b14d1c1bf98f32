{#- A client's query, with each value as PostgreSQL's text, or as the number or bytes of its binary format. -#}
{% macro as_text(value, type) -%}
{% if type.name == "bool" %}
CASE WHEN {{ value }} THEN 't' WHEN NOT {{ value }} THEN 'f' END
{% elif type.name == "bytea" %}
'\x' || lower(hex({{ value }}))
{% elif type.name in ("float4", "float8") %}
CASE
    WHEN isfinite({{ value }}) THEN {{ value }}::VARCHAR
    WHEN isnan({{ value }}) THEN 'NaN'
    ELSE replace({{ value }}::VARCHAR, 'inf', 'Infinity')
END
{% elif type.name in ("date", "timestamp", "timestamptz") %}
{% set text = value ~ "::" ~ type.sources[0] ~ "::VARCHAR" %}
CASE WHEN isfinite({{ value }}) AND year({{ value }}) < 1 THEN replace({{ text }}, ' (BC)', '') || ' BC' ELSE {{ text }} END
{% elif type.name == "time" %}
{{ value }}::TIME::VARCHAR
{% elif type.name == "interval" %}
replace({{ value }}::VARCHAR, 'month', 'mon')
{% elif type.name == "json" %}
to_json({{ value }})::VARCHAR
{% else %}
{{ value }}::VARCHAR
{% endif %}
{%- endmacro %}

{% macro as_binary(value, type) -%}
{% if type.name == "bool" %}
{{ value }}::TINYINT
{% elif type.name == "date" %}
CASE
    WHEN isfinite({{ value }}) THEN {{ value }} - DATE '2000-01-01'
    WHEN {{ value }} = 'infinity' THEN 2147483647
    WHEN {{ value }} = '-infinity' THEN -2147483648
END::INTEGER
{% elif type.name in ("timestamp", "timestamptz") %}
CASE
    WHEN isfinite({{ value }}) THEN epoch_us({{ value }}) - epoch_us(TIMESTAMP '2000-01-01')
    WHEN {{ value }} = 'infinity' THEN 9223372036854775807
    WHEN {{ value }} = '-infinity' THEN -9223372036854775808
END::BIGINT
{% elif type.name == "time" %}
epoch_us({{ value }}::TIME)
{% elif type.name == "uuid" %}
unhex(replace({{ value }}::VARCHAR, '-', ''))
{% elif type.name in ("numeric", "json") %}
{{ as_text(value, type) }}
{% else %}
{{ value }}::{{ type.sources[0] }}
{% endif %}
{%- endmacro %}

SELECT
{% for column in columns %}
{% set convert, value = as_binary if binary[loop.index0] else as_text, "c" ~ loop.index %}
    {% if not column.is_array %}
    {{ convert(value, column.scalar) }},
    {% elif column.scalar.name == "text" %}
    {{ value }}::VARCHAR[],
    {% else %}
    list_transform({{ value }}, lambda __element: {{ convert("__element", column.scalar) }}),
    {% endif %}
{% endfor %}
FROM (
{{ query }}
) AS __sqlmine_result({% for _ in columns %}c{{ loop.index }}{{ ", " if not loop.last }}{% endfor %})
