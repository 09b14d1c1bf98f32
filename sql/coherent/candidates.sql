{#- The rules worth counting, as `sign, consequent, antecedent`.

    With X and Y the counts of the two sides and S = q1 + sum(max(0, x + y - 1)), which is at most 2 * q1:
        a positive rule has S above X, Y, 2X + Y - total and X + 2Y - total, and a negative rule has S below all four. -#}

{#- Then a pair is found once, from its commoner item. The other is over half as common: in its band or the next. -#}
{% set IS_SYMMETRIC = "(consequent_items IS NULL AND NOT try_cast(exhaustive AS BOOLEAN))" %}

{#- Defines __sqlmine_pairs, the candidates with one item on the left. -#}
{% macro pairs() -%}
__sqlmine_cuts AS (
    -- A positive rule covers over half of its consequent, so it shows without the third that is in the largest
    -- transactions. Those hold most of the pairs.
    SELECT item, min(tid) AS cut, max(skipped) AS skipped
    FROM (
        SELECT item, tid, mass, sum(degree) OVER (PARTITION BY item ORDER BY tid DESC ROWS UNBOUNDED PRECEDING)::BIGINT AS skipped
        FROM __sqlmine_degrees, __sqlmine_facts
        -- An item that is not common may skip small transactions too, since chance will not bring it near the lower bar.
        -- Among a few thousand transactions, that costs more than it saves.
        WHERE (tid > small_transactions OR tid > greatest(total * 4 // 5, 2000) AND 10 * mass < full_count)
            AND item IN (SELECT item FROM __sqlmine_items WHERE is_wanted)
    )
    WHERE 3 * skipped <= mass
    GROUP BY item
),

__sqlmine_probes AS MATERIALIZED (
    SELECT item, coalesce(cut, 2147483647) AS cut, greatest(mass // 2 + 1, least_count) AS least_q1, coalesce(skipped, 0) AS skipped
    FROM __sqlmine_items LEFT JOIN __sqlmine_cuts USING (item), __sqlmine_facts
    WHERE is_wanted AND mass >= least_count
),

-- Materialized, or the planner may pair all degrees first.
__sqlmine_probed AS MATERIALIZED (
    SELECT tid, item, degree, band, least_q1 FROM __sqlmine_degrees JOIN __sqlmine_probes USING (item) WHERE tid < cut
),

__sqlmine_overlaps AS (
    SELECT y.item AS consequent, x.item AS other, sum(least(x.degree, y.degree)) AS seen
    FROM (SELECT * REPLACE (unnest(CASE WHEN {{ IS_SYMMETRIC }} THEN [band, band + 1] ELSE [band] END) AS band) FROM __sqlmine_degrees) AS x
    JOIN __sqlmine_probed AS y USING (tid, band)
    WHERE x.mass >= least_q1 AND (x.item < y.item OR NOT {{ IS_SYMMETRIC }})
    GROUP BY y.item, x.item
),

__sqlmine_close AS MATERIALIZED (
    SELECT consequent, other FROM __sqlmine_overlaps JOIN __sqlmine_probes ON item = consequent WHERE seen >= least_q1 - skipped
),

__sqlmine_pairs AS MATERIALIZED (
    SELECT sign, consequent, [other] AS antecedent, x.level
    FROM (
        SELECT 1 AS sign, consequent, other FROM __sqlmine_close
        UNION ALL
        SELECT 1, other, consequent FROM __sqlmine_close WHERE {{ IS_SYMMETRIC }}
        UNION ALL
        -- The sides of a negative rule need not meet, but the commoner is in over a third of the transactions.
        SELECT -1, unnest([common.item, rarer.item]), unnest([rarer.item, common.item])
        FROM (SELECT item, mass, full_count FROM __sqlmine_items, __sqlmine_facts WHERE 3 * mass > full_count) AS common
        JOIN __sqlmine_items AS rarer ON rarer.item < common.item AND 2 * rarer.mass > full_count - common.mass
    )
    LEFT JOIN __sqlmine_items AS x ON x.item = other
    LEFT JOIN __sqlmine_items AS y ON y.item = consequent
    WHERE (y.is_wanted AND x.rival <> y.rival AND (x.last_leaf < y.first_leaf OR y.last_leaf < x.first_leaf)) IS NOT false
)
{%- endmacro %}

{#- The candidates one item longer than the rules of `growing`, all of whose shorter rules are there. -#}
{% macro longer(growing) -%}
SELECT sign, consequent, antecedent, level
FROM (
    SELECT sign, consequent, a.antecedent || b.antecedent[-1:] AS antecedent, level, unnest(range(len(a.antecedent))) AS place
    FROM {{ growing }} AS a JOIN {{ growing }} AS b USING (sign, consequent, level, stem)
    WHERE a.last_item < b.last_item AND a.rival <> b.rival
) AS joined
SEMI JOIN {{ growing }} AS shorter
    ON shorter.sign = joined.sign AND shorter.consequent = joined.consequent
    AND shorter.antecedent = joined.antecedent[:place] || joined.antecedent[place + 2:]
GROUP BY ALL
HAVING count(*) = len(antecedent) - 1
{%- endmacro %}
