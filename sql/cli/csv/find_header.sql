{#- How many lines are above the header: the first line, not blank, with the most of the names that it must hold. -#}
WITH top AS (
    SELECT ordinality - 1 AS above, lower(coalesce(text, '')) AS line
    FROM read_csv(
        {{ path | literal }}, columns := {text: 'VARCHAR'}, header := false, auto_detect := false, delim := chr(1),
        quote := '', escape := '', strict_mode := false, parallel := false, encoding := {{ options.encoding | literal }}
    ) WITH ORDINALITY
    LIMIT 50
),

split AS (
    SELECT
        above,
        regexp_split_to_array(replace(line, {{ (options.delimiter or ",") | literal }}, ','), '[,;|\t]')
            .list_transform(lambda cell: trim(cell, ' "')).list_filter(lambda cell: cell <> '') AS cells
    FROM top
)

SELECT coalesce(arg_min(above, (-len(list_intersect(cells, {{ names | literal }}::VARCHAR[])), above)), 0)
FROM split
WHERE cells <> []
