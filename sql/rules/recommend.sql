{% from "core/relations.sql" import relation %}
{% from "rules/given_rules.sql" import ITEM_TYPE, sides %}
{% from "rules/matching.sql" import lines, match_sets %}
{% set most = "coalesce(try_cast(per_tid AS BIGINT), 2e18::BIGINT)" %}
WITH __sqlmine_source AS NOT MATERIALIZED (FROM {{ relation("src") }}),

{{ lines(function) }},

__sqlmine_given_rules AS NOT MATERIALIZED (FROM {{ relation("rules") }}),

__sqlmine_offers AS MATERIALIZED (
    SELECT
        *,
        row_number() OVER (ORDER BY confidence DESC NULLS LAST, lift DESC NULLS LAST, len(antecedent) ASC, antecedent ASC, name ASC) AS place,
        dense_rank() OVER (ORDER BY antecedent ASC) AS number
    FROM (
        SELECT antecedent, unnest(consequent) AS name, confidence, lift
        FROM ({{ sides(function, ("confidence", "lift")) }})
        -- For a few baskets, this spares sorting most of the rules.
        WHERE NOT is_negative AND (antecedent = [] OR antecedent[1] IN (SELECT item::VARCHAR FROM __sqlmine_lines))
    )
),

__sqlmine_names AS MATERIALIZED (SELECT name, row_number() OVER () AS offered FROM __sqlmine_offers GROUP BY name),

__sqlmine_sets AS MATERIALIZED (SELECT DISTINCT number, antecedent AS required, []::VARCHAR[] AS negated FROM __sqlmine_offers),

{% call match_sets() %}list_min(required){% endcall %},

__sqlmine_held AS MATERIALIZED (
    SELECT basket, offered
    FROM __sqlmine_lines
    JOIN __sqlmine_names ON item::VARCHAR = name AND degree > 0
    JOIN __sqlmine_baskets USING (tid)
),

-- An antecedent's offers, best first. A basket passes over at most as many of them as it holds.
__sqlmine_queues AS (
    SELECT number, offered, min(place) AS place, row_number() OVER (PARTITION BY number ORDER BY min(place) ASC) AS turn
    FROM __sqlmine_offers JOIN __sqlmine_names USING (name)
    GROUP BY number, offered
),

__sqlmine_best AS (
    SELECT basket, place, row_number() OVER (PARTITION BY basket ORDER BY place ASC) AS rank
    FROM (
        SELECT basket, offered, min(place) AS place
        FROM __sqlmine_matches
        LEFT JOIN (SELECT basket, count(*) AS held FROM __sqlmine_held GROUP BY basket) USING (basket)
        JOIN __sqlmine_queues USING (number)
        WHERE degree > 0 AND turn <= coalesce(held, 0) + {{ most }}
        GROUP BY basket, offered
    )
    ANTI JOIN __sqlmine_held USING (basket, offered)
    QUALIFY rank <= {{ most }}
)

SELECT
    tid, try(cast_to_type([name], item_type))[1] AS item, rank, confidence, lift,
    list_sort(try(cast_to_type(antecedent, item_type)), 'ASC') AS antecedent
FROM __sqlmine_best
JOIN __sqlmine_baskets USING (basket)
JOIN __sqlmine_offers USING (place)
CROSS JOIN (SELECT {{ ITEM_TYPE }} AS item_type)
