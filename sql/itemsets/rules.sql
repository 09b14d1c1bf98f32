{% from "core/checks.sql" import refuse %}
{% from "core/mine.sql" import decode, mine %}
WITH
{% call mine(function, "rules") %}
    {% call refuse(function, "rank_by::VARCHAR IN ('lift', 'confidence') AND min_support IS NULL AND min_count IS NULL") %}
        'rank_by := ''', rank_by, ''' needs a threshold, or rules seen once would lead. Set min_support or min_count.'
    {% endcall %}
    {% call refuse(function, "try_cast(max_length AS DOUBLE) < 2") %}
        'max_length := ', max_length, ' leaves no room for a rule, since it counts both sides. Give 2 or more.'
    {% endcall %}
{% endcall %}

SELECT
    {{ decode(function, "found.antecedent") }} AS antecedent,
    {{ decode(function, "found.consequent") }} AS consequent,
    found.count / total AS support,
    found.count / found.antecedent_count AS confidence,
    found.count::DOUBLE * total / (found.antecedent_count::DOUBLE * found.consequent_count) AS lift,
    found.count AS count,
    found.antecedent_count AS antecedent_count,
    found.consequent_count AS consequent_count,
    total
FROM __sqlmine_rows
