{#- A value from a text column of numbers with commas, and whether all such commas could as well mark thousands. -#}
WITH cells AS (
    UNPIVOT (SELECT {{ columns | map("identifier") | join(", ") }} FROM {{ table | identifier }})
    ON COLUMNS(*) INTO NAME __sqlmine_column VALUE __sqlmine_cell
),

numbers AS (
    SELECT
        min(__sqlmine_cell) FILTER (contains(__sqlmine_cell, ',')) AS example,
        bool_and(regexp_full_match(__sqlmine_cell, '[+-]?(0|[1-9]\d{0,2}(,\d{3})?)')) AS is_ambiguous
    FROM cells
    GROUP BY __sqlmine_column
    HAVING example IS NOT NULL AND bool_and(regexp_full_match(__sqlmine_cell, '[+-]?[\d.\pZ]*,?\d+([eE][+-]?\d+)?'))
)

SELECT example, is_ambiguous FROM numbers ORDER BY is_ambiguous, example LIMIT 1
