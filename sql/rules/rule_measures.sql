{% from "core/checks.sql" import refuse %}
{% from "core/relations.sql" import relation, with_absent %}
{% from "rules/fisher.sql" import with_p_value %}
{% from "rules/given_rules.sql" import has_columns, rule_column %}
{% set counts = ("count", "antecedent_count", "consequent_count", "total") %}
{% macro ratio(above, below) -%}
CASE WHEN {{ below }} <> 0 THEN ({{ above }}) / ({{ below }}) WHEN {{ below }} = 0 AND {{ above }} > 0 THEN 'Infinity'::DOUBLE END
{%- endmacro %}
WITH __sqlmine_given_rules AS NOT MATERIALIZED (FROM {{ relation("rules") }}),

__sqlmine_counts AS (
    SELECT
        struct_pack(*COLUMNS(lambda __name: lower(__name) NOT IN {{ function.columns | list | literal }})) AS __rule,
        {% for name in counts %}
        {{ rule_column(name) }}::DOUBLE AS __{{ name }}{{ "," if not loop.last }}
        {% endfor %}
    FROM {{ with_absent("__sqlmine_given_rules") }}
    WHERE {{ has_columns(function, counts) }}
),

-- Both sides, only the antecedent, only the consequent, and neither.
__sqlmine_cells AS (
    SELECT
        *,
        CASE
            {% call refuse(function, "least(__count, __antecedent_count - __count, __consequent_count - __count, "
                ~ "__total - __antecedent_count, __total - __consequent_count) < -1e-9 * __total") %}
                'rules := ''', rules, ''' has a rule with count ', __count, ', antecedent_count ', __antecedent_count,
                ', consequent_count ', __consequent_count, ' and total ', __total, ', which cannot all hold. Recount it with score_rules.'
            {% endcall %}
            ELSE __count
        END AS __a,
        CASE WHEN __antecedent_count < __count THEN 0 ELSE __antecedent_count - __count END AS __b,
        CASE WHEN __consequent_count < __count THEN 0 ELSE __consequent_count - __count END AS __c,
        __total - __antecedent_count - __consequent_count + __count AS __d,
        (__d >= 0{% for name in counts %} AND __{{ name }} = floor(__{{ name }}){% endfor %}) IS true AS __is_whole,
        -- Past 2^53 a double would lose the difference between the two products.
        CASE
            WHEN __is_whole AND __total > 9e7 THEN (__count::HUGEINT * __d::HUGEINT - __b::HUGEINT * __c::HUGEINT)::DOUBLE
            ELSE __count * __total - __antecedent_count * __consequent_count
        END AS __excess
    FROM __sqlmine_counts
)

SELECT
    __rule.* EXCLUDE (__sqlmine_absent),
    {{ ratio("__excess", "__total * __total") }} AS leverage,
    {{ ratio("(__total - __consequent_count) * __antecedent_count", "__total * __b") }} AS conviction,
    {{ ratio("__a", "__a + __b + __c") }} AS jaccard,
    {{ ratio("__a", "sqrt(__antecedent_count * __consequent_count)") }} AS cosine,
    ({{ ratio("__a", "__antecedent_count") }} + {{ ratio("__a", "__consequent_count") }}) / 2 AS kulczynski,
    {{ ratio("__excess", "greatest(__a * (__total - __antecedent_count), __antecedent_count * __c)") }} AS zhang,
    CASE WHEN __is_whole THEN {{ ratio("__a * __d", "__b * __c") }} END AS odds_ratio,
    CASE WHEN __is_whole THEN
        {{ ratio("__total * __excess * __excess", "(__a + __b) * (__c + __d) * (__a + __c) * (__b + __d)") }}
    END AS chi_squared,
    __p_value AS p_value
FROM ({{ with_p_value("__sqlmine_cells") }})
