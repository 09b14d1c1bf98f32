{% from "core/checks.sql" import fail, refuse %}
{% from "fuzzy/degree.sql" import rounded, trapezoid %}
{% from "fuzzy/suggest.sql" import refuse_bad_labels, suggested_terms %}
{% from "fuzzy/terms_table.sql" import given_terms %}
{% from "fuzzy/wide.sql" import cell, each, is_number_type, is_valid, listed, number_in_cell, numbers_by_position, wide_table %}
{% set text_in_cell %}
CASE
    WHEN list_contains(__sqlmine_graded, alias({{ cell }})) THEN NULL
    WHEN list_contains(['FLOAT', 'DOUBLE'], typeof({{ cell }})) AND isnan(try_cast({{ cell }} AS DOUBLE)) THEN NULL
    ELSE {{ cell }}::VARCHAR
END
{% endset %}
WITH
{% call wide_table(function) %}{{ refuse_bad_labels(function) }}{% endcall %},

{{ given_terms(function) }},

__sqlmine_measures AS MATERIALIZED (
    SELECT position FROM __sqlmine_columns
    WHERE {{ is_number_type("type") }} AND NOT list_contains({{ listed("category_cols") }}, lower(name))
),

__sqlmine_placed_terms AS MATERIALIZED (
    SELECT position, __given.*
    FROM __sqlmine_given_terms AS __given LEFT JOIN __sqlmine_columns ON lower(name) = lower(attribute)
    WHERE CASE
        {% call refuse(function, "lower(attribute) NOT IN (SELECT lower(column_name) FROM (DESCRIBE __sqlmine_source))") %}
            'the terms name the attribute ''', attribute, ''', which is not a column of the source. Give one of: ',
            (SELECT string_agg(column_name, ', ') FROM (DESCRIBE __sqlmine_source)), '.'
        {% endcall %}
        {% call refuse(function, "has_corners AND NOT " ~ is_number_type("type") ~ " AND NOT list_contains(" ~ listed("category_cols") ~ ", lower(name))") %}
            'the term ''', label, ''' has corners, but the column ''', name, ''' is ', type, '. Cast it to a number, or leave the corners NULL.'
        {% endcall %}
        ELSE position IS NOT NULL
    END
),

__sqlmine_numbers AS NOT MATERIALIZED (FROM {{ numbers_by_position() }} WHERE attribute IN (FROM __sqlmine_measures)),

__sqlmine_trapezoids AS MATERIALIZED (
    SELECT position, label, a, b, c, d, weight FROM __sqlmine_placed_terms WHERE has_corners AND position IN (FROM __sqlmine_measures)
    UNION ALL
    SELECT __suggested.attribute, __suggested.label, __suggested.a, __suggested.b, __suggested.c, __suggested.d, coalesce(weight, 1)
    FROM {{ suggested_terms("(FROM __sqlmine_numbers WHERE attribute NOT IN (SELECT position FROM __sqlmine_placed_terms WHERE has_corners))", "labels", "method") }} AS __suggested
    LEFT JOIN __sqlmine_placed_terms AS __given ON position = __suggested.attribute AND __given.label = __suggested.label
),

-- One row of lists, with an entry for each trapezoid.
__sqlmine_plan AS MATERIALIZED (
    SELECT
        coalesce(list({position: position, a: a, b: b, c: c, d: d, fill: fill, first: first, last: last} ORDER BY slot), []) AS shapes,
        list(name || '=' || label ORDER BY slot) AS items,
        list(name ORDER BY slot) AS attributes,
        list(label ORDER BY slot) AS names,
        list(weight ORDER BY slot) AS weights,
        coalesce(list(DISTINCT name), []) AS graded
    FROM (
        SELECT *, min(slot) OVER (PARTITION BY position) AS first, max(slot) OVER (PARTITION BY position) AS last
        FROM (SELECT *, row_number() OVER (ORDER BY position, b NULLS FIRST, c, label) AS slot FROM __sqlmine_trapezoids)
    )
    JOIN __sqlmine_columns USING (position)
    LEFT JOIN (
        SELECT attribute AS position, median(value) AS fill FROM __sqlmine_numbers WHERE missing = 'fill' GROUP BY ALL
    ) USING (position)
),

__sqlmine_cells AS NOT MATERIALIZED (
    SELECT
        __sqlmine_tid AS tid,
        {{ each(number_in_cell()) }} AS numbers,
        {{ each(text_in_cell) }} AS texts
    FROM __sqlmine_wide, (SELECT graded AS __sqlmine_graded FROM __sqlmine_plan)
),

__sqlmine_texts AS NOT MATERIALIZED (
    SELECT tid, generate_subscripts(texts, 1) AS position, unnest(texts) AS text FROM __sqlmine_cells
),

__sqlmine_categories AS MATERIALIZED (
    SELECT
        position, name, type, text, frequency,
        missing = 'fill' AND row_number() OVER (PARTITION BY position ORDER BY frequency DESC, text) = 1 AS fills,
        coalesce((
            SELECT min(weight) FROM __sqlmine_placed_terms AS __given
            WHERE __given.position = __values.position AND NOT has_corners
                AND (label = text OR {{ is_number_type("type") }} AND try_cast(label AS DOUBLE) = try_cast(text AS DOUBLE))
        ), 1) AS weight
    FROM (SELECT position, text, count(*) AS frequency FROM __sqlmine_texts WHERE text IS NOT NULL GROUP BY ALL) AS __values
    JOIN __sqlmine_columns USING (position)
),

__sqlmine_misread AS (
    SELECT name, coalesce(min(text) FILTER (try_cast(text AS DOUBLE) IS NULL), min(text)) AS example
    FROM __sqlmine_categories
    WHERE type = 'VARCHAR' AND NOT list_contains({{ listed("category_cols") }}, lower(name))
    GROUP BY name
    HAVING 2 * sum(frequency) FILTER (regexp_full_match(text, '\s*[-+]?[.,]?[0-9][0-9.,]*([eE][-+]?[0-9]+)?\s*')) > sum(frequency)
),

__sqlmine_degrees AS (
    SELECT tid, texts, __sqlmine_plan.*, list_transform(shapes, lambda __term: {{ trapezoid("coalesce(numbers[__term.position], __term.fill)", "__term") }}) AS exact
    FROM __sqlmine_cells, __sqlmine_plan
),

__sqlmine_held AS (
    SELECT *, list_filter(range(1, len(degrees) + 1), lambda __slot: degrees[__slot] > 0) AS held
    FROM (
        SELECT *, CASE
            WHEN try_cast(crisp AS BOOLEAN) THEN list_transform(shapes, lambda __term, __slot:
                (exact[__slot] > 0 AND __slot = __term.first - 1 + list_position(exact[__term.first:__term.last], list_max(exact[__term.first:__term.last])))::DOUBLE)
            ELSE list_transform(exact, lambda __degree: {{ rounded("__degree", "least(coalesce(try_cast(digits AS INTEGER), 15), 15)") }})
        END AS degrees
        FROM __sqlmine_degrees
    )
)

FROM (
    SELECT tid, items[slot] AS item, degrees[slot] AS degree, attributes[slot] AS attribute, names[slot] AS label, degree * weights[slot] AS utility
    FROM (
        SELECT *, unnest(CASE
            WHEN held = [] AND list_count(texts) = 0 AND NOT EXISTS (FROM __sqlmine_categories WHERE fills) THEN [NULL] ELSE held
        END) AS slot
        FROM __sqlmine_held
    )
    UNION ALL
    SELECT tid, name || '=' || __categories.text, 1, name, __categories.text, weight
    FROM __sqlmine_texts AS __texts
    JOIN (
        SELECT *, text AS written FROM __sqlmine_categories UNION ALL SELECT *, NULL FROM __sqlmine_categories WHERE fills
    ) AS __categories ON __texts.position = __categories.position AND __texts.text IS NOT DISTINCT FROM written
)
WHERE (
    SELECT CASE WHEN {{ is_valid }} AND count(*) = 0 THEN true ELSE {% call fail(function) %}
        'the column ''', min(name), ''' is text, but holds mostly numbers; one value is ''', arg_min(example, name),
        '''. Cast it to a number, or name it in category_cols.'
    {% endcall %} END
    FROM __sqlmine_misread
)
