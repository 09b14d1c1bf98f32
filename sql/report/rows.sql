{#- The best rows of a result, as the page's scripts take them. Groups take turns, so that each is shown.
    Items become text, since JavaScript would round a large integer. -#}
{% set order %}
{% for measure in ranking %}{{ measure | identifier }} DESC NULLS LAST, {% endfor %}
{% for name, form in forms.items() if form == "items" %}len({{ name | identifier }}), {% endfor %}
__sqlmine_place
{% endset %}
WITH __sqlmine_measured AS (
    SELECT
        *,
{% if "leverage" in forms and "leverage" not in result.types %}
        -- Rounded, so that a rule and its converse tie.
        round(support - support / nullif(lift, 0), 12) AS leverage,
{% endif %}
        row_number() OVER () AS __sqlmine_place
    FROM ({{ result.query }})
),

__sqlmine_best AS (
    FROM __sqlmine_measured
    ORDER BY {% if result.group %}row_number() OVER (PARTITION BY {{ result.group | identifier }} ORDER BY {{ order }}), {% endif %}{{ order }}
    LIMIT {{ limit | literal }}
)

SELECT
{% for name, form in forms.items() %}
{% set column = name | identifier %}
{% if form == "number" %}
    {{ column }}::DOUBLE,
{% elif form == "items" %}
    coalesce({{ column }}::VARCHAR[], []),
{% elif form == "graded" %}
    list_transform(
        {{ column }}{{ "[:%d]" % (longest_extent + 1) if name == "extent" }},
        lambda __member: row(__member.{{ "tid" if name == "extent" else "item" }}::VARCHAR, __member.degree::DOUBLE)
    ),
{% elif result.types[name].endswith("]") %}
    regexp_replace({{ column }}::VARCHAR, '(?s)^(.{200}).+', '\1…'),
{% else %}
    {{ column }}::VARCHAR,
{% endif %}
{% endfor %}
FROM __sqlmine_best
