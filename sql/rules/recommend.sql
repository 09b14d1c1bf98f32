{% from "core/relations.sql" import relation %}
{% from "rules/given_rules.sql" import sides %}
{% from "rules/matching.sql" import match_sets %}
WITH __sqlmine_source AS NOT MATERIALIZED (FROM {{ relation("src") }}),

__sqlmine_given_rules AS NOT MATERIALIZED (FROM {{ relation("rules") }}),

__sqlmine_offers AS MATERIALIZED (
    SELECT
        *,
        row_number() OVER (ORDER BY confidence DESC, lift DESC, len(antecedent), antecedent, name) AS place,
        dense_rank() OVER (ORDER BY antecedent) AS number,
        dense_rank() OVER (ORDER BY name) AS offered
    FROM (
        SELECT antecedent, unnest(consequent) AS name, confidence, lift
        FROM ({{ sides(function, ("confidence", "lift")) }})
        WHERE NOT is_negative
    )
),

__sqlmine_sets AS MATERIALIZED (SELECT DISTINCT number, antecedent AS required, []::VARCHAR[] AS negated FROM __sqlmine_offers),

{% call match_sets(function) %}list_min(required){% endcall %},

__sqlmine_held AS (
    SELECT basket, offered
    FROM __sqlmine_lines
    JOIN (SELECT DISTINCT name, offered FROM __sqlmine_offers) ON item::VARCHAR = name AND degree > 0
    JOIN __sqlmine_baskets USING (tid)
),

__sqlmine_best AS (
    SELECT basket, place, row_number() OVER (PARTITION BY basket ORDER BY place) AS rank
    FROM (
        SELECT basket, offered, min(place) AS place
        FROM __sqlmine_matches JOIN __sqlmine_offers USING (number)
        WHERE degree > 0
        GROUP BY basket, offered
    )
    ANTI JOIN __sqlmine_held USING (basket, offered)
    QUALIFY rank <= coalesce(try_cast(per_tid AS BIGINT), 9e18::BIGINT)
)

SELECT
    tid, try(cast_to_type([name], item_type))[1] AS item, rank, confidence, lift,
    list_sort(try(cast_to_type(antecedent, item_type))) AS antecedent
FROM __sqlmine_best
JOIN __sqlmine_baskets USING (basket)
JOIN __sqlmine_offers USING (place)
CROSS JOIN (SELECT (SELECT [item] FROM __sqlmine_lines LIMIT 0) AS item_type)
