{#- Reads and checks a model, and lays it out for the source's columns. -#}
{% from "classifier/cells.sql" import as_number, conditions_type, is_fraction_type, number_as_category %}
{% from "core/checks.sql" import guard, refuse %}
{% from "core/relations.sql" import named_column, relation, with_absent %}
{% from "fuzzy/wide.sql" import is_number_type %}

{#- Defines __sqlmine_cases, the source; __sqlmine_rules, each with its numbered `tests`; and __sqlmine_layout, one row
    of lists that raises any error. The caller adds its own refusals. -#}
{% macro read_model(function) -%}
{% set version = function.variant.format_version %}
__sqlmine_cases AS NOT MATERIALIZED (FROM {{ relation("src") }}),

-- Columns are found by name and cast gently, so that a table of another format gets as far as the checks.
__sqlmine_model AS MATERIALIZED (
    SELECT
        {% for name, type in [
            ("rule_id", "INTEGER"), ("stage", "VARCHAR"), ("weight", "DOUBLE"), ("format_version", "INTEGER"), ("shares", "DOUBLE[]")
        ] %}
        try_cast({{ named_column(name | literal) }} AS {{ type }}) AS {{ name }},
        {% endfor %}
        {{ named_column("'class'") }} AS class,
        try_cast({{ named_column("'conditions'") }} AS {{ conditions_type }}) AS conditions,
        typeof({{ named_column("'conditions'") }}) LIKE '%]' AS has_types
    FROM {{ with_absent(relation("model")) }}
),

__sqlmine_uses AS MATERIALIZED (
    SELECT rule_id, generate_subscripts(conditions, 1) AS place, unnest(conditions) AS condition
    FROM __sqlmine_model WHERE format_version = {{ version }}
),

__sqlmine_tests AS MATERIALIZED (
    SELECT
        condition,
        condition.categories IS NULL AS is_fuzzy,
        CASE WHEN NOT is_fuzzy THEN 'crisp' WHEN (condition.a IS NULL) <> (condition.d IS NULL) THEN 'ramp' ELSE 'trapezoid' END AS kind,
        row_number() OVER (ORDER BY kind ASC, condition ASC) AS test,
        -- A ramp is 1 at `top` and 0 at `foot`, which for an upright edge is the next number.
        coalesce(condition.b, condition.c) AS top,
        CASE WHEN condition.a IS NULL
            THEN greatest(condition.d, nextafter(condition.c, 'inf'::DOUBLE))
            ELSE least(condition.a, nextafter(condition.b, '-inf'::DOUBLE))
        END AS foot,
        list_position(lower_names, lower(condition.attribute)) AS position,
        names[position] AS name,
        {{ is_number_type("types[position]") }} AS holds_numbers,
        -- A few rows of a CSV may be read as booleans or numbers, where the whole was read as text.
        list_distinct(condition.categories || list_transform(condition.categories, lambda __value: CASE
            WHEN types[position] = 'BOOLEAN' THEN try_cast(__value AS BOOLEAN)::VARCHAR
            WHEN holds_numbers AND abs({{ as_number("__value") }}) < 1e15 THEN {{ number_as_category(as_number("__value")) }}
        END)) AS categories,
        -- A fraction has more than one spelling, so such a column's categories are matched as numbers, in its precision.
        is_fuzzy OR {{ is_fraction_type("types[position]") }} AS reads_number,
        CASE WHEN reads_number THEN list_transform(categories, lambda __value:
            CASE WHEN types[position] = 'FLOAT' THEN {{ as_number("try_cast(__value AS FLOAT)") }} ELSE {{ as_number("__value") }} END
        ) END AS numbers
    FROM (SELECT DISTINCT condition FROM __sqlmine_uses), (
        SELECT list(column_name) AS names, list(lower(column_name)) AS lower_names, list(column_type) AS types FROM (DESCRIBE __sqlmine_cases)
    )
),

__sqlmine_rules AS MATERIALIZED (
    SELECT rule_id, stage, class, weight, shares, tests, has_categories
    FROM __sqlmine_model JOIN (
        SELECT rule_id, list_transform(list_sort(list(place * 2147483648 + test), 'ASC'), lambda __use: __use % 2147483648) AS tests,
            NOT bool_and(is_fuzzy) AS has_categories
        FROM __sqlmine_uses JOIN __sqlmine_tests USING (condition) GROUP BY rule_id
    ) USING (rule_id)
),

__sqlmine_layout AS MATERIALIZED (
    SELECT __by_class.*, __by_test.*
    FROM (
        SELECT
            list(class ORDER BY rule_id ASC) FILTER (stage = 'default') AS __sqlmine_classes,
            list(weight ORDER BY rule_id ASC) FILTER (stage = 'default') AS __sqlmine_priors,
            bool_and(stage IN ('boosted', 'default')) AS __sqlmine_votes,
            CASE
                {% call refuse(function, "max(format_version) > " ~ version) %}
                    'the model has format_version ', max(format_version),
                    ', and this release reads up to {{ version }}. Upgrade sqlmine, or train the model again.'
                {% endcall %}
                {% call refuse(function, "bool_or(format_version = " ~ version ~ " AND NOT has_types)") %}
                    'the model has lost its types, as it does in a CSV. Store a model as a table or as Parquet.'
                {% endcall %}
                {% call refuse(function, "bool_or((format_version = " ~ version ~ " AND stage IN ('boosted', 'pure', 'crisp', 'fuzzy', 'default')
                    AND class IS NOT NULL AND conditions IS NOT NULL AND isfinite(weight)
                    AND (stage IN ('boosted', 'default') OR shares IS NOT NULL)) IS NOT true) OR count(DISTINCT rule_id) < count(*)") %}
                    'the model is not in a form that this release knows. Give one result of train_classifier, with all its columns.'
                {% endcall %}
                {% call refuse(function, "(list_unique(__sqlmine_classes) = len(__sqlmine_classes)
                    AND list_has_all(__sqlmine_classes, list(DISTINCT class))
                    AND coalesce(max(len(shares)) = len(__sqlmine_classes), true)) IS NOT true") %}
                    'the model needs one row of stage ''default'' for each class. Keep those rows, and train on rows that have a target.'
                {% endcall %}
                ELSE true
            END AS __sqlmine_is_model
        FROM __sqlmine_model
    ) AS __by_class, (
        SELECT
            coalesce(list({position: position, categories: categories, numbers: numbers} ORDER BY test ASC) FILTER (NOT is_fuzzy), []) AS __sqlmine_crisp,
            coalesce(list({
                position: position, a: condition.a, b: condition.b, c: condition.c, d: condition.d
            } ORDER BY test ASC) FILTER (kind = 'trapezoid'), []) AS __sqlmine_trapezoids,
            coalesce(list({position: position, foot: foot, run: top - foot} ORDER BY test ASC) FILTER (kind = 'ramp'), []) AS __sqlmine_ramps,
            coalesce(list(DISTINCT {position: position, name: name}) FILTER (is_fuzzy AND NOT holds_numbers), []) AS __sqlmine_doubtful,
            list(DISTINCT name) FILTER (NOT (reads_number AND holds_numbers)) AS __sqlmine_as_texts,
            list(DISTINCT name) FILTER (reads_number) AS __sqlmine_as_numbers,
            min(condition.attribute) FILTER (position IS NULL) AS __sqlmine_lacking
        FROM __sqlmine_tests
    ) AS __by_test
    WHERE CASE
        WHEN NOT (__sqlmine_is_model AND {{ guard(function, "__sqlmine_cases", caller=caller) }}) THEN false
        {% call refuse(function, "__sqlmine_lacking IS NOT NULL") %}
            'the model tests the column ''', __sqlmine_lacking, ''', which the source lacks. Add it, as NULL if it is not known.'
        {% endcall %}
        ELSE true
    END
)
{%- endmacro %}
