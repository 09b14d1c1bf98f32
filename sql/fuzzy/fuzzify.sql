{% from "fuzzy/categories.sql" import categories, no_numbers_as_text %}
{% from "fuzzy/degree.sql" import rounded, trapezoid, trapezoid_within %}
{% from "fuzzy/suggest.sql" import refuse_bad_labels %}
{% from "fuzzy/trapezoids.sql" import trapezoids, weights_have_terms %}
{% from "fuzzy/wide.sql" import is_valid, number_lists, wide_table %}

{% set places = "least(try_cast(digits AS UTINYINT), 15)" %}

{#- The items that the trapezoids give these rows. A cross product runs one term at a time over a whole vector of rows. -#}
{% macro graded_items(rows) -%}
(
    FROM (
        SELECT tid, item, attribute, label, weight, CASE
            -- This is 0. Being volatile, it keeps the planner from computing the degree a second time in the filter.
            WHEN isnan(value) THEN floor(random())
            WHEN NOT try_cast(crisp AS BOOLEAN) THEN {{ rounded(trapezoid_within("value", "__term"), places) }}
            WHEN {{ trapezoid("value", "__term") }} > 0
                AND label = rivals[list_grade_up(list_transform(rivals, lambda __rival: -({{ trapezoid("value", "__rival") }})), 'ASC')[1]].label THEN 1
        END AS degree
        FROM (
            SELECT *, CASE WHEN missing = 'fill' THEN coalesce(nullif(numbers[position], 'NaN'), fill) ELSE numbers[position] END AS value
            FROM {{ rows }}, __sqlmine_trapezoids
        ) AS __term
        -- One comparison costs half of what BETWEEN does.
        WHERE (value - lowest) * (highest - value) >= 0
    )
    WHERE degree > 0
)
{%- endmacro %}

WITH
{% call wide_table(function) %}{{ refuse_bad_labels(function) }}{% endcall %},

{{ number_lists() }},

{{ trapezoids(function) }},

{{ categories() }},

__sqlmine_category_items AS NOT MATERIALIZED (
    SELECT tid, item, attribute, label, weight
    FROM __sqlmine_texts AS __cell
    JOIN (
        SELECT
            position, name AS attribute, weight, unnest(CASE WHEN fills THEN [text, NULL] ELSE [text] END) AS written,
            CASE WHEN text = '-0.0' AND type IN ('FLOAT', 'DOUBLE') THEN '0.0' ELSE text END AS label, name || '=' || label AS item
        FROM __sqlmine_categories
    ) AS __category ON __cell.position = __category.position AND text IS NOT DISTINCT FROM written
),

-- One column nearly always shows that a row has an item, so the others are tried on few rows.
__sqlmine_doubtful AS MATERIALIZED (
    SELECT tid, numbers
    FROM __sqlmine_numbers, (SELECT min(position) AS first, arg_min(rivals, position) AS rivals FROM __sqlmine_trapezoids)
    WHERE (numbers[first] <> 'NaN' AND list_max(list_transform(rivals, lambda __term: {{ trapezoid("numbers[first]", "__term") }})) > 0.5) IS NOT true
),

__sqlmine_empty AS (
    SELECT tid
    FROM __sqlmine_doubtful
    ANTI JOIN (FROM __sqlmine_text_lists WHERE list_count(texts) > 0) USING (tid)
    ANTI JOIN {{ graded_items("__sqlmine_doubtful") }} USING (tid)
    WHERE NOT EXISTS (FROM __sqlmine_categories WHERE fills)
)

FROM (
    SELECT tid, item, degree, attribute, label, degree * weight AS utility FROM {{ graded_items("__sqlmine_numbers") }}
    UNION ALL
    SELECT tid, item, 1, attribute, label, weight FROM __sqlmine_category_items
    UNION ALL
    SELECT tid, NULL, NULL, NULL, NULL, NULL FROM __sqlmine_empty
)
WHERE (SELECT {{ is_valid }} AND {{ weights_have_terms(function) }} AND {{ no_numbers_as_text(function) }})
