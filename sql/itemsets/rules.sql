{% from "core/checks.sql" import refuse %}
{% from "core/mine.sql" import mine, rule_columns %}
{% from "taxonomy/nodes.sql" import refuse_lone_levels %}
WITH
{% call mine(function, "rules") %}
    {% call refuse(function, "rank_by::VARCHAR IN ('lift', 'confidence') AND min_support IS NULL AND min_count IS NULL") %}
        'rank_by := ''', rank_by, ''' needs a threshold, or rules seen once would lead. Set min_support or min_count.'
    {% endcall %}
    {{ refuse_lone_levels(function) if function.takes("taxonomy") }}
{% endcall %}

SELECT {{ rule_columns(function) }}
FROM __sqlmine_rows
