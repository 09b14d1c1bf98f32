{#- Columns where 0 is the least value, recurs, and lies far below the next ones, measured by their own spacing. -#}
WITH cells AS (
    UNPIVOT (
        SELECT {% for column in columns %}{{ column | identifier }}::DOUBLE AS "{{ loop.index0 }}", {% endfor %}
        FROM ({{ source.loaded }})
        WHERE (
{{ source.where or "true" }}
        )
    ) ON COLUMNS(*) INTO NAME place VALUE value
),

zeros AS (SELECT place, count(*) FILTER (value = 0) AS zeros FROM cells GROUP BY place HAVING min(value) = 0 AND zeros >= 3)

SELECT place::INTEGER, zeros, lowest[1]
FROM (
    SELECT place, zeros, min(value, 10) AS lowest
    FROM (SELECT DISTINCT place, zeros, value FROM cells JOIN zeros USING (place) WHERE value > 0)
    GROUP BY place, zeros
)
WHERE len(lowest) >= 5 AND lowest[1] > 4 * (lowest[-1] - lowest[1]) / (len(lowest) - 1)
ORDER BY 1
