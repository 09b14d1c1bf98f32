{% from "taxonomy/nodes.sql" import as_name %}
SELECT count(*), min(name)
FROM (
    SELECT {{ as_name(item | identifier) }} AS name FROM ({{ sources.src.loaded }})
    WHERE (
        {{ sources.src.where or "true" }}
    )
    EXCEPT
    SELECT {{ as_name(item | identifier) }} FROM ({{ sources.taxonomy.loaded }})
)
WHERE name IS NOT NULL
