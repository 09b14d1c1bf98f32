SELECT true FROM (
{{ query }}
) LIMIT 1
