{#- From order lines to the degree of each label of each node in each transaction. -#}
{% from "coherent/candidates.sql" import IS_SYMMETRIC %}
{% from "coherent/labels.sql" import amount, amounts, memberships, own_terms %}
{% from "coherent/reach.sql" import reach %}
{% from "core/amounts.sql" import whole_degree %}
{% from "core/checks.sql" import refuse %}
{% from "core/relations.sql" import is_absent %}
{% from "taxonomy/lines.sql" import has_transaction, whole_quantity %}
{% from "taxonomy/nodes.sql" import as_name, nodes, paths %}

{% set SMALL_TRANSACTION = 40 %}

{#- Defines __sqlmine_facts, one row, and __sqlmine_rolled: `tid, node, amount`, a summed quantity or else a degree.
    Transactions are numbered from the smallest. Counts are whole numbers, in which `unit` stands for 1. -#}
{% macro roll_up(function) -%}
__sqlmine_lines AS MATERIALIZED (
    SELECT
        tid, item, attribute, quantity,
        CASE
            WHEN NOT {{ is_absent("quantity") }} THEN {{ whole_quantity(function, "quantity") }}
            WHEN NOT {{ is_absent("degree") }} THEN {{ whole_degree(function, "degree") }}
            ELSE 1
        END AS amount
    FROM __sqlmine_named
    WHERE {{ has_transaction("(SELECT is_valid FROM __sqlmine_kinds)") }}
),

__sqlmine_tids AS MATERIALIZED (
    SELECT tid, count(*) AS size, (row_number() OVER (ORDER BY count(*) ASC))::INTEGER AS number FROM __sqlmine_lines GROUP BY tid
),

__sqlmine_facts AS MATERIALIZED (
    SELECT
        *, CASE WHEN is_crisp THEN 1 ELSE 1000000000 END::BIGINT AS unit, total * unit AS full_count,
        CASE
            WHEN min_count IS NULL THEN least(5 * unit, (full_count + 99) // 100)
            ELSE ceil(least(try_cast(min_count::VARCHAR AS DECIMAL(38, 15)), total + 1) * unit)
        END::BIGINT AS least_count
    FROM __sqlmine_kinds, (SELECT count(*) AS total, count(*) FILTER (size <= {{ SMALL_TRANSACTION }}) AS small_transactions FROM __sqlmine_tids)
),

__sqlmine_leaves AS MATERIALIZED (
    SELECT item, count(*) AS lines, CASE
        WHEN {{ is_absent("any_value(attribute)") }} THEN NULL
        {% call refuse(function, "min(attribute) <> max(attribute)") %}
            'the item ''', item::VARCHAR, ''' has two attributes, ''', min(attribute)::VARCHAR, ''' and ''',
            max(attribute)::VARCHAR, '''. Give each item one, or set attribute_col := NULL.'
        {% endcall %}
        ELSE min(attribute)::VARCHAR
    END AS attribute
    FROM __sqlmine_lines WHERE item IS NOT NULL GROUP BY item
),

{{ paths(function, "__sqlmine_leaves") }},

__sqlmine_tree AS {{ nodes() }},

__sqlmine_flat AS (
    SELECT name, name AS short_name, 1 AS level, node AS first_leaf, node AS last_leaf, [item] AS leaves, true AS is_leaf, node
    FROM (SELECT item, {{ as_name("item") }} AS name, (row_number() OVER ())::INTEGER AS node FROM __sqlmine_leaves)
),

__sqlmine_nodes AS MATERIALIZED (FROM query_table(CASE WHEN taxonomy IS NULL THEN '__sqlmine_flat' ELSE '__sqlmine_tree' END)),

{{ own_terms(function) }},

{{ reach(function) }},

__sqlmine_rolled AS MATERIALIZED (
    SELECT number AS tid, node, {{ amount(function) }} AS amount
    FROM __sqlmine_lines
    JOIN __sqlmine_reach USING (item)
    LEFT JOIN __sqlmine_tids USING (tid)
    GROUP BY number, node
)
{%- endmacro %}

{#- Keeps the rows of `masses` that may be a side of a rule. One under the least count can only be the consequent of a
    negative rule, and must then cover half of what the antecedent leaves. -#}
{% macro not_too_rare(masses) -%}
(FROM {{ masses }}, __sqlmine_facts QUALIFY mass >= least_count OR 2 * mass + max(mass) OVER () > full_count)
{%- endmacro %}

{#- Defines __sqlmine_items, numbered from the rarest, and __sqlmine_degrees: `tid, item, degree` above 0. -#}
{% macro items() -%}
__sqlmine_all_amounts AS MATERIALIZED ({{ amounts("__sqlmine_rolled") }}),

-- No label outweighs its node, so a rare node needs no terms.
__sqlmine_common_nodes AS {{ not_too_rare("(SELECT node, sum(times)::BIGINT * (SELECT unit FROM __sqlmine_facts) AS mass FROM __sqlmine_all_amounts GROUP BY node)") }},

__sqlmine_memberships AS MATERIALIZED ({{ memberships("FROM __sqlmine_all_amounts SEMI JOIN __sqlmine_common_nodes USING (node)") }}),

__sqlmine_items AS MATERIALIZED (
    SELECT
        (row_number() OVER (ORDER BY mass ASC, node ASC, label ASC))::INTEGER AS item, mass, node, label, level, is_leaf, first_leaf, last_leaf,
        CASE WHEN has_quantity THEN name || '=' || label ELSE name END AS name, leaves[1] AS leaf,
        -- Items that share this are never put together.
        coalesce(attribute_number, node) AS rival,
        consequent_items IS NULL OR node IN (SELECT node FROM __sqlmine_reach WHERE is_wanted) AS is_wanted
    FROM {{ not_too_rare("(SELECT node, label, sum(degree::HUGEINT * times)::BIGINT AS mass FROM __sqlmine_memberships GROUP BY ALL)") }}
    JOIN __sqlmine_nodes USING (node)
    LEFT JOIN (
        SELECT item AS __leaf, -dense_rank() OVER (ORDER BY attribute ASC) AS attribute_number FROM __sqlmine_leaves WHERE attribute IS NOT NULL
    ) ON __leaf = CASE WHEN is_leaf THEN leaves[1] END
),

__sqlmine_unsorted AS (
    SELECT tid, item, degree, mass, band
    FROM __sqlmine_rolled
    JOIN (
        -- A rare label gets a NULL node. With a filter instead, the planner would take the degrees for a small table.
        SELECT
            CASE WHEN item IS NOT NULL THEN node END AS node, amount, item, degree::INTEGER AS degree, mass,
            CASE WHEN {{ IS_SYMMETRIC }} THEN log2(mass) ELSE 0 END::TINYINT AS band
        FROM __sqlmine_memberships LEFT JOIN __sqlmine_items USING (node, label)
    ) USING (node, amount)
),

-- Pairing all items is quicker when each transaction lies in one stretch of memory.
__sqlmine_sorted AS (FROM __sqlmine_unsorted ORDER BY tid ASC),

__sqlmine_degrees AS MATERIALIZED (FROM query_table(CASE WHEN consequent_items IS NULL THEN '__sqlmine_sorted' ELSE '__sqlmine_unsorted' END))
{%- endmacro %}
