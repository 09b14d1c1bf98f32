{#- The one-sided Fisher test of a table with cells a (both), b, c and d (neither), whose ad - bc is `excess`.

    By Stirling, x! is sqrt(2 pi x) (x / e)^x exp(remainder). The large parts of the nine factorials cancel into four
    deviances, so no digits are lost. Little is under a CASE, where DuckDB computes at a third of its speed. -#}

{#- Stands for 0 under the square root. The remainder of 0 makes up for it. -#}
{% set TINY = "1e-30" %}
{% set SMALL_REMAINDERS = "list_transform(range(16), lambda __n: lgamma(__n + 1) + __n - (__n + 0.5e0) * ln(__n + " ~ TINY ~ ") - ln(2 * pi()) / 2)" %}
{% set UNROLLED_TERMS = 16 %}

{#- Past 15, three steps of its continued fraction are exact to 1e-12. -#}
{% macro remainder(x) -%}
CASE
    WHEN {{ x }} > 15 THEN (1 / 12) / ({{ x }} + (1 / 30) / ({{ x }} + (53 / 210) / {{ x }}))
    ELSE {{ SMALL_REMAINDERS }}[{{ x }}::BIGINT + 1]
END
{%- endmacro %}

{#- Half of x ln(x / expected), where x is `above` its expected count. -#}
{% macro half_deviance(x, above) -%}
{{ x }} * atanh({{ above }} / ({{ x }} + {{ x }} - {{ above }} + ({{ x }} = 0)::DOUBLE))
{%- endmacro %}

{#- The chance of the table k + 1 steps along the tail, over that of the one before it. -#}
{% macro step(k) -%}
(__x - {{ k }}) * (__y - {{ k }}) / ((__w + ({{ k }} + 1)) * (__z + ({{ k }} + 1)))
{%- endmacro %}

{#- The tail over its first term. A list is slow, and most tails end within a few terms. -#}
{% macro relative_tail() -%}
{% for k in range(UNROLLED_TERMS) %}
{{ "CASE WHEN __terms <= " ~ k ~ " THEN 1 ELSE " if k and k % 4 == 0 }}(1 + {{ step(k) }} *
{% endfor %}
CASE WHEN __terms <= {{ UNROLLED_TERMS }} THEN 1 ELSE
    list_reduce(range(__terms::BIGINT - 1, {{ UNROLLED_TERMS - 1 }}, -1)::DOUBLE[], lambda __sum, __k: 1 + __sum * {{ step("__k") }}, 1e0)
{{ "END)))) " * (UNROLLED_TERMS // 4) }}
{%- endmacro %}

{#- The rows of `cells`, with __p_value. The tail that falls away from the table is summed, for as long as terms matter.
    Where a is below its expected count, that is the other tail: the table one step down, with its columns swapped. -#}
{% macro with_p_value(cells) -%}
{% set margins, divisors = ("__wx", "__yz", "__wy", "__xz"), ("__w", "__x", "__y", "__z", "__total") %}
SELECT
    *,
    CASE WHEN __is_tested THEN CASE WHEN __excess >= 0 THEN least(__tail, 1) ELSE 1 - __tail END WHEN __is_whole THEN 1 END AS __p_value
FROM (
    SELECT
        *,
        exp(
            ln({{ margins | join(" * ") }} / (2 * pi(){% for x in divisors %} * ({{ x }} + {{ TINY }}){% endfor %})) / 2
            {% for x in margins + divisors %}
            {{ "+" if x in margins else "-" }} {{ remainder(x) }}
            {% endfor %}
            - 2 * ({{ half_deviance("__w", "__above") }} + {{ half_deviance("__z", "__above") }}
                + {{ half_deviance("__x", "__below") }} + {{ half_deviance("__y", "__below") }})
        ) * {{ relative_tail() }} AS __tail
    FROM (
        SELECT
            *, __w + __x AS __wx, __y + __z AS __yz, __w + __y AS __wy, __x + __z AS __xz, -__above AS __below,
            least(
                __x, __y,
                -- The terms fall at least as fast as the first does, and as a bell curve.
                1 + 30 / ln(1e-9 + (__w + 1) * (__z + 1) / (__x * __y + 1e-9)),
                20 + 8 / sqrt(1 / (__w + 1) + 1 / (__x + 1) + 1 / (__y + 1) + 1 / (__z + 1))
            ) AS __terms
        FROM (
            SELECT
                *, __is_whole AND __a > 0 AND __d > 0 AS __is_tested
                {% for name, same, swapped in (
                    ("w", "__a", "__b + 1"), ("x", "__b", "__a - 1"), ("y", "__c", "__d - 1"), ("z", "__d", "__c + 1"),
                    ("above", "__excess / __total", "1 - __excess / __total")
                ) %}
                , CASE WHEN __is_tested THEN CASE WHEN __excess >= 0 THEN {{ same }} ELSE {{ swapped }} END END AS __{{ name }}
                {% endfor %}
            FROM {{ cells }}
        )
    )
)
{%- endmacro %}
