{#- A subquery of `case_id, pattern, degree`: each pattern whose tests a case all passes, and the product of its degrees.

    `patterns` is a relation of `pattern, tests`, and `passed` one of `case_id, test, degree` with degrees above 0.
    Cases walk down the tree of the patterns' prefixes, so the work follows the matches and not cases times patterns. -#}
{% macro matches(patterns, passed) -%}
(
    WITH RECURSIVE __prefixes AS MATERIALIZED (
        SELECT prefix, row_number() OVER () AS node
        FROM (SELECT DISTINCT tests[:depth] AS prefix FROM (SELECT tests, generate_subscripts(tests, 1) AS depth FROM {{ patterns }}))
    ),

    __edges AS MATERIALIZED (
        SELECT coalesce(__above.node, 0) AS parent, __below.prefix[-1] AS test, __below.node
        FROM __prefixes AS __below LEFT JOIN __prefixes AS __above ON __above.prefix = __below.prefix[:-2]
    ),

    __passed AS MATERIALIZED (SELECT case_id, test, case_id * 2147483648 + test AS pair, degree FROM {{ passed }}),

    __walk AS (
        SELECT case_id, node, degree::DOUBLE AS degree FROM __passed JOIN __edges USING (test) WHERE parent = 0
        UNION ALL
        SELECT __walk.case_id, __edges.node, __walk.degree * __passed.degree
        FROM __walk
        JOIN __edges ON parent = __walk.node
        -- One key from both sides keeps the planner from joining every edge to every case first.
        JOIN __passed ON pair = __walk.case_id * 2147483648 + __edges.test
    )

    SELECT case_id, pattern, degree
    FROM __walk JOIN (SELECT pattern, node FROM {{ patterns }} JOIN __prefixes ON prefix = tests) USING (node)
)
{%- endmacro %}
