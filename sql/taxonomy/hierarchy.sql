{#- What a kernel needs to mine the nodes of a taxonomy in place of the numbered items. See udfs/itemsets/ancestors.py. -#}
{% from "taxonomy/nodes.sql" import named_nodes, nodes, paths %}

{#- Defines __sqlmine_keyed, which has the columns of __sqlmine_items for whatever the kernel's keys stand for,
    and __sqlmine_hierarchy, a JSON patch to its request. Without a taxonomy, the rest is never bound. -#}
{% macro hierarchy(function) -%}
{{ paths(function, "__sqlmine_items") }},

__sqlmine_nodes AS MATERIALIZED {{ nodes() }},

__sqlmine_keyed_nodes AS MATERIALIZED (
    SELECT name AS item, attribute, last_attribute, node AS key
    FROM __sqlmine_nodes LEFT JOIN __sqlmine_items ON item = CASE WHEN is_leaf THEN leaves[1] END
),

__sqlmine_keyed AS NOT MATERIALIZED (FROM query_table(CASE WHEN taxonomy IS NULL THEN '__sqlmine_items' ELSE '__sqlmine_keyed_nodes' END)),

__sqlmine_tree AS (
    SELECT json_object(
        {% for parameter in function.parameters if parameter.name.endswith("_items") %}
        '{{ parameter.name }}', CASE WHEN {{ parameter.name }} IS NOT NULL THEN {{ named_nodes(function, parameter.name) }} END,
        {% endfor %}
        'leaves', (
            SELECT list(first_leaf ORDER BY key ASC)
            FROM (SELECT first_leaf, unnest(leaves) AS item FROM __sqlmine_nodes WHERE is_leaf) JOIN __sqlmine_items USING (item)
        ),
        'first_leaves', list(first_leaf ORDER BY node ASC),
        'last_leaves', list(last_leaf ORDER BY node ASC)
    )
    FROM __sqlmine_nodes
),

__sqlmine_no_tree AS (SELECT json_object()),

__sqlmine_hierarchy AS (FROM query_table(CASE WHEN taxonomy IS NULL THEN '__sqlmine_no_tree' ELSE '__sqlmine_tree' END))
{%- endmacro %}
