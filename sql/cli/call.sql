{#- The query behind a command. A number is a Decimal, and is written as the user typed it. -#}
{% for name, source in sources.items() %}
{% set rows = source.query if standalone else source.loaded %}
{{ "WITH " if loop.first }}{{ name }} AS (
{% if source.where %}
    FROM ({{ rows }}
    )
    WHERE {{ source.where }}
{% else %}
    {{ rows }}
{% endif %}
){{ "," if not loop.last }}
{% endfor %}
FROM {{ function.name }}(
{% for name, value in arguments.items() %}
    {{ name ~ " := " if not loop.first }}{{ value if value is number else value | literal }}{{ "," if not loop.last }}
{% endfor %}
)
{{ order }}
