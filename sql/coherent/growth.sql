{#- The level-wise search: each round counts the candidates that are one item longer. -#}
{% from "coherent/candidates.sql" import longer %}
{% from "coherent/contingency.sql" import tables %}
{% from "core/checks.sql" import refuse %}

{% set LIMIT = "coalesce(try_cast(max_results AS DOUBLE), 1e18)" %}
{% set LONGEST = "(coalesce(try_cast(max_length AS DOUBLE), 1e9) - 1)" %}

{% macro refuse_too_many(function, condition, noun) -%}
{% call refuse(function, condition) %}
    'there are more than max_results := ', max_results, ' {{ noun }}. Ask for fewer with max_length, min_count or consequent_items, or raise max_results.'
{% endcall %}
{%- endmacro %}

{#- True, unless the next round would be too large. Items with the very same rows make every subset of them a rule, and
    that shows at once. -#}
{% macro has_room(function) -%}
(
    SELECT CASE
        {{ refuse_too_many(function, "sum(rules) > " ~ LIMIT ~ " OR max(subsets) > ln(" ~ LIMIT ~ " + 0.5)", "rules") }}
        {{ refuse_too_many(function, "sum(size * (size - 1) / 2) > greatest(" ~ LIMIT ~ ", 1e6)", "rules to test") }}
        ELSE true
    END
    FROM (
        SELECT sum(size) AS size, sum(rules) AS rules, max(lgamma(alike + 1) - lgamma(taken + 1) - lgamma(alike - taken + 1)) AS subsets
        FROM (
            SELECT
                sign, consequent, level, stem, count(*) AS size, count(*) FILTER (is_rule) AS rules,
                count(DISTINCT rival) FILTER (is_rule AND stem = []) AS alike, least(alike // 2, {{ LONGEST }}) AS taken
            FROM __sqlmine_growing
            GROUP BY sign, consequent, level, stem, fingerprint
        )
        GROUP BY sign, consequent, level, stem
    )
)
{%- endmacro %}

{#- Defines __sqlmine_grown: the rules, and in an exhaustive search those that could still grow into one. -#}
{% macro grow(function) -%}
__sqlmine_grown(sign, consequent, antecedent, level, x_mass, y_mass, q1, q2, q3, q4, fingerprint, is_rule) AS (
    -- The first round has only this row to grow from, and takes the pairs.
    SELECT 0, 0, []::INTEGER[], 0, {{ "0::BIGINT, " * 6 }}0::UBIGINT, false
    UNION ALL (
        WITH __sqlmine_growing AS MATERIALIZED (
            SELECT grown.*, antecedent[:-2] AS stem, item AS last_item, rival
            FROM __sqlmine_grown AS grown JOIN __sqlmine_items ON item = antecedent[-1]
            WHERE len(antecedent) < {{ LONGEST }}
        ),

        __sqlmine_allowed AS MATERIALIZED (FROM __sqlmine_growing WHERE {{ has_room(function) }}),

        __sqlmine_candidates AS MATERIALIZED (
            FROM __sqlmine_pairs WHERE EXISTS (FROM __sqlmine_grown WHERE sign = 0)
            UNION ALL
            {{ longer("__sqlmine_allowed") }}
        ),

        {{ tables("__sqlmine_candidates") }}

        SELECT
            sign, consequent, antecedent, level, x_mass, y_mass, q1, q2, q3, q4, fingerprint,
            CASE WHEN sign > 0 THEN least(q1, q4) > greatest(q2, q3) ELSE least(q2, q3) > greatest(q1, q4) END AS is_rule
        FROM __sqlmine_tables
        -- Once one of these fails, it fails for every longer antecedent.
        WHERE CASE WHEN sign > 0 THEN q1 > q3 AND q1 >= least_count ELSE q2 > q4 AND q2 >= least_count END
            AND (is_rule OR try_cast(exhaustive AS BOOLEAN))
    )
)
{%- endmacro %}
