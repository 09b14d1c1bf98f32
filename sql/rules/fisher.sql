{#- The one-sided Fisher test of a table with cells a (both), b, c and d (neither), whose ad - bc is `excess`. -#}

{#- ln(x!) less its large part, x ln x - x. Past 15, Stirling's series is exact to a double and cancels nothing. -#}
{% macro small_part(x) -%}
CASE
    WHEN {{ x }} > 15 THEN ln(2 * pi() * {{ x }}) / 2 + (1 / 12 - (1 / 360 - 1 / (1260 * {{ x }} * {{ x }})) / ({{ x }} * {{ x }})) / {{ x }}
    WHEN {{ x }} > 0 THEN lgamma({{ x }} + 1) - {{ x }} * ln({{ x }}) + {{ x }}
    ELSE 0
END
{%- endmacro %}

{#- x ln(x / expected), where x is `above` its expected count. The large parts of all nine factorials add up to these. -#}
{% macro deviance(x, above) -%}
CASE WHEN {{ x }} > 0 THEN 2 * {{ x }} * atanh(({{ above }}) / (2 * {{ x }} - ({{ above }}))) ELSE 0 END
{%- endmacro %}

{#- The rows of `cells`, with __p_value. The tail that falls away from the table is summed, for as long as terms matter.
    Where a is below its expected count, that is the other tail: the table one step down, with its columns swapped. -#}
{% macro with_p_value(cells) -%}
SELECT
    *,
    CASE
        WHEN NOT __is_whole THEN NULL
        WHEN least(__a, __d) = 0 THEN 1
        WHEN __excess >= 0 THEN least(__tail, 1)
        ELSE 1 - __tail
    END AS __p_value
FROM (
    SELECT
        *,
        CASE WHEN __is_whole AND least(__a, __d) > 0 THEN
            exp(
                {% for margin in ("(__w + __x)", "(__y + __z)", "(__w + __y)", "(__x + __z)") %}
                + {{ small_part(margin) }}
                {% endfor %}
                {% for count in ("__w", "__x", "__y", "__z", "__total") %}
                - {{ small_part(count) }}
                {% endfor %}
                {% for count, sign in (("__w", ""), ("__x", "-"), ("__y", "-"), ("__z", "")) %}
                - {{ deviance(count, sign ~ "__above") }}
                {% endfor %}
            )
            * list_reduce(
                range(least(
                    __x, __y,
                    -- The terms fall at least as fast as the first does, and as a bell curve.
                    1 + 30 / ln(1e-9 + (__w + 1) * (__z + 1) / greatest(__x * __y, 1e-9)),
                    20 + 8 * sqrt(1 / (1 / (__w + 1) + 1 / (__x + 1) + 1 / (__y + 1) + 1 / (__z + 1)))
                )::BIGINT - 1, -1, -1)::DOUBLE[],
                lambda __sum, __k: 1 + __sum * (__x - __k) * (__y - __k) / ((__w + __k + 1) * (__z + __k + 1)),
                1e0
            )
        END AS __tail
    FROM (
        SELECT
            *,
            {% for name, same, swapped in (("w", "a", "b + 1"), ("x", "b", "a - 1"), ("y", "c", "d - 1"), ("z", "d", "c + 1")) %}
            CASE WHEN __excess >= 0 THEN __{{ same }} ELSE __{{ swapped }} END AS __{{ name }},
            {% endfor %}
            abs(__excess) / __total + (__excess < 0)::INTEGER AS __above
        FROM {{ cells }}
    )
)
{%- endmacro %}
