{% from "core/checks.sql" import refuse %}
{% from "core/mine.sql" import decode, decode_count, group_column, mine, support %}
WITH
{% call mine(function, "itemsets") %}
    {% if function.variant.needs_support is defined %}
    {% call refuse(function, "min_support IS NULL AND min_count IS NULL") %}
        'what is maximal depends on a threshold, and none is given. Set min_support or min_count.'
    {% endcall %}
    {% endif %}
{% endcall %}

SELECT
    {{ group_column(function) }}
    {{ decode(function, "found.items") }} AS items,
    {{ decode_count(function, "found.count") }} AS count,
    {{ support(function, "found.count") }} AS support
FROM __sqlmine_rows
