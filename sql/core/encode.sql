{#- The one encoder: from an item table to the integer lists that a miner's UDF takes.

    Integer transactions and items are their own keys. Others are numbered, items in sort order from 1.
    That choice rests on types and arguments alone, so the planner drops the steps that a call does not need. -#}
{% from "core/relations.sql" import is_absent, is_integer, named_column, relation, with_absent %}

{#- Whether items go to the kernel as they are. Facts about items (attributes, lists of them) need them numbered. -#}
{% macro items_are_keys(function, item, attribute) -%}
({{ is_integer(item) }} AND {{ is_absent(attribute) }}
{%- for parameter in function.parameters if parameter.name.endswith("_items") %} AND {{ parameter.name }} IS NULL{% endfor %})
{%- endmacro %}

{#- Defines __sqlmine_encoded, one row of lists, and __sqlmine_dictionary, one row of facts about the numbered items. -#}
{% macro encode(function) -%}
{% set is_direct = "(" ~ is_integer("tid") ~ " AND " ~ items_are_keys(function, "item", "attribute") ~ ")" %}
__sqlmine_source AS NOT MATERIALIZED (FROM {{ relation("src") }}),

__sqlmine_named AS NOT MATERIALIZED (
    SELECT
        {{ named_column("tid_col") }} AS tid,
        {{ named_column("item_col") }} AS item,
        {{ "NULL" if function.variant.ignores_attributes is defined else named_column("attribute_col") }} AS attribute
    FROM {{ with_absent("__sqlmine_source") }}
),

__sqlmine_lines AS MATERIALIZED (FROM __sqlmine_named WHERE tid IS NOT NULL AND NOT {{ is_direct }}),

__sqlmine_tids AS (
    SELECT tid, row_number() OVER () AS key
    FROM (SELECT DISTINCT tid FROM __sqlmine_lines WHERE NOT {{ is_integer("tid") }})
),

__sqlmine_items AS MATERIALIZED (
    SELECT item, min(attribute) AS attribute, max(attribute) AS last_attribute, row_number() OVER (ORDER BY item) AS key
    FROM __sqlmine_lines
    WHERE item IS NOT NULL AND NOT {{ items_are_keys(function, "item", "attribute") }}
    GROUP BY item
),

__sqlmine_dictionary AS (
    SELECT list(item ORDER BY key) AS dictionary, any_value(attribute) AS attribute FROM __sqlmine_items
),

__sqlmine_keys AS (
    SELECT tid::BIGINT AS tid, item::BIGINT AS item
    FROM __sqlmine_named
    WHERE tid IS NOT NULL AND {{ is_direct }}
    UNION ALL
    SELECT
        CASE WHEN {{ is_integer("lines.tid") }} THEN lines.tid::BIGINT ELSE tids.key END,
        CASE WHEN {{ items_are_keys(function, "lines.item", "lines.attribute") }} THEN lines.item::BIGINT ELSE items.key END
    FROM __sqlmine_lines AS lines
    LEFT JOIN __sqlmine_tids AS tids ON lines.tid = tids.tid
    LEFT JOIN __sqlmine_items AS items ON lines.item = items.item
    WHERE NOT ({{ is_integer("lines.tid") }} AND {{ items_are_keys(function, "lines.item", "lines.attribute") }})
),

__sqlmine_encoded AS (
    -- A line is one word, which halves the cost of the list: the tid, then 32 bits of item. See udfs/core/baskets.py.
    SELECT
        list(CASE WHEN is_narrow THEN tid * 4294967296 + coalesce(item, 2147483648) END) AS lines,
        list(tid) FILTER (NOT is_narrow) AS wide_tids,
        list(item) FILTER (NOT is_narrow) AS wide_items
    FROM (SELECT *, (tid | coalesce(item, 0)) BETWEEN 0 AND 2147483647 AS is_narrow FROM __sqlmine_keys)
)
{%- endmacro %}
