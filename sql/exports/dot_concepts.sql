{#- The Hasse diagram. A concept's label has its count, and the items that none of its parents has. -#}
{% from "exports/dot_text.sql" import count_text, escaped %}
WITH __sqlmine_concepts AS MATERIALIZED (
    SELECT
        concept_id::BIGINT AS id, parents, count,
{% if result.types["intent"].startswith("STRUCT") %}
        list_transform(intent, lambda __held: concat(
            {{ escaped("__held.item") }}, CASE WHEN __held.degree < 1 THEN ' (' || __held.degree || ')' END
        )) AS intent
{% else %}
        list_transform(intent, lambda __item: {{ escaped("__item") }}) AS intent
{% endif %}
    FROM ({{ result.query }})
),

-- A filter may have taken a parent away.
__sqlmine_edges AS MATERIALIZED (
    SELECT child, id AS parent, intent
    FROM (SELECT id AS child, unnest(parents) AS id FROM __sqlmine_concepts) JOIN __sqlmine_concepts USING (id)
),

__sqlmine_lines AS (
    SELECT 0 AS part, 0 AS place, 'digraph lattice {
  node [shape=box, style="rounded,filled", fillcolor="#dcebf7", fontname="Helvetica"];
  edge [dir=none];' AS line
    UNION ALL
    SELECT 1, id, concat(
        '  c', id, ' [label="',
        list_filter(intent, lambda __item: NOT list_contains(coalesce(inherited, []), __item))
            .list_append({{ count_text("count") }}).array_to_string('\n'),
        '"];'
    )
    FROM __sqlmine_concepts
    LEFT JOIN (SELECT child AS id, flatten(list(intent)) AS inherited FROM __sqlmine_edges GROUP BY child) USING (id)
    UNION ALL
    SELECT 2, child, concat('  c', parent, ' -> c', child, ';') FROM __sqlmine_edges
    UNION ALL
    SELECT 3, 0, '}'
)

SELECT line || chr(10) FROM __sqlmine_lines ORDER BY part, place, line
