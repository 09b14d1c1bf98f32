{#- A row that holds the names of the header, in any order. Its first cell may start with a joined file's byte-order mark.
    The quick test of its last cell, if that is not also the first, spares most rows the full one. -#}
{% set names = columns | map("lower") | list %}
SELECT 1
FROM {{ table | identifier }}
WHERE CASE
    WHEN {{ "true OR " if columns | length == 1 }}lower({{ columns[-1] | identifier }}) IN ({{ names | map("literal") | join(", ") }}) THEN list_has_all(
        [{{ columns | map("identifier") | join(", ") }}].list_transform(lambda cell: lower(trim(cell, ' "' || chr(65279)))),
        {{ names | literal }}
    )
END
LIMIT 1
