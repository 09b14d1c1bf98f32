{#- Quantiles of values with many ties. They are rows and not lists, so that a long column spills to disk. -#}
{% from "fuzzy/interpolate.sql" import interpolate %}

{% set IN_ORDER = "PARTITION BY attribute ORDER BY value ASC ROWS BETWEEN UNBOUNDED PRECEDING AND" %}

{#- The continuous quantiles (i + 0.5) / wanted of the values that __rounds has not taken, where `wanted` is `count` less
    those that it has. Places are whole numbers of 1 / (2 * wanted), so that equal neighbours give exactly their value. -#}
{% macro draw(counted, count) -%}
SELECT attribute, value, {{ interpolate("value", "toward", "(place % steps)", "steps") }} AS peak
FROM (
    SELECT
        *, 2 * ({{ count }} - taken) AS steps, (2 * __i + 1) * (total - 1) AS place,
        CASE WHEN place // nullif(steps, 0) + 1 < upto THEN value ELSE coalesce(next, value) END AS toward
    FROM (
        SELECT
            attribute, value, size,
            sum(size) OVER ({{ IN_ORDER }} CURRENT ROW)::BIGINT AS upto,
            sum(size) OVER ({{ IN_ORDER }} UNBOUNDED FOLLOWING)::BIGINT AS total,
            count(CASE WHEN size = 0 THEN 1 END) OVER ({{ IN_ORDER }} UNBOUNDED FOLLOWING) AS taken,
            lead(CASE WHEN size > 0 THEN value END IGNORE NULLS) OVER (PARTITION BY attribute ORDER BY value ASC) AS next
        FROM (
            -- With joins here, the planner would hold the long side in memory, since it cannot estimate its size.
            SELECT attribute, value, CASE WHEN {attribute: attribute, value: value} IN (
                SELECT {attribute: attribute, value: unnest(peaks)} FROM __rounds
            ) THEN 0 ELSE size END AS size
            FROM {{ counted }}
            WHERE (attribute IN (SELECT attribute FROM __rounds WHERE NOT is_last)) IS true
        )
    ), unnest(range({{ count }})) AS __range(__i)
)
WHERE 2 * __i < steps AND total > 0 AND place // steps BETWEEN upto - size AND upto - 1
{%- endmacro %}

{#- A subquery of `attribute, peaks`: up to `count` (a constant) ascending peaks from a relation of distinct
    `attribute, value` and their `size`. Where peaks coincide, that value keeps one, and the next round draws the others
    from the remaining values. -#}
{% macro distinct_quantiles(counted, count) -%}
(
    WITH RECURSIVE __rounds AS (
        SELECT attribute, []::DOUBLE[] AS peaks, false AS is_last FROM {{ counted }} GROUP BY attribute
        UNION ALL
        SELECT attribute, list_sort(taken || CASE WHEN ties = [] THEN found ELSE ties END, 'ASC'), ties = []
        FROM (
            SELECT *, list_distinct(list_filter(found, lambda __peak, __at: __peak = found[__at + 1])) AS ties
            FROM (
                SELECT
                    attribute, any_value(peaks) AS taken,
                    -- One that lands on a peak that is taken steps back to the value below.
                    list_sort(coalesce(list(CASE WHEN peak IN peaks THEN value ELSE peak END) FILTER (peak IS NOT NULL), []), 'ASC') AS found
                FROM __rounds LEFT JOIN ({{ draw(counted, count) }}) USING (attribute)
                WHERE NOT is_last
                GROUP BY attribute
            )
        )
    )

    SELECT attribute, peaks FROM __rounds WHERE is_last
)
{%- endmacro %}
