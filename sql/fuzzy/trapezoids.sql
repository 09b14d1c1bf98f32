{#- The terms that fuzzify uses for each numeric column: those given, or else the suggested ones. -#}
{% from "core/checks.sql" import refuse %}
{% from "fuzzy/suggest.sql" import suggested_terms %}
{% from "fuzzy/terms_table.sql" import given_terms, refuse_term %}
{% from "fuzzy/wide.sql" import is_number_type, listed, numbers_at %}

{#- Refusals of a term, beside the source's `known` and `shown` names and its column's `type, is_number, is_listed`. -#}
{% macro refuse_misplaced_terms(function) -%}
{% call refuse_term(function, "NOT list_contains(known, lower(attribute))") %}
    'names an attribute that is not a column of the source. Give one of: ', shown, '.'
{% endcall %}
{% call refuse_term(function, "has_corners AND NOT is_number AND NOT is_listed") %}
    'has corners, but the column is ', type, '. Cast it to a number, or leave the corners NULL.'
{% endcall %}
{%- endmacro %}

{#- A condition on a term and its column's `name`: true, or an error if a degree would divide by an infinite width. -#}
{% macro has_finite_edges(function) -%}
CASE
    {% call refuse(function, "isinf(b - a) OR isinf(d - c)") %}
        'the term ''', label, ''' of ''', name, ''' has corners too far apart, over 1.79e308: ', [a, b, c, d]::VARCHAR,
        '. Scale the column down, or make its extreme values NULL.'
    {% endcall %}
    ELSE true
END
{%- endmacro %}

{#- Defines __sqlmine_placed_terms, the given terms with their column's position, and __sqlmine_trapezoids. -#}
{% macro trapezoids(function) -%}
{{ given_terms(function) }},

__sqlmine_kinds AS MATERIALIZED (
    SELECT *, {{ is_number_type("type") }} AS is_number, list_contains({{ listed("category_cols") }}, lower(name)) AS is_listed
    FROM __sqlmine_columns
),

__sqlmine_placed_terms AS MATERIALIZED (
    SELECT position, label, a, b, c, d, weight, has_corners, is_listed
    FROM __sqlmine_given_terms LEFT JOIN __sqlmine_kinds ON lower(name) = lower(attribute),
        (SELECT list(lower(column_name)) AS known, string_agg(column_name, ', ') AS shown FROM (DESCRIBE __sqlmine_source))
    WHERE CASE
        {{ refuse_misplaced_terms(function) }}
        ELSE position IS NOT NULL
    END
),

__sqlmine_unshaped AS MATERIALIZED (
    SELECT position FROM __sqlmine_kinds ANTI JOIN (FROM __sqlmine_placed_terms WHERE has_corners) USING (position)
    WHERE is_number AND NOT is_listed
),

__sqlmine_shapes AS MATERIALIZED (
    SELECT position, label, a, b, c, d FROM __sqlmine_placed_terms WHERE has_corners AND NOT is_listed
    UNION ALL
    SELECT attribute, label, a, b, c, d FROM {{ suggested_terms(numbers_at("__sqlmine_unshaped"), "labels", "method") }}
),

__sqlmine_trapezoids AS MATERIALIZED (
    SELECT
        position, name AS attribute, label, name || '=' || label AS item, coalesce(weight, 1) AS weight, fill, a, b, c, d,
        coalesce(a, '-inf') AS lowest, coalesce(d, 'inf') AS highest,
        list({label: label, a: a, b: b, c: c, d: d}) OVER (
            PARTITION BY position ORDER BY b ASC NULLS FIRST, c ASC NULLS LAST, label ASC ROWS BETWEEN UNBOUNDED PRECEDING AND UNBOUNDED FOLLOWING
        ) AS rivals
    FROM __sqlmine_shapes
    JOIN __sqlmine_columns USING (position)
    LEFT JOIN (SELECT position, label, weight FROM __sqlmine_placed_terms) USING (position, label)
    LEFT JOIN (
        SELECT attribute AS position, median(nullif(value, 'NaN')) AS fill
        FROM {{ numbers_at("(SELECT DISTINCT position FROM __sqlmine_shapes WHERE missing = 'fill')") }} GROUP BY ALL
    ) USING (position)
    WHERE {{ has_finite_edges(function) }}
)
{%- endmacro %}

{#- A scalar subquery: true, or an error if a weight is given for a label that a numeric column does not have. -#}
{% macro weights_have_terms(function) -%}
(
    SELECT CASE
        {% call refuse(function, "count(*) > 0") %}
            'the term ''', arg_min(label, name), ''' of ''', min(name), ''' has no corners. Give them, or name the column in category_cols.'
        {% endcall %}
        ELSE true
    END
    FROM __sqlmine_placed_terms
    SEMI JOIN __sqlmine_shapes AS __numeric USING (position)
    ANTI JOIN __sqlmine_shapes USING (position, label)
    JOIN __sqlmine_columns USING (position)
)
{%- endmacro %}
