{% from "core/checks.sql" import refuse %}
{% from "readers/lines.sql" import numbered_lines %}
{% set place = "'line ', line_number, ' of ''', path, ''' '" %}
{% macro tokens(field) -%}
list_filter(string_split(coalesce(fields[{{ field }}], ''), ' '), lambda __token: __token <> '')
{%- endmacro %}
SELECT line_number AS tid, item, utility
FROM (
    SELECT
        line_number,
        CASE
            WHEN regexp_full_match(item_text, '-?[0-9]+') AND try_cast(item_text AS BIGINT) IS NOT NULL THEN item_text::BIGINT
            {% call refuse(function, "item_text IS NOT NULL") %}
                {{ place }}, 'holds the item ''', left(item_text, 40), '''. Give 64-bit integers separated by spaces.'
            {% endcall %}
        END AS item,
        CASE
            WHEN isfinite(try_cast(utility_text AS DOUBLE)) THEN utility_text::DOUBLE
            {% call refuse(function, "utility_text IS NOT NULL") %}
                {{ place }}, 'holds the utility ''', left(utility_text, 40), '''. Give finite numbers separated by spaces.'
            {% endcall %}
        END AS utility
    FROM (
        -- The last unnest gives a line with no items its one row.
        SELECT line_number, unnest(items) AS item_text, unnest(utilities) AS utility_text, unnest([NULL])
        FROM (
            SELECT line_number, line, fields, {{ tokens(1) }} AS items, {{ tokens(3) }} AS utilities
            FROM (SELECT *, string_split(line, ':') AS fields FROM {{ numbered_lines("path") }})
        )
        WHERE CASE
            WHEN left(line, 1) IN ('#', '%', '@') THEN false
            {% call refuse(function, "len(fields) <> 3 AND line <> ''") %}
                {{ place }}, 'is ''', left(line, 40), ''', which is not of the form items:total:utilities. ',
                'Correct it, or read plain baskets with read_fimi.'
            {% endcall %}
            {% call refuse(function, "len(items) <> len(utilities)") %}
                {{ place }}, 'has ', len(items), ' items and ', len(utilities), ' utilities. Give one utility for each item.'
            {% endcall %}
            ELSE true
        END
    )
)
