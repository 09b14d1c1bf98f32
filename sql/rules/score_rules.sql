{% from "core/amounts.sql" import count_type %}
{% from "core/mine.sql" import rule_numbers %}
{% from "core/relations.sql" import relation %}
{% from "rules/given_rules.sql" import ITEM_TYPE, sides %}
{% from "rules/matching.sql" import lines, match_sets %}
{% macro product(degrees) -%}
1e9 * list_product(list_transform({{ degrees }}, lambda __degree: __degree / 1e9))
{%- endmacro %}
WITH __sqlmine_source AS NOT MATERIALIZED (FROM {{ relation("src") }}),

{{ lines(function) }},

__sqlmine_given_rules AS NOT MATERIALIZED (FROM {{ relation("rules") }}),

__sqlmine_rules AS MATERIALIZED (
    SELECT
        *,
        CASE WHEN is_negative THEN antecedent ELSE list_sort(list_distinct(antecedent || consequent), 'ASC') END AS required,
        CASE WHEN is_negative THEN consequent ELSE [] END AS negated
    FROM ({{ sides(function) }})
),

__sqlmine_sets AS MATERIALIZED (
    SELECT *, row_number() OVER () AS number
    FROM (
        SELECT required, negated FROM __sqlmine_rules
        UNION SELECT antecedent, [] FROM __sqlmine_rules
        UNION SELECT consequent, [] FROM __sqlmine_rules
    )
),

{% call match_sets() %}
CASE
    WHEN t_norm = 'min' THEN least(list_min(required), 1000000000 - list_min(negated), 1000000000)
    ELSE coalesce({{ product("required") }}, 1e9) * (1 - coalesce({{ product("negated") }}, 0) / 1e9)
END
{% endcall %},

__sqlmine_counts AS MATERIALIZED (
    -- Whole millionths of a billionth, so that the sum does not depend on the order of its terms.
    SELECT required, negated, coalesce(fine // 1000000 + fine % 1000000 / 1e6, 0) / 1e9 AS amount
    FROM __sqlmine_sets
    LEFT JOIN (SELECT number, sum((degree * 1000000)::BIGINT) AS fine FROM __sqlmine_matches GROUP BY number) USING (number)
),

__sqlmine_facts AS (
    SELECT
        count(*) AS total, 1 AS scale, {{ count_type("__sqlmine_source") }} AS count_type,
        {{ ITEM_TYPE }} AS item_type
    FROM __sqlmine_baskets
)

SELECT
    list_sort(try(cast_to_type(antecedent, item_type)), 'ASC') AS antecedent,
    list_sort(try(cast_to_type(consequent, item_type)), 'ASC') AS consequent,
    {{ rule_numbers(function, "nullif(total, 0)") }},
    named_sign.* EXCLUDE (__sqlmine_absent)
FROM (
    SELECT
        given.*, __sqlmine_facts.*,
        {
            count: cast_to_type(whole.amount, count_type),
            antecedent_count: cast_to_type(lefts.amount, count_type),
            consequent_count: cast_to_type(CASE WHEN is_negative THEN total - rights.amount ELSE rights.amount END, count_type)
        } AS found
    FROM __sqlmine_rules AS given
    JOIN __sqlmine_counts AS whole ON whole.required = given.required AND whole.negated = given.negated
    JOIN __sqlmine_counts AS lefts ON lefts.required = antecedent AND len(lefts.negated) = 0
    JOIN __sqlmine_counts AS rights ON rights.required = consequent AND len(rights.negated) = 0
    CROSS JOIN __sqlmine_facts
)
