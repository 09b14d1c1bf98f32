{% from "core/mine.sql" import decode, decode_count, mine %}
WITH
{% call mine(function, "implications") %}{% endcall %}

SELECT
    {{ decode(function, "found.antecedent") }} AS antecedent,
    {{ decode(function, "found.consequent") }} AS consequent,
    {{ decode_count(function, "found.count") }} AS count
FROM __sqlmine_rows
