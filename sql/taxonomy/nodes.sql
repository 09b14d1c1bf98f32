{#- A taxonomy as the tree above a source's items. -#}
{% from "core/checks.sql" import refuse %}
{% from "core/relations.sql" import named_column, relation, with_absent %}
{% from "fuzzy/wide.sql" import is_number_type %}

{% macro as_names(parameter) -%}
try_cast({{ parameter }} AS VARCHAR[])
{%- endmacro %}

{#- Items meet the taxonomy as text, so that the two tables need not agree on a type. The number 7.0 is 7. -#}
{% macro as_name(item) -%}
CASE WHEN {{ is_number_type("typeof(" ~ item ~ ")") }} THEN regexp_replace({{ item }}::VARCHAR, '\.0+$', '') ELSE {{ item }}::VARCHAR END
{%- endmacro %}

{#- The first few of a list of offenders, for a message. -#}
{% macro some_of(offenders) -%}
array_to_string(list_sort({{ offenders }}, 'ASC')[:5], '; '), CASE WHEN len({{ offenders }}) > 5 THEN concat('; and ', len({{ offenders }}) - 5, ' more') END
{%- endmacro %}

{#- For the guard of a function whose taxonomy is optional. -#}
{% macro refuse_lone_levels(function) -%}
{% call refuse(function, "levels IS NOT NULL AND taxonomy IS NULL") %}
    'levels := ', levels::VARCHAR, ' names columns of a taxonomy, and taxonomy := NULL. Give both or neither.'
{% endcall %}
{%- endmacro %}

{#- Defines __sqlmine_paths: `item, path` for each row of `items`, where a path lists names from the top down. -#}
{% macro paths(function, items) -%}
__sqlmine_taxonomy AS NOT MATERIALIZED (FROM {{ relation("taxonomy") }}),

__sqlmine_levels AS MATERIALIZED (
    SELECT places
    FROM (
        SELECT
            string_agg(column_name, ', ') AS __columns, list(lower(column_name)) AS __names,
            list_transform({{ as_names("levels") }}, lambda __level: list_position(__names, lower(__level))) AS places,
            list_filter({{ as_names("levels") }}, lambda __level: (lower(__level) IN __names) IS NOT true) AS unknown
        FROM (DESCRIBE __sqlmine_taxonomy)
    )
    WHERE CASE
        {% call refuse(function, "lower(item_col::VARCHAR) NOT IN __names") %}
            'the taxonomy has no column named as item_col := ''', item_col, '''. Rename one of: ', __columns, '.'
        {% endcall %}
        {% call refuse(function, "coalesce(len(places), 0) = 0") %}
            'levels := ', coalesce(levels::VARCHAR, 'NULL'), ' names no column of the taxonomy. ',
            'List its category columns from the top down, each one of: ', __columns, '.'
        {% endcall %}
        {% call refuse(function, "len(unknown) > 0") %}
            'levels := ', levels::VARCHAR, ' names columns that the taxonomy lacks: ', unknown::VARCHAR, '. Make each one of: ', __columns, '.'
        {% endcall %}
        {% call refuse(function, "list_unique(places || [list_position(__names, lower(item_col::VARCHAR))]) <= len(places)") %}
            'levels := ', levels::VARCHAR, ' repeats a column. List each category column once, and not the item, which is the deepest level.'
        {% endcall %}
        ELSE true
    END
),

__sqlmine_listed AS MATERIALIZED (
    SELECT
        {{ as_name("item") }} AS name,
        min(list_transform(places, lambda __place: coalesce(cells[__place], '(unknown)'))) AS categories,
        max(list_transform(places, lambda __place: coalesce(cells[__place], '(unknown)'))) AS last_categories
    FROM (
        SELECT {{ named_column("item_col") }} AS item, [UNPACK(COLUMNS(*)::VARCHAR)] AS cells
        FROM {{ with_absent("__sqlmine_taxonomy") }}
    ), __sqlmine_levels
    WHERE item IS NOT NULL
    GROUP BY ALL
),

__sqlmine_paths AS (
    SELECT item, coalesce(categories, list_transform(places, lambda __place: '(unknown)')) || [{{ as_name("item") }}] AS path
    FROM {{ items }} CROSS JOIN __sqlmine_levels
    LEFT JOIN __sqlmine_listed ON name = {{ as_name("item") }}
    WHERE (
        SELECT CASE
            {% call refuse(function, "clashes IS NOT NULL") %}
                'the taxonomy gives more than one path to ', {{ some_of("clashes") }}, '. Keep one row for each item.'
            {% endcall %}
            ELSE true
        END
        FROM (
            SELECT list(concat('''', name, ''' (''', array_to_string(categories, ' > '), ''' and ''', array_to_string(last_categories, ' > '), ''')')) AS clashes
            FROM __sqlmine_listed WHERE categories <> last_categories
        )
    )
)
{%- endmacro %}

{#- A query of the nodes of __sqlmine_paths, numbered in the order of their names.

    Leaves are numbered along the tree, so a node's are one range, which overlaps only those of its ancestors and descendants. -#}
{% macro nodes() -%}
(
    SELECT
        array_to_string(path, ' > ') AS name, path[-1] AS short_name, len(path)::INTEGER AS level,
        min(leaf) AS first_leaf, max(leaf) AS last_leaf, list(item) AS leaves, bool_or(is_leaf) AS is_leaf,
        (row_number() OVER (ORDER BY name ASC, min(leaf) ASC))::INTEGER AS node
    FROM (
        SELECT item, leaf, full_path[:depth] AS path, depth = len(full_path) AS is_leaf
        FROM (
            SELECT item, path AS full_path, row_number() OVER (ORDER BY path ASC) AS leaf, unnest(generate_series(1, len(path))) AS depth
            FROM __sqlmine_paths
        )
    )
    GROUP BY path
)
{%- endmacro %}

{#- The list of the nodes that a parameter names. A whole path wins over a last name. -#}
{% macro named_nodes(function, parameter) -%}
(
    SELECT CASE
        {% call refuse(function, "unknown IS NOT NULL AND EXISTS (FROM __sqlmine_nodes)") %}
            '{{ parameter }} names what the source does not hold: ', {{ some_of("unknown") }},
            '. Give an item, a category, or a path such as ', (SELECT '''' || max(name) || '''' FROM __sqlmine_nodes), '.'
        {% endcall %}
        {% call refuse(function, "ambiguous IS NOT NULL") %}
            '{{ parameter }} is ambiguous: ', {{ some_of("ambiguous") }}, '. Give the whole path.'
        {% endcall %}
        ELSE coalesce(found, [])
    END
    FROM (
        SELECT
            list(node) AS found,
            list(wanted) FILTER (node IS NULL) AS unknown,
            list(concat(wanted, ' may be ', choices)) FILTER (matches > 1) AS ambiguous
        FROM (
            SELECT
                coalesce('''' || __wanted || '''', 'NULL') AS wanted, min(node) AS node, count(DISTINCT node) AS matches,
                string_agg(DISTINCT '''' || name || '''', ' or ' ORDER BY '''' || name || '''' ASC) AS choices
            FROM unnest({{ as_names(parameter) }}) AS __listed(__wanted)
            LEFT JOIN (SELECT node, name, unnest([name, short_name]) AS spelling FROM __sqlmine_nodes WHERE {{ parameter }} IS NOT NULL) ON spelling = __wanted
            GROUP BY __wanted, name = __wanted
            QUALIFY row_number() OVER (PARTITION BY __wanted ORDER BY name = __wanted DESC) = 1
        )
    )
)
{%- endmacro %}
