{#- A value that keeps a text column, which has some digits in most rows, from being numbers. -#}
SELECT min(text) FILTER (try_cast(text AS DOUBLE) IS NULL) AS example
FROM (SELECT {{ column | identifier }} AS text FROM ({{ source.loaded }}))
HAVING example IS NOT NULL AND 2 * count(*) FILTER (regexp_matches(text, '\d')) > count(text)
