{#- The columns that fuzzify reads as categories: all that have no trapezoids. -#}
{% from "core/checks.sql" import refuse %}
{% from "fuzzy/wide.sql" import cell, each %}

{% set text_in_cell %}
CASE WHEN list_contains(__sqlmine_wanted, alias({{ cell }})) THEN CASE
    WHEN contains('FLOAT DOUBLE', typeof({{ cell }})) AND isnan(try_cast({{ cell }} AS DOUBLE)) THEN NULL
    ELSE {{ cell }}::VARCHAR
END END
{% endset %}

{#- As people write numbers: 1,5 and 1 200.50, 12% and $3, but not 1.2.2024. -#}
{% set written_number = "\\s*[-+]?[$€£]?([0-9]+([., ][0-9]{3})*([.,][0-9]*)?|[.,][0-9]+)([eE][-+]?[0-9]+)? ?[%€]?\\s*" %}

{#- Defines __sqlmine_text_lists, each row's categories by position; __sqlmine_texts, the same a cell to a row;
    and __sqlmine_categories, their distinct values. -#}
{% macro categories() -%}
__sqlmine_ungraded AS MATERIALIZED (
    SELECT position, name FROM __sqlmine_columns ANTI JOIN __sqlmine_trapezoids USING (position) WHERE name <> '__sqlmine_absent'
),

__sqlmine_text_lists AS MATERIALIZED (
    SELECT __sqlmine_tid AS tid, {{ each(text_in_cell) }} AS texts
    FROM __sqlmine_wide, (SELECT list(name) AS __sqlmine_wanted FROM __sqlmine_ungraded HAVING count(*) > 0)
),

__sqlmine_texts AS NOT MATERIALIZED (SELECT tid, position, texts[position] AS text FROM __sqlmine_text_lists, __sqlmine_ungraded),

__sqlmine_categories AS MATERIALIZED (
    SELECT
        position, name, type, is_listed, text, frequency, coalesce(min(weight), 1) AS weight,
        missing = 'fill' AND row_number() OVER (PARTITION BY position ORDER BY frequency DESC, text) = 1 AS fills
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
        {% call refuse(function, "count(*) > 0") %}
            'the column ''', min(name), ''' is text, but holds mostly numbers; one value is ''', arg_min(example, name),
            '''. If they are codes, name it in category_cols. Otherwise read it as numbers, ', CASE
                WHEN regexp_full_match(arg_min(example, name), '-?[0-9]*,[0-9]+') THEN 'giving a CSV''s decimal mark (--decimal , on the command line).'
                ELSE 'as in SELECT * REPLACE (try_cast("' || min(name) || '" AS DOUBLE) AS "' || min(name) || '"), which makes the rest NULL.'
            END
        {% endcall %}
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
