{#- From the amounts of nodes to the degrees of their labels. -#}
{% from "core/checks.sql" import fail, refuse %}
{% from "core/relations.sql" import is_absent %}
{% from "fuzzy/degree.sql" import trapezoid %}
{% from "fuzzy/quantiles.sql" import distinct_quantiles %}
{% from "fuzzy/suggest.sql" import terms_on_peaks %}
{% from "fuzzy/terms_table.sql" import given_terms %}

{#- A node's amount over its lines in one transaction: the summed quantity, or else the highest degree. -#}
{% macro amount(function) -%}
CASE
    WHEN {{ is_absent("any_value(quantity)") }} THEN max(amount)
    {% call refuse(function, "abs(sum(amount)) >= 9000000000000000000") %}
        'quantity_col := ''', quantity_col, ''' sums to ', sum(amount) / 1e6, ' for an item or category in one transaction, ',
        'and must stay under 9e12. Use a larger unit, such as thousands, or set quantity_col := NULL.'
    {% endcall %}
    ELSE sum(amount)::BIGINT
END
{%- endmacro %}

{#- Defines __sqlmine_own_terms: for each node the given terms of its path, else of its name, else of '*'. -#}
{% macro own_terms(function) -%}
{{ given_terms(function) }},

__sqlmine_chosen_terms AS MATERIALIZED (
    SELECT node, label, a, b, c, d
    FROM __sqlmine_given_terms
    LEFT JOIN (SELECT node, unnest([name, short_name, '*']) AS attribute, unnest([1, 2, 3]) AS choice FROM __sqlmine_nodes) USING (attribute)
    WHERE CASE WHEN node IS NOT NULL OR attribute = '*' THEN has_corners ELSE {% call fail(function) %}
        'the terms name the attribute ''', attribute, ''', which the source does not hold. Give an item, a category, a path, or ''*'' for all.'
    {% endcall %} END
    QUALIFY choice = min(choice) OVER (PARTITION BY node)
),

__sqlmine_no_chosen_terms AS (SELECT 0 AS node, '' AS label, 0e0 AS a, a AS b, a AS c, a AS d LIMIT 0),

__sqlmine_own_terms AS (FROM query_table(CASE WHEN terms IS NULL THEN '__sqlmine_no_chosen_terms' ELSE '__sqlmine_chosen_terms' END))
{%- endmacro %}

{#- A query of `node, amount, times` for each distinct amount in `rolled`. -#}
{% macro amounts(rolled) -%}
SELECT node, amount, count(*) AS times FROM {{ rolled }} WHERE amount > 0 GROUP BY ALL
{%- endmacro %}

{#- A query that adds `label, degree` to a query of amounts. A bare node has one label, ''. -#}
{% macro memberships(amounts) -%}
WITH __sqlmine_amounts AS MATERIALIZED ({{ amounts }}),

__sqlmine_quantities AS MATERIALIZED (
    SELECT node AS attribute, amount / 1e6 AS value, times AS size FROM __sqlmine_amounts ANTI JOIN __sqlmine_own_terms USING (node)
    WHERE (SELECT has_quantity FROM __sqlmine_kinds)
),

__sqlmine_bare AS (SELECT node, amount, times, '' AS label, amount AS degree FROM __sqlmine_amounts, __sqlmine_kinds WHERE NOT has_quantity),

__sqlmine_either AS (
    SELECT node, amount, times, label, ({{ trapezoid("(amount / 1e6)", "term") }} * 1e9)::BIGINT AS degree
    FROM __sqlmine_amounts JOIN (
        FROM __sqlmine_own_terms
        UNION ALL
        SELECT attribute, label, a, b, c, d FROM {{ terms_on_peaks(distinct_quantiles("__sqlmine_quantities", 3), "['low', 'medium', 'high']") }}
    ) AS term USING (node)
    WHERE degree > 0
    UNION ALL
    FROM __sqlmine_bare
)

FROM query_table(CASE WHEN quantity_col IS NULL THEN '__sqlmine_bare' ELSE '__sqlmine_either' END)
{%- endmacro %}
