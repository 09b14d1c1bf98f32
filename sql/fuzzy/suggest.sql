{#- Suggests terms from data. -#}
{% from "core/checks.sql" import refuse %}
{% from "fuzzy/interpolate.sql" import interpolate %}
{% from "fuzzy/quantiles.sql" import distinct_quantiles %}

{% macro even_steps(low, high, count) -%}
range({{ count }})
    .list_transform(lambda __i: CASE WHEN __i = {{ count }} - 1 THEN {{ high }} ELSE {{ interpolate(low, high, "__i", "(" ~ count ~ " - 1)") }} END)
    .list_distinct().list_sort('ASC')
{%- endmacro %}

{#- A subquery of `attribute, peaks`: up to `count` (a constant) ascending peaks for each attribute of `numbers`, a relation of
    `attribute, value`. Attributes with at most two values are left out. -#}
{% macro suggested_peaks(numbers, count, method) -%}
(
    WITH __finite AS NOT MATERIALIZED (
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
            FROM __finite GROUP BY attribute
        )
    ),

    __counted AS MATERIALIZED (
        SELECT attribute, value, count(*) AS size
        FROM __finite ANTI JOIN (FROM __selected WHERE is_settled) USING (attribute)
        WHERE value IS NOT NULL
        GROUP BY attribute, value
    )

    SELECT attribute, peaks
    FROM (
        SELECT *, false AS is_settled FROM {{ distinct_quantiles("(FROM __counted WHERE " ~ method ~ " = 'quantile')", count) }}
        UNION ALL
        FROM __selected WHERE is_settled OR {{ method }} = 'uniform'
    )
    WHERE is_settled OR attribute IN (SELECT attribute FROM __counted GROUP BY attribute HAVING count(*) > 2)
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
{% macro suggested_terms(numbers, names, method) -%}
{% set names = "try_cast(" ~ names ~ " AS VARCHAR[])" %}
{{ terms_on_peaks(suggested_peaks(numbers, "len(" ~ names ~ ")", method), names) }}
{%- endmacro %}

{#- For a guard, in a function that takes `labels`. -#}
{% macro refuse_bad_labels(function) -%}
{% set names = "try_cast(labels AS VARCHAR[])" %}
{% call refuse(function, "(list_unique(" ~ names ~ ") >= greatest(len(" ~ names ~ "), 2)) IS NOT true") %}
    'labels := ', coalesce(labels::VARCHAR, 'NULL'), ' is not valid. Give two or more different names, from low to high.'
{% endcall %}
{%- endmacro %}
