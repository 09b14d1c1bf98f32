{#- Leverage is no column. Whole counts are compared as whole numbers, so that equal rules tie exactly. -#}
{% set leverage = "count * total::HUGEINT - antecedent_count * 1::HUGEINT * consequent_count" %}
{% if measures %}
ORDER BY
{% if group %}
    {{ group | identifier }} NULLS LAST,
{% endif %}
{% for measure in measures %}
    {{ leverage if measure == "leverage" else measure | identifier }} DESC{{ "," if lists or not loop.last }}
{% endfor %}
{% if lists %}
    {%+ for list in lists %}len({{ list }}){{ " + " if not loop.last }}{% endfor %}, {{ lists | join(", ") }}
{% endif %}
{% elif listed_by %}
ORDER BY {{ listed_by | map("identifier") | join(", ") }}
{% endif %}
