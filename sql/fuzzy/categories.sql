{#- The columns that fuzzify reads as categories: all that have no trapezoids. -#}
{% from "fuzzy/numbers_as_text.sql" import refuse_numbers_as_text, written_number %}
{% from "fuzzy/wide.sql" import cell, cells_as %}

{#- Defines __sqlmine_text_lists, each row's categories by position; __sqlmine_texts, the same a cell to a row;
    and __sqlmine_categories, their distinct values. -#}
{% macro categories() -%}
__sqlmine_ungraded AS MATERIALIZED (
    SELECT position, name, type FROM __sqlmine_columns ANTI JOIN __sqlmine_trapezoids USING (position) WHERE name <> '__sqlmine_absent'
),

__sqlmine_text_lists AS MATERIALIZED (
    SELECT tid, CASE
        WHEN list_filter(__sqlmine_floats, lambda __at: texts[__at] LIKE '%nan') <> []
            THEN list_transform(texts, lambda __text, __at: CASE WHEN __text LIKE '%nan' AND __at IN __sqlmine_floats THEN NULL ELSE __text END)
        ELSE texts
    END AS texts
    FROM (
        SELECT __sqlmine_tid AS tid, __sqlmine_floats, {{ cells_as("VARCHAR", cell, "__sqlmine_wanted") }} AS texts
        FROM __sqlmine_wide, (
            SELECT list(name) AS __sqlmine_wanted, list(position) FILTER (type IN ('FLOAT', 'DOUBLE')) AS __sqlmine_floats
            FROM __sqlmine_ungraded HAVING count(*) > 0
        )
    )
),

__sqlmine_texts AS NOT MATERIALIZED (SELECT tid, position, texts[position] AS text FROM __sqlmine_text_lists, __sqlmine_ungraded),

__sqlmine_categories AS MATERIALIZED (
    SELECT
        position, name, type, is_listed, text, frequency, coalesce(min(weight), 1) AS weight,
        missing = 'fill' AND row_number() OVER (PARTITION BY position ORDER BY frequency DESC, text ASC) = 1 AS fills
    FROM (SELECT position, text, count(*) AS frequency FROM __sqlmine_texts GROUP BY ALL HAVING text IS NOT NULL)
    JOIN __sqlmine_kinds USING (position)
    LEFT JOIN (SELECT position AS weighted, label, weight FROM __sqlmine_placed_terms WHERE NOT has_corners)
        ON weighted = position AND (label = text OR is_number AND try_cast(label AS DOUBLE) = try_cast(text AS DOUBLE))
    GROUP BY position, name, type, is_listed, text, frequency
)
{%- endmacro %}

{#- A scalar subquery: true, or an error if a text column holds mostly numbers. -#}
{% macro no_numbers_as_text(function) -%}
(
    SELECT CASE
        {{ refuse_numbers_as_text(function, "min(name)", "arg_min(example, name)") }}
        ELSE true
    END
    FROM (
        SELECT name, coalesce(min(text) FILTER (try_cast(text AS DOUBLE) IS NULL), min(text)) AS example
        FROM __sqlmine_categories
        WHERE type = 'VARCHAR' AND NOT is_listed
        GROUP BY name
        HAVING 2 * sum(frequency) FILTER (regexp_full_match(text, {{ written_number | literal }})) > sum(frequency)
    )
)
{%- endmacro %}
