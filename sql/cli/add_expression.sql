{#- Rows that --where leaves out stay, to be counted, but the expression may not work on them. -#}
SELECT *, CASE WHEN (
{{ where or "true" }}
    ) THEN (
{{ expression }}
    ) END AS {{ expression | identifier }}
    FROM ({{ query }}
    )
