{% from "core/checks.sql" import refuse %}
{% from "core/mine.sql" import mine, rule_columns %}
{% from "utility/refusals.sql" import utility_refusals %}
WITH
{% call mine(function, "utility_rules") %}
    {{ utility_refusals(function) }}
    {% call refuse(function, "try_cast(max_length AS DOUBLE) < 2") %}
        'max_length := ', max_length, ' leaves no room for a rule, since it counts both sides. Give 2 or more.'
    {% endcall %}
{% endcall %}

SELECT {{ rule_columns(function) }}, found.utility / 1e6 AS utility
FROM __sqlmine_rows
