{#- With chosen consequents, most nodes can be in no rule, and need not be rolled up or fuzzified. -#}
{% from "coherent/labels.sql" import amount, amounts, memberships %}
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
    SELECT tid, node, {{ amount(function) }} AS amount
    FROM __sqlmine_lines JOIN (FROM __sqlmine_lineage WHERE is_wanted) USING (item)
    GROUP BY tid, node
),

__sqlmine_wanted_masses AS (
    SELECT sum(degree::HUGEINT * times) AS mass FROM ({{ memberships(amounts("__sqlmine_wanted_rows")) }}) GROUP BY node, label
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
        (SELECT min(mass) FILTER (mass >= least_count) AS rarest, max(mass) AS commonest FROM __sqlmine_wanted_masses, __sqlmine_facts),
        __sqlmine_facts
        WHERE is_wanted
            OR meetings * unit >= least_count AND 2 * meetings * unit > rarest
            OR least(2 * lines * unit + commonest, lines * unit + 2 * commonest) > full_count
    )
),

__sqlmine_reach AS MATERIALIZED (
    FROM query_table(CASE WHEN consequent_items IS NULL THEN '__sqlmine_every_node' ELSE '__sqlmine_near_nodes' END)
)
{%- endmacro %}
