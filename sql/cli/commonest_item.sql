{#- The item that most rows of the result hold, and how many do. -#}
SELECT item::VARCHAR, count(*) AS holding
FROM (SELECT unnest({{ lists | map("identifier") | join(" || ") }}) AS item FROM {{ result }})
GROUP BY item
ORDER BY holding DESC, item
LIMIT 1
