{% from "core/mine.sql" import mine, rule_columns %}
{% from "utility/refusals.sql" import utility_refusals %}
WITH
{% call mine(function, "utility_rules") %}
    {{ utility_refusals(function) }}
{% endcall %}

SELECT {{ rule_columns(function) }}, found.utility / 1e6 AS utility
FROM __sqlmine_rows
