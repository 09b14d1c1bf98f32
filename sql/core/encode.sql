{#- The one encoder: from an item table to the packed lines that a miner's UDF takes.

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

{#- Defines __sqlmine_source, and __sqlmine_columns: those that a miner reads, under their usual names. -#}
{% macro source_columns(function) -%}
__sqlmine_source AS NOT MATERIALIZED (FROM {{ relation("src") }}),

__sqlmine_columns AS NOT MATERIALIZED (
    SELECT
        {{ named_column("tid_col") }} AS tid,
        {{ named_column("item_col") }} AS item,
        {% if function.takes("group_col") %}
        {{ named_column("group_col") }} AS grp,
        struct_pack({{ named_columns("group_col") }}) AS named_grp, -- A struct keeps the column's name.
        {% endif %}
        {{ named_column("degree_col") }} AS degree,
        {% if function.takes("utility_col") %}
        {{ named_column("utility_col") }} AS utility,
        {% endif %}
        {{ "NULL" if function.variant.ignores_attributes is defined else named_column("attribute_col") }} AS attribute
    FROM {{ with_absent("__sqlmine_source") }}
)
{%- endmacro %}

{#- A list does not spill, so lines are gathered in runs, and each is packed. See udfs/core/gathering.py.
    A run of an item has its tids. Where an item fits beside the low byte of a tid, a run has 256 transactions, which is quicker.
    The two tests differ in words alone: the planner settles each from statistics, but not one that they share. -#}
{% set RUN_LABEL = "CASE WHEN key BETWEEN %d AND %d THEN tid >> 8 ELSE key END" % (-(2 ** 55), 2 ** 55 - 1) %}
{% set RUN_WORDS = "list(CASE WHEN key > %d AND key < %d THEN key * 256 | (tid & 255) ELSE tid END)" % (-(2 ** 55) - 1, 2 ** 55) %}

{#- Defines __sqlmine_encoded, for the plain form of a macro. See plain.sql. -#}
{% macro encode_plain() -%}
__sqlmine_encoded AS (
    SELECT list(pack) AS packs, list(label) AS labels, false AS is_numbered
    FROM (
        SELECT {{ RUN_LABEL }} AS label, __sqlmine_pack({{ RUN_WORDS }}, NULL, NULL) AS pack
        FROM (SELECT tid::BIGINT AS tid, item::BIGINT AS key FROM __sqlmine_columns WHERE tid IS NOT NULL)
        GROUP BY 1
    )
)
{%- endmacro %}

{#- Defines __sqlmine_encoded, one row of packs, and __sqlmine_dictionary, one row of what decoding needs. -#}
{% macro encode(function) -%}
{% set has_groups = function.takes("group_col") %}
{% set is_keyed = items_are_keys(function, "item", "attribute") %}
{% set is_crisp = is_absent("degree") %}
{% set has_utility = function.takes("utility_col") %}
{% set has_extents = function.takes("with_extent") %}
{% if not function.plain_form %}
{{ source_columns(function) }},

{% endif %}
__sqlmine_named AS NOT MATERIALIZED (
    SELECT
        *,
        CASE WHEN NOT {{ is_crisp }} THEN {{ whole_degree(function, "degree") }} END AS whole_degree
        {% if has_utility %}
        , {{ whole_utility(function, "utility") }} AS whole_utility
        {% endif %}
    FROM __sqlmine_columns
    WHERE tid IS NOT NULL
),

__sqlmine_lines AS MATERIALIZED (FROM __sqlmine_named WHERE NOT {{ tids_are_keys(function, "tid") }}),

__sqlmine_tids AS (
    -- A sum of products depends on the order of its terms, and an extent is listed in order.
    {% set grp = "grp, " if has_groups %}
    SELECT *, row_number() OVER (ORDER BY {{ grp }}{{ "tid" if has_extents else "CASE WHEN NOT is_crisp THEN tid END" }} ASC) AS key
    FROM (
        SELECT {{ grp }}tid, {{ is_crisp }} AS is_crisp{{ ", any_value(named_grp) AS named_grp" if has_groups }}
        FROM __sqlmine_lines
        GROUP BY ALL
    )
),

{% if has_groups %}
__sqlmine_groups AS (
    SELECT any_value(named_grp) AS named_grp, count(*) AS size, row_number() OVER (ORDER BY min(key) ASC) AS key
    FROM __sqlmine_tids
    WHERE group_col IS NOT NULL
    GROUP BY grp
),
{% endif %}

__sqlmine_keys AS (
    {% set carried = "item, attribute, degree, whole_degree" ~ (", whole_utility" if has_utility) %}
    SELECT tid::BIGINT AS tid, {{ carried }} FROM __sqlmine_named WHERE {{ tids_are_keys(function, "tid") }}
    UNION ALL
    SELECT key, {{ carried }}
    FROM __sqlmine_lines AS lines
    -- The filter drops nothing, but without it the planner expects a tid for each line, and hashes the lines.
    JOIN (FROM __sqlmine_tids WHERE key % 2 >= 0) AS tids ON lines.tid = tids.tid{{ " AND (group_col IS NULL OR lines.grp IS NOT DISTINCT FROM tids.grp)" if has_groups }}
    WHERE NOT {{ tids_are_keys(function, "lines.tid") }}
),

__sqlmine_runs AS MATERIALIZED (
    SELECT
        CASE WHEN NOT {{ is_keyed }} THEN item END AS item,
        {{ RUN_LABEL }} AS label,
        min(attribute) AS attribute,
        max(attribute) AS last_attribute,
        __sqlmine_pack(
            {{ RUN_WORDS }},
            CASE WHEN NOT {{ is_absent("any_value(degree)") }} THEN list(whole_degree::INTEGER) END,
            {{ "list(whole_utility)" if has_utility else "NULL" }}
        ) AS pack
    FROM (SELECT *, CASE WHEN {{ is_keyed }} THEN item::BIGINT END AS key FROM __sqlmine_keys)
    GROUP BY 1, 2
),

__sqlmine_items AS MATERIALIZED (
    SELECT item, attribute, last_attribute, row_number() OVER (ORDER BY item ASC) AS key
    FROM __sqlmine_runs
    WHERE item IS NOT NULL AND NOT {{ is_keyed }}
),

{% if function.takes("taxonomy") %}
{{ hierarchy(function) }},

{% endif %}
__sqlmine_dictionary AS (
    SELECT
        list(item ORDER BY key ASC) AS dictionary,
        any_value(attribute) AS attribute,
        {% if has_extents %}
        (SELECT list(tid ORDER BY key ASC) FROM __sqlmine_tids) AS tid_dictionary,
        {% endif %}
        {{ count_type("__sqlmine_source") }} AS count_type
    FROM {{ keyed(function) }}
),

__sqlmine_encoded AS (
    SELECT list(pack) AS packs, list(coalesce(key, label)) AS labels, count(key) > 0 AS is_numbered
    FROM __sqlmine_runs LEFT JOIN __sqlmine_items USING (item)
)
{%- endmacro %}
