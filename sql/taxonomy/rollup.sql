{% from "core/amounts.sql" import whole_degree %}
{% from "core/checks.sql" import guard %}
{% from "core/encode.sql" import refuse_lists %}
{% from "core/relations.sql" import is_absent, relation %}
{% from "taxonomy/lines.sql" import has_transaction, named_lines, whole_quantity %}
{% from "taxonomy/nodes.sql" import nodes, paths %}
{% set is_valid %}{% call guard(function, "__sqlmine_source") %}{{ refuse_lists(function) }}{% endcall %}{% endset %}
WITH
__sqlmine_source AS NOT MATERIALIZED (FROM {{ relation("src") }}),

__sqlmine_named AS NOT MATERIALIZED {{ named_lines(["tid", "item", "quantity", "degree"]) }},

__sqlmine_lines AS MATERIALIZED (
    SELECT
        tid,
        CASE WHEN {{ is_absent("degree") }} THEN item WHEN {{ whole_degree(function, "degree") }} > 0 THEN item END AS item,
        CASE WHEN {{ is_absent("quantity") }} THEN 1000000 ELSE {{ whole_quantity(function, "quantity") }} END AS quantity
    FROM __sqlmine_named
    WHERE {{ has_transaction(is_valid) }}
),

{{ paths(function, "(SELECT DISTINCT item FROM __sqlmine_lines WHERE item IS NOT NULL)") }},

__sqlmine_nodes AS MATERIALIZED {{ nodes() }},

__sqlmine_rolled AS (
    SELECT tid, node, sum(quantity) AS quantity
    FROM __sqlmine_lines JOIN (SELECT node, unnest(leaves) AS item FROM __sqlmine_nodes) USING (item)
    GROUP BY tid, node
)

SELECT
    tid, name AS item, level,
    cast_to_type(quantity / 1e6, (FROM (SELECT quantity FROM __sqlmine_named UNION ALL SELECT NULL::BIGINT) LIMIT 0)) AS quantity
FROM __sqlmine_rolled JOIN __sqlmine_nodes USING (node)
UNION ALL
SELECT tid, NULL, NULL, NULL FROM __sqlmine_lines GROUP BY tid HAVING count(item) = 0
