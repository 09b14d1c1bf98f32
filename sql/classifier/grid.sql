{#- The fuzzy stage of two_stage.sql, whose CTEs these read. -#}
{% from "core/checks.sql" import refuse %}
{% from "fuzzy/degree.sql" import trapezoid %}
{% from "fuzzy/suggest.sql" import even_steps, terms_on_peaks %}
{% from "fuzzy/trapezoids.sql" import has_finite_edges %}

{% set most_rules = 1000000 %}
{% set remedy = "Name some numeric columns in exclude_cols, give fewer labels, or use method := ''boosted''." %}

{#- Defines __fuzzy_tests: the user's terms, and even ones for the other numeric columns that vary. -#}
{% macro fuzzy_tests(function) -%}
__numbers AS NOT MATERIALIZED (
    FROM (SELECT case_id, generate_subscripts(numbers, 1) AS position, unnest(numbers) AS value FROM __rows)
    WHERE value IS NOT NULL
),

{% set names = "try_cast(labels AS VARCHAR[])" %}
__peaks AS (
    SELECT position AS attribute, {{ even_steps("low", "high", "len(" ~ names ~ ")") }} AS peaks
    FROM (SELECT position, min(value) AS low, max(value) AS high FROM __numbers WHERE isfinite(value) GROUP BY position)
    ANTI JOIN __sqlmine_user_terms USING (position)
    WHERE low < high
),

__fuzzy_tests AS MATERIALIZED (
    SELECT __terms.*, row_number() OVER (ORDER BY position ASC, b ASC NULLS FIRST, c ASC NULLS LAST, label ASC) AS test, dense_rank() OVER (ORDER BY position ASC) AS axis
    FROM (
        SELECT position, label, a, b, c, d FROM __sqlmine_user_terms
        UNION ALL
        SELECT attribute, label, a, b, c, d FROM {{ terms_on_peaks("__peaks", names) }}
    ) AS __terms
    JOIN __sqlmine_features USING (position)
    WHERE {{ has_finite_edges(function) }}
)
{%- endmacro %}

{#- A subquery of `pattern, cell_tests, class_number, tally`, for each entry's cells that hold data. -#}
{% macro grid_tallies(function) -%}
(
    WITH RECURSIVE __axes AS (SELECT coalesce(max(axis), 0) AS axes FROM __fuzzy_tests),

    __degrees AS MATERIALIZED (
        SELECT case_id, axis, test, {{ trapezoid("value", "__term") }} AS degree
        FROM __numbers JOIN __fuzzy_tests AS __term USING (position)
        WHERE degree > 0
    ),

    -- A row with a NULL on some axis is in no cell.
    __reach AS MATERIALIZED (
        SELECT case_id, any_value(entries) * coalesce(product(choices), 1) AS cells
        FROM (SELECT case_id, count(*) AS entries FROM __entries GROUP BY ALL)
        LEFT JOIN (SELECT case_id, axis, count(*) AS choices FROM __degrees GROUP BY ALL) USING (case_id)
        GROUP BY case_id HAVING count(choices) = (FROM __axes)
    ),

    -- A cell is written with a character for each of its tests, since text is quicker to group by than a list.
    __cells AS (
        SELECT case_id, 0::BIGINT AS axis, '' AS cell, 1e0 AS degree FROM __reach
        WHERE (
            SELECT CASE
                {% call refuse(function, "sum(cells) > max_cells::DOUBLE") %}
                    'the grid over ', (FROM __axes), ' numeric columns is too large: the rows fall in ', format('{:.3g}', sum(cells)),
                    ' cells, which is more than max_cells := ', max_cells, '. {{ remedy }}'
                {% endcall %}
                ELSE true
            END FROM __reach
        )
        UNION ALL
        SELECT __cells.case_id, __degrees.axis, cell || chr(test::INTEGER), __cells.degree * __degrees.degree
        FROM __cells JOIN __degrees ON __degrees.case_id = __cells.case_id AND __degrees.axis = __cells.axis + 1
    ),

    -- Whole numbers add up the same in any order.
    __betas AS MATERIALIZED (
        SELECT pattern, cell, class_number, sum((degree * 1e18)::BIGINT) / 1e18 AS beta
        FROM __cells JOIN __entries USING (case_id)
        WHERE axis = (FROM __axes)
        GROUP BY ALL HAVING beta > 0
    )

    SELECT
        pattern,
        list_transform(range(1, length(cell) + 1), lambda __axis: unicode(cell[__axis])::BIGINT) AS cell_tests,
        -max((beta, -class_number))[2] AS class_number,
        list({class_number: class_number, amount: beta}) AS tally
    FROM __betas
    WHERE (
        SELECT CASE
            {% call refuse(function, "count(*) > " ~ most_rules) %}
                'the grid is too large: it gives ', count(*), ' rules, and a model may have {{ most_rules }}. {{ remedy }}'
            {% endcall %}
            ELSE true
        END FROM (SELECT DISTINCT pattern, cell FROM __betas)
    )
    GROUP BY pattern, cell
)
{%- endmacro %}
