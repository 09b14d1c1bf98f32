{#- The method of Huang and Yao (2012): crisp rules from each class's itemsets, then a fuzzy grid for the conflicts.
    A test is a numbered condition, and a tally a list of `class_number, amount`. -#}
{% from "classifier/cells.sql" import class_as_text, number_as_category %}
{% from "classifier/grid.sql" import fuzzy_tests, grid_tallies %}
{% from "classifier/matches.sql" import matches %}
{% from "classifier/training_table.sql" import cell %}
{% from "fuzzy/wide.sql" import cells_as %}

{% macro two_stage_rules(function) -%}
WITH __rows AS MATERIALIZED (
    SELECT
        row_number() OVER () AS case_id, class_number,
        list_transform(numbers, lambda __number, __at: CASE WHEN __sqlmine_columns[__at].is_measure THEN nullif(__number, 'NaN') END) AS numbers,
        list_transform(texts, lambda __text, __at: CASE
            WHEN __text IS NOT NULL THEN __text
            WHEN NOT __sqlmine_columns[__at].is_measure AND __cells.numbers[__at] <> 'NaN'
                THEN {{ number_as_category("__cells.numbers[__at]", "__sqlmine_columns[__at].name IN __sqlmine_floats") }}
        END) AS texts
    FROM (
        SELECT
            {{ class_as_text("__sqlmine_target") }} AS written, __sqlmine_columns, __sqlmine_floats,
            {{ cells_as("DOUBLE", cell, "__sqlmine_as_numbers") }} AS numbers,
            {{ cells_as("VARCHAR", cell, "__sqlmine_as_texts") }} AS texts
        FROM __sqlmine_training AS __table, __sqlmine_readings
    ) AS __cells
    JOIN __sqlmine_classes ON written = {{ class_as_text("class") }}
),

__sizes AS MATERIALIZED (
    -- A quotient rounds to the same double as the decimal that it equals, which a product may not.
    SELECT *, greatest(1, near + (near / total < min_support::DOUBLE)::INTEGER) AS least_count
    FROM (
        SELECT sum(size)::BIGINT AS total, count(*) AS class_count, round(total * min_support::DOUBLE)::BIGINT AS near
        FROM __sqlmine_classes
    )
),

{{ fuzzy_tests(function) }},

__values AS NOT MATERIALIZED (
    FROM (SELECT case_id, class_number, generate_subscripts(texts, 1) AS position, unnest(texts) AS text FROM __rows)
    WHERE text IS NOT NULL
),

__crisp_tests AS MATERIALIZED (
    SELECT *, (SELECT count(*) FROM __fuzzy_tests) + row_number() OVER (ORDER BY position ASC, text ASC) AS test
    FROM (
        SELECT position, text, count(*) AS size, min(class_number) AS first_class, first_class = max(class_number) AS is_pure
        FROM __values GROUP BY position, text
    )
    WHERE size >= (SELECT least_count FROM __sizes)
),

__items AS MATERIALIZED (
    SELECT case_id, class_number, test, is_pure, 1 AS degree FROM __values JOIN __crisp_tests USING (position, text)
),

-- The rows of pure values leave, and the rest are partitioned by class.
__mixed_items AS MATERIALIZED (FROM __items ANTI JOIN (SELECT case_id FROM __items WHERE is_pure) USING (case_id)),

__itemsets AS MATERIALIZED (
    SELECT row_number() OVER (ORDER BY items ASC) AS pattern, items AS tests, list(class_number) AS finders
    FROM maximal_itemsets(
        '__mixed_items', min_count := (SELECT least_count FROM __sizes),
        tid_col := 'case_id', item_col := 'test', degree_col := NULL, group_col := 'class_number'
    )
    GROUP BY items
),

__matched AS MATERIALIZED (
    SELECT case_id, pattern, class_number FROM {{ matches("__itemsets", "__mixed_items") }} JOIN __rows USING (case_id)
),

__crisp_rules AS MATERIALIZED (
    SELECT pattern, tests, finders[1] AS class_number, list({class_number: __counts.class_number, amount: amount}) AS tally
    FROM (SELECT pattern, class_number, count(*) AS amount FROM __matched GROUP BY ALL) AS __counts
    JOIN __itemsets USING (pattern)
    WHERE len(finders) = 1
    GROUP BY pattern, tests, finders
    HAVING sum(amount) FILTER (__counts.class_number = finders[1]) / sum(amount) >= min_confidence::DOUBLE
),

-- The table of conflicts: itemsets that several classes found.
__fprt AS MATERIALIZED (SELECT pattern, tests FROM __itemsets WHERE len(finders) > 1),

-- Entry 0 has the rows that match no other.
__entries AS MATERIALIZED (
    SELECT case_id, class_number, coalesce(pattern, 0) AS pattern
    FROM __rows
    LEFT JOIN (SELECT case_id, pattern FROM __matched SEMI JOIN __fprt USING (pattern)) USING (case_id)
    ANTI JOIN (
        SELECT case_id FROM __items WHERE is_pure
        UNION ALL
        SELECT case_id FROM __matched SEMI JOIN __crisp_rules USING (pattern)
    ) USING (case_id)
),

__tallies AS (
    SELECT 'pure' AS stage, [test] AS tests, first_class AS class_number, [{class_number: first_class, amount: size::DOUBLE}] AS tally
    FROM __crisp_tests WHERE is_pure
    UNION ALL
    SELECT 'crisp', tests, class_number, tally FROM __crisp_rules
    UNION ALL
    SELECT 'fuzzy', coalesce(tests, []) || cell_tests, class_number, tally
    FROM {{ grid_tallies(function) }} LEFT JOIN __fprt USING (pattern)
    WHERE pattern > 0 OR cell_tests <> []
),

__conditions AS (
    SELECT list({attribute: name, label: label, categories: categories, a: a, b: b, c: c, d: d} ORDER BY test ASC) AS by_test
    FROM (FROM __fuzzy_tests UNION ALL BY NAME SELECT test, position, [text] AS categories FROM __crisp_tests)
    JOIN __sqlmine_features USING (position)
),

-- Sorted before it meets __conditions, which a window would copy for every row.
__ranked AS (
    SELECT
        stage,
        class_number,
        amounts[class_number] / total AS support,
        amounts[class_number] / whole AS confidence,
        CASE WHEN stage = 'fuzzy' THEN greatest(0, confidence - (1 - confidence) / (class_count - 1)) ELSE confidence END AS weight,
        tests,
        list_transform(amounts, lambda __amount: __amount / whole) AS shares,
        row_number() OVER (
            ORDER BY stage <> 'pure' ASC, stage ASC, CASE WHEN stage <> 'fuzzy' THEN [confidence, support] END DESC, tests ASC
        ) AS place
    FROM (
        SELECT *, list_sum(amounts) AS whole
        FROM (
            SELECT *, map_from_entries(tally) AS by_class,
                list_transform(range(1, class_count + 1), lambda __class: coalesce(by_class[__class], 0)) AS amounts
            FROM __tallies, __sizes
        )
    )
)

SELECT * EXCLUDE (tests, by_test), list_select(by_test, tests) AS conditions FROM __ranked, __conditions
{%- endmacro %}
