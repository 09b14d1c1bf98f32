{#- Quantiles of values with many ties. They are rows and not lists, so that a long column spills to disk. -#}

{#- The continuous quantiles (i + 0.5) / wanted of each attribute's remaining values, where `wanted` is `count` less the
    peaks taken. Places are whole numbers of 1 / (2 * wanted), so that equal neighbours give exactly their value. -#}
{% macro draw(count) -%}
SELECT *, value + CASE WHEN place // steps + 1 < upto THEN 0 ELSE coalesce(next - value, 0) * (place % steps) / steps END AS peak
FROM (
    SELECT *, 2 * ({{ count }} - len(peaks)) AS steps, (2 * __i + 1) * (total - 1) AS place
    FROM (
        SELECT
            attribute, value, size,
            sum(size) OVER (PARTITION BY attribute ORDER BY value ASC ROWS UNBOUNDED PRECEDING)::BIGINT AS upto,
            lead(value) OVER (PARTITION BY attribute ORDER BY value ASC) AS next
        FROM __rounds WHERE value IS NOT NULL
    )
    LEFT JOIN (
        SELECT attribute, sum(size)::BIGINT AS total, count(*) AS variety, any_value(peaks) AS peaks FROM __rounds GROUP BY attribute
    ) USING (attribute),
    unnest(range({{ count }})) AS __range(__i)
)
WHERE 2 * __i < steps AND place // steps BETWEEN upto - size AND upto - 1
{%- endmacro %}

{#- A subquery of `attribute, peaks`: up to `count` (a constant) ascending peaks from a relation of distinct
    `attribute, value` and their `size`. Where peaks coincide, that value keeps one, and the next round draws the others
    from the remaining values. A row with no value holds the last round's peaks. -#}
{% macro distinct_quantiles(counted, count) -%}
(
    WITH RECURSIVE __rounds AS (
        SELECT attribute, value, size, []::DOUBLE[] AS peaks FROM {{ counted }}
        UNION ALL (
            WITH __drawn AS MATERIALIZED (
                SELECT *, list_distinct(list_filter(found, lambda __peak, __at: __peak = found[__at + 1])) AS ties
                FROM (
                    SELECT
                        attribute, any_value(peaks) AS taken, any_value(variety) AS variety,
                        -- One that lands on a peak that is taken steps back to the value below.
                        list_sort(list(CASE WHEN peak IN peaks THEN value ELSE peak END), 'ASC') AS found
                    FROM ({{ draw(count) }})
                    GROUP BY attribute
                )
            )

            SELECT attribute, value, size, taken || ties FROM __rounds JOIN __drawn USING (attribute) WHERE ties <> [] AND value NOT IN ties
            UNION ALL
            SELECT attribute, NULL, NULL, list_sort(taken || CASE WHEN ties = [] THEN found ELSE ties END, 'ASC')
            FROM __drawn WHERE len(ties) IN (0, variety)
        )
    )

    SELECT attribute, peaks FROM __rounds WHERE value IS NULL
)
{%- endmacro %}
