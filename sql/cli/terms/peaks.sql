{#- The labels and peaks that fuzzy_terms suggests for each column, and whether the user's terms replace them. -#}
SELECT
    attribute,
    list(label ORDER BY coalesce(b, c)),
    list(coalesce(b, c) ORDER BY coalesce(b, c)),
{% if terms %}
    lower(attribute) IN (SELECT lower(attribute::VARCHAR) FROM ({{ terms.loaded }}) WHERE concat(a, b, c, d) <> '')
{% else %}
    false
{% endif %}
FROM (SELECT *, row_number() OVER () AS place FROM ({{ suggested }}))
GROUP BY attribute
ORDER BY min(place)
