{#- The columns whose categories a model could not find among numbers: those with a comma, or two such as 1.1 and 1.10. -#}
SELECT lower(attribute)
FROM (SELECT attribute, unnest(categories) AS code FROM (SELECT unnest(conditions, max_depth := 2) FROM ({{ model.loaded }})))
GROUP BY attribute
HAVING bool_or(regexp_full_match(code, '[-+]?\d*,\d+'))
    OR count(DISTINCT try_cast(code AS DOUBLE)) < count(DISTINCT code) FILTER (try_cast(code AS DOUBLE) IS NOT NULL)
