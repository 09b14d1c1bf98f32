{#- Look-ups here and in the other steps are outer joins, which the planner leaves in order. It cannot estimate the
    sizes of these steps, and would cross two of them. -#}
{% from "coherent/candidates.sql" import pairs %}
{% from "coherent/contingency.sql" import cells %}
{% from "coherent/growth.sql" import LIMIT, grow, refuse_too_many %}
{% from "coherent/items.sql" import items, roll_up %}
{% from "core/checks.sql" import guard, refuse, refuse_lengths, type_of %}
{% from "core/encode.sql" import refuse_lists %}
{% from "core/mine.sql" import decode_count, rule_numbers %}
{% from "core/relations.sql" import named_column, relation, with_absent %}
{% from "taxonomy/lines.sql" import named_lines %}
{% from "taxonomy/nodes.sql" import refuse_lone_levels %}
{% set has_quantity, has_degree = type_of("quantity_col") ~ " IS NOT NULL", type_of("degree_col") ~ " IS NOT NULL" %}
WITH RECURSIVE
__sqlmine_source AS NOT MATERIALIZED (FROM {{ relation("src") }}),

__sqlmine_named AS NOT MATERIALIZED {{ named_lines(["tid", "item", "quantity", "degree", "attribute"]) }},

__sqlmine_kinds AS MATERIALIZED (
    SELECT
        {% call guard(function, "__sqlmine_source") %}
            {{ refuse_lists(function) }}
            {{ refuse_lone_levels(function) }}
            {{ refuse_lengths(function) }}
            {% call refuse(function, has_quantity ~ " AND " ~ has_degree) %}
                'the source has both quantity_col := ''', quantity_col, ''' and degree_col := ''', degree_col, '''. Set one to NULL.'
            {% endcall %}
            {% call refuse(function, "terms IS NOT NULL AND NOT " ~ has_quantity) %}
                'terms := ''', terms, ''' labels quantities, and there are none. Set quantity_col to one of: ', __columns, '.'
            {% endcall %}
        {% endcall %} AS is_valid,
        count(*) FILTER (lower(column_name) = lower(quantity_col::VARCHAR)) > 0 AS has_quantity,
        NOT has_quantity AND count(*) FILTER (lower(column_name) = lower(degree_col::VARCHAR)) = 0 AS is_crisp
    FROM (DESCRIBE __sqlmine_source)
),

{{ roll_up(function) }},

{{ items() }},

{{ pairs() }},

{{ cells() }},

{{ grow(function) }},

__sqlmine_rules AS MATERIALIZED (SELECT *, row_number() OVER () AS rule FROM __sqlmine_grown WHERE is_rule),

-- Only the types matter. Bare items keep theirs, and crisp counts are whole.
__sqlmine_types AS (
    SELECT
        (
            SELECT item FROM __sqlmine_named
            UNION ALL SELECT taxonomy
            UNION ALL SELECT {{ named_column("quantity_col") }} FROM {{ with_absent("(SELECT COLUMNS(*)::VARCHAR FROM __sqlmine_source)") }}
            LIMIT 0
        ) AS item_type,
        (
            SELECT coalesce(quantity, degree)
            FROM (
                SELECT {{ named_column("quantity_col") }} AS quantity, {{ named_column("degree_col") }} AS degree
                FROM (SELECT try_cast(COLUMNS(*) AS DOUBLE), NULL::BIGINT AS __sqlmine_absent FROM __sqlmine_source)
            )
            LIMIT 0
        ) AS count_type
),

__sqlmine_shown AS MATERIALIZED (
    SELECT
        item, node, is_leaf, first_leaf, last_leaf, level,
        CASE WHEN taxonomy IS NULL AND NOT has_quantity THEN cast_to_type(leaf, item_type) ELSE cast_to_type(name, item_type) END AS shown
    FROM __sqlmine_items, __sqlmine_kinds, __sqlmine_types
),

__sqlmine_members AS MATERIALIZED (
    SELECT rule, sign, y.node AS target, x.*
    FROM (SELECT rule, sign, consequent, unnest(antecedent) AS item FROM __sqlmine_rules)
    LEFT JOIN __sqlmine_shown AS x USING (item)
    LEFT JOIN __sqlmine_shown AS y ON y.item = consequent
),

__sqlmine_used AS MATERIALIZED (SELECT DISTINCT sign, target, node, level, first_leaf, last_leaf FROM __sqlmine_members WHERE taxonomy IS NOT NULL),

__sqlmine_antecedents AS (
    SELECT rule, list_sort(list(shown), 'ASC') AS antecedent, bool_and(NOT is_leaf AND is_explained IS NULL) AS rare_generalized
    FROM __sqlmine_members
    LEFT JOIN (
        SELECT DISTINCT sign, target, above.node, true AS is_explained
        FROM __sqlmine_used AS above JOIN __sqlmine_used AS below USING (sign, target)
        WHERE below.level > above.level AND below.first_leaf BETWEEN above.first_leaf AND above.last_leaf
    ) USING (sign, target, node)
    GROUP BY rule
)

SELECT
    __sqlmine_antecedents.antecedent,
    [shown] AS consequent,
    {{ rule_numbers(function) }},
    CASE WHEN sign > 0 THEN 'positive' ELSE 'negative' END AS sign,
    rules.level,
    {% for cell in ("q1", "q2", "q3", "q4") %}
    {{ decode_count(function, cell) }} AS {{ cell }},
    {% endfor %}
    rare_generalized
FROM (
    SELECT *, unit AS scale, {
        count: CASE WHEN sign > 0 THEN q1 ELSE q2 END,
        antecedent_count: x_mass,
        consequent_count: CASE WHEN sign > 0 THEN y_mass ELSE full_count - y_mass END
    } AS found
    FROM __sqlmine_rules, __sqlmine_facts, __sqlmine_types
    WHERE (SELECT CASE {{ refuse_too_many(function, "count(*) > " ~ LIMIT, "rules") }} ELSE true END FROM __sqlmine_rules)
) AS rules
LEFT JOIN __sqlmine_antecedents USING (rule)
LEFT JOIN __sqlmine_shown ON item = rules.consequent
