{#- Suggests terms from data. -#}
{% from "core/checks.sql" import refuse %}

{#- The continuous quantiles (i + 0.5) / count of a sorted list. Positions are whole numbers of 1 / (2 * count), so
    that equal neighbours give exactly their value. One that lands on a peak in `taken` steps back to the value below. -#}
{% macro quantiles(sorted, count, taken) -%}
range(CASE WHEN len({{ sorted }}) > 0 THEN {{ count }} ELSE 0 END)
    .list_transform(lambda __i: (2 * __i + 1) * (len({{ sorted }}) - 1))
    .list_transform(lambda __at: {
        below: {{ sorted }}[__at // (2 * {{ count }}) + 1],
        above: {{ sorted }}[least(__at // (2 * {{ count }}) + 2, len({{ sorted }}))],
        part: __at % (2 * {{ count }})
    })
    .list_transform(lambda __q: [__q.below + (__q.above - __q.below) * __q.part / (2 * {{ count }}), __q.below])
    .list_transform(lambda __q: CASE WHEN list_contains({{ taken }}, __q[1]) THEN __q[2] ELSE __q[1] END)
{%- endmacro %}

{% macro even_steps(low, high, count) -%}
range({{ count }})
    .list_transform(lambda __i: CASE WHEN __i = {{ count }} - 1 THEN {{ high }} ELSE {{ low }} + ({{ high }} - {{ low }}) * __i / ({{ count }} - 1) END)
    .list_distinct().list_sort()
{%- endmacro %}

{#- A subquery of `attribute, peaks`: up to `count` (a constant) ascending peaks for each attribute of `numbers`, a relation of
    `attribute, value`. Attributes with at most two values are left out, unless `few_values` is set.
    `are_short` sorts every attribute at once, which is faster for the quantiles of thousands of short ones. -#}
{% macro suggested_peaks(numbers, count, method="'quantile'", few_values=false, are_short=false) -%}
(
    WITH RECURSIVE __finite AS NOT MATERIALIZED (
        SELECT attribute, CASE WHEN isfinite(value) THEN value::DOUBLE END AS value FROM {{ numbers }}
    ),

    -- Selecting quantiles is five times as fast as sorting, and settles a long column whose peaks lie well apart.
    __selected AS MATERIALIZED (
        SELECT attribute, peaks, size > 1000 AND variety > 4 AND list_bool_and(list_transform(peaks[2:], lambda __peak, __i:
            __peak - peaks[__i] > 1e-6 * (peaks[-1] - peaks[1])
        )) IS true AS is_settled
        FROM (
            SELECT
                attribute, count(value) AS size, approx_count_distinct(value) AS variety, min(value) AS low, max(value) AS high,
                CASE WHEN {{ method }} = 'quantile'
                    THEN quantile_cont(value, list_transform(range(greatest({{ count }}, 1)), lambda __i: (__i + 0.5) / greatest({{ count }}, 1)))
                    ELSE {{ even_steps("low", "high", count) }}
                END AS peaks
            FROM __finite {{ "WHERE false " if are_short }}GROUP BY attribute
        )
    ),

    __sorted AS (
        FROM (
            SELECT attribute, list_sort(list(value)) AS sorted
            FROM __finite ANTI JOIN (FROM __selected WHERE is_settled) USING (attribute)
            WHERE value IS NOT NULL
            GROUP BY attribute
        )
        {% if not few_values %}
        WHERE sorted[list_position(sorted, sorted[-1]) - 1] > sorted[1]
        {% endif %}
    ),

    -- Where peaks coincide, that value keeps one, and the next round draws the others from the remaining values.
    __rounds AS (
        SELECT attribute, []::DOUBLE[] AS tied, sorted AS rest, NULL::DOUBLE[] AS drawn, 0 AS round
        FROM __sorted WHERE {{ method }} = 'quantile'
        UNION ALL
        SELECT
            attribute,
            CASE WHEN ties = [] THEN tied ELSE tied || ties END,
            CASE WHEN ties <> [] THEN list_filter(rest, lambda __value: NOT list_contains(ties, __value)) END,
            found,
            round + 1
        FROM (
            SELECT *, list_distinct(list_filter(found, lambda __peak, __i: __peak = found[__i + 1])) AS ties
            FROM (SELECT *, {{ quantiles("rest", "(" ~ count ~ " - len(tied))", "tied") }} AS found FROM __rounds WHERE rest IS NOT NULL)
        )
    )

    SELECT attribute, list_sort(tied || drawn) AS peaks FROM __rounds WHERE rest IS NULL
    UNION ALL
    SELECT attribute, peaks FROM __selected
    WHERE is_settled OR {{ method }} = 'uniform' AND attribute IN (SELECT attribute FROM __sorted)
)
{%- endmacro %}

{#- A subquery of `attribute, label, a, b, c, d, rank` with a triangle on each of the peaks, open at both ends.
    With fewer peaks than labels, the lowest has the first label and the highest the last. A lone peak has the middle one. -#}
{% macro terms_on_peaks(peaks, names) -%}
(
    SELECT
        attribute,
        {{ names }}[1 + coalesce((rank - 1) * (len({{ names }}) - 1) / nullif(len(peaks) - 1, 0), (len({{ names }}) - 1) // 2)::BIGINT] AS label,
        CASE WHEN rank > 1 THEN peaks[rank - 1] END AS a,
        CASE WHEN rank > 1 THEN peaks[rank] END AS b,
        CASE WHEN rank < len(peaks) THEN peaks[rank] END AS c,
        peaks[rank + 1] AS d,
        rank
    FROM (SELECT attribute, peaks, generate_subscripts(peaks, 1) AS rank FROM {{ peaks }})
)
{%- endmacro %}

{#- Both steps. `names` is a SQL list of labels, from low to high. -#}
{% macro suggested_terms(numbers, names="['low', 'medium', 'high']", method="'quantile'", few_values=false, are_short=false) -%}
{% set names = "try_cast(" ~ names ~ " AS VARCHAR[])" %}
{{ terms_on_peaks(suggested_peaks(numbers, "len(" ~ names ~ ")", method, few_values, are_short), names) }}
{%- endmacro %}

{#- For a guard, in a function that takes `labels`. -#}
{% macro refuse_bad_labels(function) -%}
{% set names = "try_cast(labels AS VARCHAR[])" %}
{% call refuse(function, "(list_unique(" ~ names ~ ") >= greatest(len(" ~ names ~ "), 2)) IS NOT true") %}
    'labels := ', coalesce(labels::VARCHAR, 'NULL'), ' is not valid. Give two or more different names, from low to high.'
{% endcall %}
{%- endmacro %}
