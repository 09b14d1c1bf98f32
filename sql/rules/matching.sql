{#- Finds the baskets that hold each of many sets of items, as a stream that never holds sets × baskets.

    A set meets only the baskets of its rarest item. Two words of bits then turn most of those away: the first has a bit
    for each of the commonest items, and in the second the others share bits. Only what is left is looked up in lists. -#}
{% from "core/amounts.sql" import whole_degree %}
{% from "core/checks.sql" import guard %}
{% from "core/encode.sql" import refuse_lists %}
{% from "core/relations.sql" import is_absent, named_column, with_absent %}

{% set COMMON = 62 %}
{% set UNKNOWN = 2147483647 %}

{% macro signature(key) -%}
coalesce(bit_or(CASE WHEN {{ key }} <= {{ COMMON }} THEN 1::BIGINT << {{ key }} END), 0) AS common,
coalesce(bit_or(CASE WHEN {{ key }} > {{ COMMON }} THEN 1::BIGINT << ({{ key }} % {{ COMMON + 1 }}) END), 0) AS others
{%- endmacro %}

{#- Defines __sqlmine_lines: the distinct `tid, item` of __sqlmine_source, with `degree` in billionths. -#}
{% macro lines(function) -%}
__sqlmine_lines AS MATERIALIZED (
    SELECT tid, item, max(CASE WHEN {{ is_absent("degree") }} THEN 1000000000 ELSE {{ whole_degree(function, "degree") }} END) AS degree
    FROM (
        SELECT {{ named_column("tid_col") }} AS tid, {{ named_column("item_col") }} AS item, {{ named_column("degree_col") }} AS degree
        FROM {{ with_absent("__sqlmine_source") }}
    )
    WHERE CASE WHEN {% call guard(function, "__sqlmine_source") %}{{ refuse_lists(function) }}{% endcall %} THEN tid IS NOT NULL END
    GROUP BY tid, item
)
{%- endmacro %}

{#- Reads __sqlmine_lines, and __sqlmine_sets: `number`, and lists of text `required` and `negated`.
    Defines __sqlmine_baskets, and __sqlmine_matches: `number`, `basket` and `degree`, in billionths.
    The degree joins those of the required items and, if any are negated, what is left of 1 after joining theirs. -#}
{% macro match_sets() -%}
__sqlmine_members AS MATERIALIZED (
    SELECT number, unnest(required) AS name, true AS is_required FROM __sqlmine_sets
    UNION ALL
    SELECT number, unnest(negated), false FROM __sqlmine_sets
),

__sqlmine_items AS MATERIALIZED (
    SELECT item, item::VARCHAR AS name, is_crisp, row_number() OVER (ORDER BY baskets DESC, item ASC)::INTEGER AS key
    FROM (SELECT item, count(*) AS baskets, min(degree) = 1000000000 AS is_crisp FROM __sqlmine_lines WHERE degree > 0 GROUP BY item)
    WHERE item::VARCHAR IN (SELECT name FROM __sqlmine_members)
),

__sqlmine_baskets AS MATERIALIZED (
    SELECT
        tid, row_number() OVER () AS basket, {{ signature("key") }},
        coalesce(list(key) FILTER (key IS NOT NULL), []) AS keys,
        coalesce(list(degree) FILTER (key IS NOT NULL), []) AS degrees
    FROM __sqlmine_lines AS lines
    LEFT JOIN __sqlmine_items AS items ON lines.item = items.item AND degree > 0
    GROUP BY tid
),

__sqlmine_keyed_sets AS MATERIALIZED (
    SELECT
        number, {{ signature("required_key") }}, coalesce(max(required_key), 0) AS rarest,
        coalesce(list(required_key) FILTER (is_required), []) AS required,
        list(key) FILTER (NOT is_required) AS negated,
        coalesce(bool_and(is_required AND is_crisp), true) AND count(*) FILTER (key > {{ COMMON }}) <= 1 AS needs_no_lookup
    FROM __sqlmine_sets
    LEFT JOIN (
        SELECT
            number, is_required, is_crisp IS true AS is_crisp, coalesce(key, {{ UNKNOWN }}) AS key,
            CASE WHEN is_required THEN coalesce(key, {{ UNKNOWN }}) END AS required_key
        FROM __sqlmine_members LEFT JOIN __sqlmine_items USING (name)
    ) USING (number)
    GROUP BY number
),

__sqlmine_candidates AS NOT MATERIALIZED (
    SELECT number, basket, needs_no_lookup
    FROM (SELECT basket, common, others, unnest(list_append(keys, 0)) AS key FROM __sqlmine_baskets) AS holders
    JOIN __sqlmine_keyed_sets AS sets
        ON key = rarest AND (sets.common & ~holders.common) | (sets.others & ~holders.others) = 0
),

__sqlmine_matches AS NOT MATERIALIZED (
    SELECT number, basket, 1000000000 AS degree FROM __sqlmine_candidates WHERE needs_no_lookup
    UNION ALL
    SELECT number, basket, {{ caller() }}
    FROM (
        SELECT
            number, basket,
            {% for side in ("required", "negated") %}
            list_transform({{ side }}, lambda __key: coalesce(degrees[list_position(keys, __key)], 0)) AS {{ side }}{{ "," if loop.first }}
            {% endfor %}
        FROM (FROM __sqlmine_candidates WHERE NOT needs_no_lookup)
        JOIN __sqlmine_baskets USING (basket)
        JOIN __sqlmine_keyed_sets USING (number)
    )
)
{%- endmacro %}
