{% from "core/mine.sql" import mine, rule_columns %}
WITH
{% call mine(function, "rules") %}{% endcall %}

SELECT {{ rule_columns(function) }}, found.count = found.antecedent_count AS exact
FROM __sqlmine_rows
