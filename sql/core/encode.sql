{#- The one encoder: from an item table to the integer lists that a miner's UDF takes.

    Integer transactions and items are their own keys. Others are numbered from 1, items in sort order.
    That choice rests on types and arguments alone, so the planner drops the steps that a call does not need. -#}
{% from "core/amounts.sql" import count_type, whole_degree, whole_utility %}
{% from "core/checks.sql" import refuse, type_of %}
{% from "core/relations.sql" import is_absent, is_integer, named_column, named_columns, relation, with_absent %}
{% from "taxonomy/hierarchy.sql" import hierarchy %}

{#- The relation of `item, attribute, last_attribute, key` for the keys that the kernel writes. -#}
{% macro keyed(function) -%}
{{ "__sqlmine_keyed" if function.takes("taxonomy") else "__sqlmine_items" }}
{%- endmacro %}

{#- Whether items go to the kernel as they are. Facts about items (attributes, lists of them) need them numbered. -#}
{% macro items_are_keys(function, item, attribute) -%}
({{ is_integer(item) }} AND {{ is_absent(attribute) }}
{%- for parameter in function.parameters if parameter.name.endswith(("_items", "taxonomy")) %} AND {{ parameter.name }} IS NULL{% endfor %})
{%- endmacro %}

{#- The same for transactions. Each group's are numbered apart, since two groups may use one tid. -#}
{% macro tids_are_keys(function, tid) -%}
({{ is_integer(tid) }}{{ " AND group_col IS NULL" if function.takes("group_col") }})
{%- endmacro %}

{#- For a guard. -#}
{% macro refuse_lists(function) -%}
{% call refuse(function, type_of("item_col") ~ " LIKE '%]'") %}
    'item_col := ''', item_col, ''' holds lists, and an item table has one row per item. Unnest it first: ',
    'WITH lines AS (SELECT ', tid_col, ', unnest(', item_col, ') AS ', item_col, ' FROM ...) ',
    'FROM {{ function.name }}(''lines'', ...)'
{% endcall %}
{%- endmacro %}

{#- Defines __sqlmine_encoded, one row of lists, and __sqlmine_dictionary, one row of what decoding needs. -#}
{% macro encode(function) -%}
{% set has_groups = function.takes("group_col") %}
{% set is_direct = "(" ~ tids_are_keys(function, "tid") ~ " AND " ~ items_are_keys(function, "item", "attribute") ~ ")" %}
{% set has_utility = function.takes("utility_col") %}
{% set has_extents = function.takes("with_extent") %}
__sqlmine_source AS NOT MATERIALIZED (FROM {{ relation("src") }}),

__sqlmine_named AS NOT MATERIALIZED (
    SELECT
        tid, item, attribute,{{ " grp, named_grp," if has_groups }}
        {{ is_absent("degree") }} AS is_crisp,
        CASE WHEN NOT {{ is_absent("degree") }} THEN {{ whole_degree(function, "degree") }} END AS degree,
        {{ whole_utility(function, "utility") if has_utility else "NULL" }} AS utility
    FROM (
        SELECT
            {{ named_column("tid_col") }} AS tid,
            {{ named_column("item_col") }} AS item,
            {% if has_groups %}
            {{ named_column("group_col") }} AS grp,
            struct_pack({{ named_columns("group_col") }}) AS named_grp, -- A struct keeps the column's name.
            {% endif %}
            {{ named_column("degree_col") }} AS degree,
            {{ named_column("utility_col") if has_utility else "NULL" }} AS utility,
            {{ "NULL" if function.variant.ignores_attributes is defined else named_column("attribute_col") }} AS attribute
        FROM {{ with_absent("__sqlmine_source") }}
    )
    WHERE tid IS NOT NULL
),

__sqlmine_lines AS MATERIALIZED (FROM __sqlmine_named WHERE NOT {{ is_direct }}),

__sqlmine_tids AS (
    -- A sum of products depends on the order of its terms, and an extent is listed in order.
    {% set grp = "grp, " if has_groups %}
    SELECT *, row_number() OVER (ORDER BY {{ grp }}{{ "tid" if has_extents else "CASE WHEN NOT is_crisp THEN tid END" }}) AS key
    FROM (SELECT DISTINCT {{ grp }}tid, is_crisp FROM __sqlmine_lines WHERE NOT {{ tids_are_keys(function, "tid") }})
),

{% if has_groups %}
__sqlmine_groups AS (
    SELECT named_grp, size, row_number() OVER (ORDER BY first_key) AS key
    FROM (SELECT grp, count(*) AS size, min(key) AS first_key FROM __sqlmine_tids GROUP BY grp)
    JOIN (SELECT DISTINCT named_grp FROM __sqlmine_lines) ON grp IS NOT DISTINCT FROM struct_extract_at(named_grp, 1)
),
{% endif %}

__sqlmine_items AS MATERIALIZED (
    SELECT item, min(attribute) AS attribute, max(attribute) AS last_attribute, row_number() OVER (ORDER BY item) AS key
    FROM __sqlmine_lines
    WHERE item IS NOT NULL AND NOT {{ items_are_keys(function, "item", "attribute") }}
    GROUP BY item
),

{% if function.takes("taxonomy") %}
{{ hierarchy(function) }},

{% endif %}
__sqlmine_dictionary AS (
    SELECT
        list(item ORDER BY key) AS dictionary,
        any_value(attribute) AS attribute,
        {% if has_extents %}
        (SELECT list(tid ORDER BY key) FROM __sqlmine_tids) AS tid_dictionary,
        {% endif %}
        {{ count_type("__sqlmine_source") }} AS count_type
    FROM {{ keyed(function) }}
),

__sqlmine_keys AS (
    SELECT tid::BIGINT AS tid, item::BIGINT AS item, is_crisp, degree, utility FROM __sqlmine_named WHERE {{ is_direct }}
    UNION ALL
    SELECT
        CASE WHEN {{ tids_are_keys(function, "lines.tid") }} THEN lines.tid::BIGINT ELSE tids.key END,
        CASE WHEN {{ items_are_keys(function, "lines.item", "lines.attribute") }} THEN lines.item::BIGINT ELSE items.key END,
        lines.is_crisp, degree, utility
    FROM __sqlmine_lines AS lines
    LEFT JOIN __sqlmine_tids AS tids ON lines.tid = tids.tid{{ " AND (group_col IS NULL OR lines.grp IS NOT DISTINCT FROM tids.grp)" if has_groups }}
    LEFT JOIN __sqlmine_items AS items ON lines.item = items.item
    WHERE NOT ({{ tids_are_keys(function, "lines.tid") }} AND {{ items_are_keys(function, "lines.item", "lines.attribute") }})
),

__sqlmine_encoded AS (
    -- A line is one word, which halves the cost of the list: the tid, then 32 bits of item. See udfs/core/baskets.py.
    SELECT
        list(CASE WHEN is_narrow THEN tid * 4294967296 + coalesce(item, 2147483648) END) AS lines,
        list(tid) FILTER (NOT is_narrow) AS wide_tids,
        list(item) FILTER (NOT is_narrow) AS wide_items,
        list(degree::INTEGER) FILTER (NOT is_crisp) AS degrees,
        {{ "list(utility)" if has_utility else "NULL" }} AS utilities
    FROM (SELECT *, (tid | coalesce(item, 0)) BETWEEN 0 AND 2147483647 AS is_narrow FROM __sqlmine_keys)
)
{%- endmacro %}
