{#- Items are boxes, and each rule is an ellipse between its two sides. Each group is a cluster of its own. -#}
{% from "exports/dot_text.sql" import count_text, escaped, rounded %}
WITH __sqlmine_rules AS MATERIALIZED (
    SELECT
        antecedent, consequent, row_number() OVER () AS id,
        {{ "coalesce(%s::VARCHAR, 'NULL')" % (result.group | identifier) if result.group else "''" }} AS cluster,
        {{ "sign::VARCHAR IS NOT DISTINCT FROM 'negative'" if "sign" in result.types else "false" }} AS is_negative,
        concat_ws(
            '\n', NULL,
{% for name in ["confidence", "lift"] if name in result.types %}
            '{{ name }} ' || {{ rounded(name) }},
{% endfor %}
            {{ "'count ' || " ~ count_text("count") if "count" in result.types else "NULL" }}
        ) AS label
    FROM (FROM ({{ result.query }}) {{ order }})
),

__sqlmine_links AS MATERIALIZED (
    SELECT id AS rule, cluster, is_negative, false AS is_outcome, unnest(antecedent) AS item FROM __sqlmine_rules
    UNION ALL
    SELECT id, cluster, is_negative, true, unnest(consequent) FROM __sqlmine_rules
),

__sqlmine_items AS MATERIALIZED (
    SELECT cluster, item, row_number() OVER (ORDER BY cluster, item) AS id
    FROM (SELECT DISTINCT cluster, item FROM __sqlmine_links)
),

__sqlmine_lines AS (
    SELECT cluster, 1 AS part, id AS place, concat('  i', id, ' [label="', {{ escaped("item") }}, '"];') AS line
    FROM __sqlmine_items
    UNION ALL
    SELECT cluster, 2, id, concat('  r', id, ' [label="', label, '", shape=ellipse, fillcolor="#dcebf7", fontsize=9];')
    FROM __sqlmine_rules
    UNION ALL
    SELECT cluster, 3, rule, CASE
        WHEN NOT is_outcome THEN concat('  i', id, ' -> r', rule, ';')
        ELSE concat('  r', rule, ' -> i', id, CASE WHEN is_negative THEN ' [label="not", style=dashed, arrowhead=tee]' END, ';')
    END
    FROM __sqlmine_links JOIN __sqlmine_items USING (cluster, item)
{% if result.group %}
    UNION ALL
    SELECT cluster, 0, 0, concat(
        '  subgraph cluster_', min(id), ' { label="', {{ escaped((result.group ~ " = ") | literal ~ " || cluster") }}, '";'
    )
    FROM __sqlmine_rules GROUP BY cluster
    UNION ALL
    SELECT DISTINCT cluster, 4, 0, '  }' FROM __sqlmine_rules
{% endif %}
    UNION ALL
    SELECT NULL, -1, 0, 'digraph rules {
  rankdir=LR;
  node [shape=box, style=filled, fillcolor="#fdeccd", fontname="Helvetica"];'
    UNION ALL
    SELECT NULL, 5, 0, '}'
)

SELECT line || chr(10) FROM __sqlmine_lines ORDER BY part >= 0, cluster NULLS LAST, part, place, line
