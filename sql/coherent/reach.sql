{#- With chosen consequents, most nodes can be in no rule, and need not be rolled up or fuzzified. -#}
{% from "taxonomy/nodes.sql" import named_nodes %}

{#- Defines __sqlmine_reach: `node, item, is_wanted` for the leaves of each node that may be in a rule.
    A node has at least as many lines as transactions, so counts of lines are safe bounds. -#}
{% macro reach(function) -%}
__sqlmine_every_node AS (SELECT node, unnest(leaves) AS item, true AS is_wanted FROM __sqlmine_nodes),

__sqlmine_lineage AS MATERIALIZED (
    SELECT node, unnest(leaves) AS item, node IN (SELECT unnest({{ named_nodes(function, "consequent_items") }})) AS is_wanted
    FROM __sqlmine_nodes
),

__sqlmine_wanted_rows AS MATERIALIZED (
    SELECT DISTINCT node, tid FROM __sqlmine_lines JOIN (FROM __sqlmine_lineage WHERE is_wanted) USING (item)
),

__sqlmine_near_nodes AS (
    FROM __sqlmine_lineage
    WHERE node IN (
        SELECT node
        FROM (
            SELECT node, bool_or(is_wanted) AS is_wanted, sum(lines) AS lines, sum(meetings) AS meetings
            FROM __sqlmine_lineage
            LEFT JOIN __sqlmine_leaves USING (item)
            LEFT JOIN (SELECT item, count(*) AS meetings FROM __sqlmine_lines SEMI JOIN __sqlmine_wanted_rows USING (tid) GROUP BY item) USING (item)
            GROUP BY node
        ),
        (SELECT min(size) AS rarest, max(size) AS commonest FROM (SELECT count(*) AS size FROM __sqlmine_wanted_rows GROUP BY node)),
        __sqlmine_facts
        WHERE is_wanted
            OR meetings * unit >= least_count AND (2 * meetings > rarest OR NOT is_crisp)
            OR least(2 * lines + commonest, lines + 2 * commonest) > total
    )
),

__sqlmine_reach AS MATERIALIZED (
    FROM query_table(CASE WHEN consequent_items IS NULL THEN '__sqlmine_every_node' ELSE '__sqlmine_near_nodes' END)
)
{%- endmacro %}
