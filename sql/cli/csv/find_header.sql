{#- How many lines are above the header, and how many of the names that it must hold it has.
    It is the first line with the most of those, and if the delimiter is known, with more than a title's few cells. -#}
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
        regexp_split_to_array(replace(line, {{ (delimiter or ",") | literal }}, ','), '[,;|\t]')
            .list_transform(lambda cell: trim(cell, ' "').trim()).list_filter(lambda cell: cell <> '') AS cells,
        len(list_intersect(cells, {{ names | literal }}::VARCHAR[])) AS named,
{% if delimiter %}
        -- The first column, an index, often has no name.
        string_split(regexp_replace(line, '"[^"]+"', 'x', 'g'), replace({{ delimiter | literal }}, '\t', chr(9)))
            .list_filter(lambda cell, place: place = 1 OR trim(cell, ' "') <> '').len() AS width
{% else %}
        1 AS width
{% endif %}
    FROM top
),

written AS (SELECT *, 2 * width <= quantile_disc(width, 0.75) OVER () AS is_title FROM split WHERE cells <> [])

SELECT coalesce(arg_min(above, (-named, is_title, above)), 0), coalesce(max(named), 0) FROM written
