{% from "core/checks.sql" import fail %}
{% from "fuzzy/wide.sql" import cell, each, is_valid, wide_table %}
{#- Other types are read as they print: a FLOAT for its digits, and text since it may say true or yes. -#}
{% set is_plain = "contains('BOOLEAN DOUBLE UTINYINT USMALLINT UINTEGER UBIGINT', typeof(" ~ cell ~ "))" %}
WITH
{% call wide_table(function) %}{% endcall %},

__sqlmine_names AS MATERIALIZED (SELECT list(name ORDER BY position ASC) AS names FROM __sqlmine_columns),

-- What is said of a cell is bound once for each column, so all else is said of the lists.
__sqlmine_cells AS (
    SELECT
        __sqlmine_tid AS tid,
        {{ each("try_cast(" ~ cell ~ " AS DOUBLE)") }} AS numbers,
        {{ each("CASE WHEN " ~ is_plain ~ " THEN NULL ELSE " ~ cell ~ "::VARCHAR END") }} AS texts
    FROM __sqlmine_wide
    WHERE {{ is_valid }}
),

__sqlmine_degrees AS (
    SELECT *, list_transform(texts, lambda __text, __at: CASE
        WHEN __text IS NULL THEN coalesce(numbers[__at], 0)
        ELSE coalesce(try_cast(__text AS DOUBLE), try_cast(__text AS BOOLEAN)::DOUBLE)
    END) AS degrees
    FROM __sqlmine_cells
),

__sqlmine_held AS MATERIALIZED (
    SELECT tid, position, degrees[position] AS degree
    FROM (
        SELECT tid, degrees, unnest(CASE WHEN held = [] THEN [NULL] ELSE held END) AS position
        FROM (
            SELECT tid, degrees, list_filter(range(1, len(degrees)), lambda __at: CASE
                WHEN degrees[__at] BETWEEN -4e-10 AND 1.0000000004e0 THEN degrees[__at] > 0
                ELSE {% call fail(function) %}
                    'the column ''', names[__at], ''' holds ''', coalesce(texts[__at], regexp_replace(degrees[__at]::VARCHAR, '\.0$', '')),
                    ''' in row ', tid::VARCHAR, '. Give degrees from 0 to 1, or true and false. ',
                    'If it is no item, name it in id_col or exclude_cols; for measurements, use fuzzify.'
                {% endcall %}
            END) AS held
            FROM __sqlmine_degrees, __sqlmine_names
        )
    )
)

SELECT tid, (FROM __sqlmine_names)[position] AS item, degree FROM __sqlmine_held
UNION ALL
SELECT tid, name, 0
FROM __sqlmine_columns ANTI JOIN __sqlmine_held USING (position), (SELECT min(tid) AS tid FROM __sqlmine_held)
WHERE name <> '__sqlmine_absent' AND tid IS NOT NULL
