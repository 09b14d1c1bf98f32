{#- Applies a model. Which method made it is known only once it is read, so one of two branches gets no rows. -#}
{% from "classifier/matches.sql" import matches %}
{% from "core/checks.sql" import fail %}
{% from "core/relations.sql" import with_absent %}
{% from "fuzzy/degree.sql" import trapezoid %}
{% from "fuzzy/wide.sql" import cells_as %}

{% set cell = "COLUMNS(__sqlmine_cases.*)" %}

{#- Defines __sqlmine_tested. For each of the source's rows: the layout, __sqlmine_kept, and __sqlmine_passes, the row's degree in each test.
    It is bound once, and the planner gives each branch a copy. -#}
{% macro tested_cases(function, kept) -%}
{% set text, number = "__sqlmine_texts[__test.position]", "__sqlmine_numbers[__test.position]" %}
__sqlmine_tested AS NOT MATERIALIZED (
    SELECT * EXCLUDE (__sqlmine_texts, __sqlmine_numbers),
        list_concat(
            list_transform(__sqlmine_crisp, lambda __test:
                coalesce(list_contains(__test.categories, {{ text }}), list_contains(__test.numbers, {{ number }}), false)::DOUBLE),
            -- Three times as fast as a trapezoid. least passes over a NULL, and over NaN.
            list_transform(__sqlmine_ramps, lambda __test: -greatest(least((__test.foot - {{ number }}) / __test.run, 0), -1)),
            list_transform(__sqlmine_trapezoids, lambda __test:
                CASE WHEN {{ number }} <> 'NaN' THEN {{ trapezoid(number, "__test") }} ELSE 0 END),
            -- This adds nothing, or fails.
            list_transform(list_filter(__sqlmine_doubtful, lambda __test: {{ number }} IS NULL AND {{ text }} IS NOT NULL), lambda __test:
                {% call fail(function) %}
                    'the model needs numbers in the column ''', __test.name, ''', which holds ''', {{ text }},
                    '''. Cast it to a number, with NULL for what is not known.'
                {% endcall %}::DOUBLE)
        ) AS __sqlmine_passes
    FROM (
        SELECT
            __layout.*,
            {{ kept }} AS __sqlmine_kept,
            {{ cells_as("VARCHAR", cell, "__sqlmine_as_texts") }} AS __sqlmine_texts,
            {{ cells_as("DOUBLE", cell, "__sqlmine_as_numbers") }} AS __sqlmine_numbers
        FROM __sqlmine_cases, {{ with_absent("__sqlmine_layout") }} AS __layout
    )
)
{%- endmacro %}

{#- Defines __sqlmine_predictions: __sqlmine_kept, _predicted, _probability, _probabilities and _rule_ids.
    `kept` is one expression over the source's columns, since each step is planned for every column that passes through. -#}
{% macro predictions(function, kept) -%}
{{ tested_cases(function, kept) }},

__sqlmine_ballot AS (
    SELECT
        -- Multiplying three tests by name is far faster than list_product.
        coalesce(list({first: tests[1], second: tests[2], third: tests[3], rest: nullif(tests[4:], [])} ORDER BY rule_id ASC), []) AS __sqlmine_rule_tests,
        coalesce(list(rule_id ORDER BY rule_id ASC), []) AS __sqlmine_ids,
        coalesce(list(weight ORDER BY rule_id ASC), []) AS __sqlmine_rule_weights,
        coalesce(list(class ORDER BY rule_id ASC), []) AS __sqlmine_voted
    FROM __sqlmine_rules WHERE stage = 'boosted'
),

-- For each class, every rule's weight if the rule is for it, else 0.
__sqlmine_weights AS (
    SELECT * EXCLUDE (__sqlmine_voted, __sqlmine_classes), list_transform(__sqlmine_classes, lambda __class:
        list_transform(__sqlmine_rule_weights, lambda __weight, __at: CASE WHEN __sqlmine_voted[__at] = __class THEN __weight ELSE 0 END)
    ) AS __sqlmine_weights
    FROM __sqlmine_ballot, (SELECT __sqlmine_classes FROM __sqlmine_layout)
),

__sqlmine_by_votes AS (
    SELECT *,
        list_position(__sqlmine_scores, __sqlmine_best) AS __sqlmine_winner,
        list_transform(__sqlmine_scores, lambda __score: exp(__score - __sqlmine_best)) AS __sqlmine_odds,
        list_filter(range(1, len(__sqlmine_degrees) + 1), lambda __at: __sqlmine_degrees[__at] > 0)
            .list_transform(lambda __at: {weakness: -__sqlmine_degrees[__at] * __sqlmine_rule_weights[__at], id: __sqlmine_ids[__at]})
            .list_sort('ASC').list_transform(lambda __rule: __rule.id) AS __sqlmine_rule_ids
    FROM (
        SELECT *, list_max(__sqlmine_scores) AS __sqlmine_best
        FROM (
            SELECT *, list_transform(__sqlmine_weights, lambda __weights, __at:
                __sqlmine_priors[__at] + list_dot_product(__weights, __sqlmine_degrees)
            ) AS __sqlmine_scores
            FROM (
                SELECT *, list_transform(__sqlmine_rule_tests, lambda __tests:
                    __sqlmine_passes[__tests.first] * coalesce(__sqlmine_passes[__tests.second], 1) * coalesce(__sqlmine_passes[__tests.third], 1)
                        * CASE WHEN __tests.rest IS NULL THEN 1 ELSE list_product(list_select(__sqlmine_passes, __tests.rest)) END
                ) AS __sqlmine_degrees
                FROM (FROM __sqlmine_tested WHERE __sqlmine_votes), __sqlmine_weights
            )
        )
    )
),

__sqlmine_numbered AS MATERIALIZED (
    SELECT row_number() OVER () AS __sqlmine_case, __sqlmine_kept, __sqlmine_passes AS __sqlmine_degrees
    FROM __sqlmine_tested
    WHERE NOT __sqlmine_votes
),

__sqlmine_passed AS (
    FROM (
        SELECT __sqlmine_case AS case_id, generate_subscripts(__sqlmine_degrees, 1) AS test, unnest(__sqlmine_degrees) AS degree
        FROM __sqlmine_numbered
    )
    WHERE degree > 0
),

__sqlmine_patterns AS (SELECT rule_id AS pattern, tests FROM __sqlmine_rules WHERE stage <> 'boosted'),

__sqlmine_fired AS (
    SELECT case_id AS __sqlmine_case, list_transform(list_sort(list({
        stage: CASE WHEN stage = 'pure' THEN 1 WHEN stage = 'crisp' THEN 2 WHEN has_categories THEN 3 ELSE 4 END,
        weakness: -degree * weight,
        id: rule_id
    }), 'ASC'), lambda __rule: __rule.id) AS __sqlmine_fired
    FROM {{ matches("__sqlmine_patterns", "__sqlmine_passed") }} JOIN __sqlmine_rules ON rule_id = pattern
    GROUP BY case_id
),

__sqlmine_by_stages AS (
    SELECT *,
        coalesce(list_position(__sqlmine_classes, __sqlmine_class), list_position(__sqlmine_priors, list_max(__sqlmine_priors))) AS __sqlmine_winner,
        coalesce(__sqlmine_shares, list_transform(__sqlmine_priors, lambda __prior: exp(__prior))) AS __sqlmine_odds,
        coalesce(__sqlmine_fired, []) AS __sqlmine_rule_ids
    FROM __sqlmine_numbered
    LEFT JOIN __sqlmine_fired USING (__sqlmine_case)
    LEFT JOIN (SELECT rule_id AS __sqlmine_id, class AS __sqlmine_class, shares AS __sqlmine_shares FROM __sqlmine_rules)
        ON __sqlmine_id = __sqlmine_fired[1]
    CROSS JOIN (SELECT __sqlmine_classes, __sqlmine_priors FROM __sqlmine_layout)
    ORDER BY __sqlmine_case ASC
),

__sqlmine_predictions AS (
    {% for branch in ["__sqlmine_by_votes", "__sqlmine_by_stages"] %}
    {{ "UNION ALL" if not loop.first }}
    SELECT
        __sqlmine_kept,
        __sqlmine_classes[__sqlmine_winner] AS __sqlmine_predicted,
        __sqlmine_odds[__sqlmine_winner] / __sqlmine_sum AS __sqlmine_probability,
        map(__sqlmine_classes, list_transform(__sqlmine_odds, lambda __odds: __odds / __sqlmine_sum)) AS __sqlmine_probabilities,
        __sqlmine_rule_ids
    FROM (SELECT *, list_sum(__sqlmine_odds) AS __sqlmine_sum FROM {{ branch }})
    {% endfor %}
)
{%- endmacro %}
