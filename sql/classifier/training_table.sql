{#- Reads and checks the training rows, for both methods. -#}
{% from "classifier/cells.sql" import class_as_text, is_fraction_type, is_known %}
{% from "core/checks.sql" import guard, refuse %}
{% from "core/relations.sql" import named_column, relation, with_absent %}
{% from "fuzzy/numbers_as_text.sql" import refuse_numbers_as_text, written_number %}
{% from "fuzzy/suggest.sql" import refuse_bad_labels %}
{% from "fuzzy/terms_table.sql" import given_terms %}
{% from "fuzzy/trapezoids.sql" import refuse_misplaced_terms %}
{% from "fuzzy/wide.sql" import cells_as, is_number_type, listed, refuse_unknown_columns %}

{% set cell = "COLUMNS(__table.* EXCLUDE (__sqlmine_target))" %}

{#- Defines __sqlmine_training, the target and the features; __sqlmine_features, their `position, name, is_measure`;
    __sqlmine_readings, which of them are read as numbers and which as text; __sqlmine_user_terms;
    __sqlmine_trained, the UDF's answer; and __sqlmine_classes, which raises any error. -#}
{% macro training_table(function) -%}
__sqlmine_cases AS NOT MATERIALIZED (FROM {{ relation("src") }}),

__sqlmine_training AS NOT MATERIALIZED (
    FROM (
        SELECT
            {{ named_column("target") }} AS __sqlmine_target,
            COLUMNS(lambda __name: NOT list_contains({{ listed("exclude_cols") }} || [lower(target::VARCHAR)], lower(__name)))
        FROM {{ with_absent("__sqlmine_cases") }}
    )
    WHERE {{ is_known("__sqlmine_target") }}
),

__sqlmine_features AS MATERIALIZED (
    SELECT *, {{ is_number_type("type") }} AS is_number, list_contains({{ listed("category_cols") }}, lower(name)) AS is_listed,
        is_number AND NOT is_listed AS is_measure
    FROM (
        SELECT generate_subscripts(names, 1) AS position, unnest(names) AS name, unnest(types) AS type
        FROM (SELECT list(column_name)[2:] AS names, list(column_type)[2:] AS types FROM (DESCRIBE __sqlmine_training))
    )
),

{{ given_terms(function) }},

__sqlmine_placed_terms AS (
    SELECT position, name AS attribute, label, a, b, c, d
    FROM __sqlmine_given_terms LEFT JOIN __sqlmine_features ON lower(name) = lower(attribute),
        (SELECT list(lower(column_name)) AS known, string_agg(column_name, ', ') AS shown FROM (DESCRIBE __sqlmine_cases))
    WHERE CASE
        {{ refuse_misplaced_terms(function) }}
        ELSE is_measure AND has_corners
    END
),

__sqlmine_unplaced_terms AS (
    SELECT 0 AS position, '' AS attribute, '' AS label, 0e0 AS a, 0e0 AS b, 0e0 AS c, 0e0 AS d LIMIT 0
),

__sqlmine_user_terms AS MATERIALIZED (
    FROM query_table(CASE WHEN terms IS NULL THEN '__sqlmine_unplaced_terms' ELSE '__sqlmine_placed_terms' END)
),

-- Fractions are read as numbers even if they are categories.
__sqlmine_readings AS (
    SELECT
        coalesce(list(name) FILTER (is_measure OR {{ is_fraction_type("type") }}), []) AS __sqlmine_as_numbers,
        coalesce(list(name) FILTER (NOT (is_measure OR {{ is_fraction_type("type") }} OR name = '__sqlmine_absent')), []) AS __sqlmine_as_texts,
        list(name) FILTER (type = 'FLOAT') AS __sqlmine_floats,
        list({name: name, is_measure: is_measure, may_be_numbers: type = 'VARCHAR' AND NOT is_listed} ORDER BY position ASC) AS __sqlmine_columns
    FROM __sqlmine_features
),

-- A list for each column, since that is how the search reads them.
__sqlmine_lists AS (
    SELECT
        __sqlmine_target AS targets,
        __sqlmine_columns,
        {{ cells_as("DOUBLE[]", cell, "__sqlmine_as_numbers") }} AS numbers,
        {{ cells_as("VARCHAR[]", cell, "__sqlmine_as_texts") }} AS texts
    FROM (SELECT list(COLUMNS(*)) FROM __sqlmine_training) AS __table, __sqlmine_readings
),

__sqlmine_trained AS MATERIALIZED (
    SELECT answer, list_select(targets, coalesce((answer ->> '$.classes[*].row')::BIGINT[], [])) AS classes
    FROM (
        SELECT targets, __sqlmine_train(
            json_object(
                'function', '{{ function.name }}',
                'connection', current_connection_id(),
                'threads', current_setting('threads'),
                'memory_limit', try(parse_formatted_bytes(current_setting('memory_limit'))),
                {% for name in ["target", "method", "max_rules", "max_length", "sample_rows"] %}
                '{{ name }}', {{ name }}::VARCHAR,
                {% endfor %}
                'written_number', {{ written_number | literal }},
                'terms', (SELECT list(__term ORDER BY position ASC, b ASC NULLS FIRST, c ASC NULLS LAST, label ASC) FROM __sqlmine_user_terms AS __term),
                'columns', __sqlmine_columns
            ),
            list_transform(targets, lambda __class: {{ class_as_text("__class") }}),
            numbers,
            texts
        ) AS answer
        FROM __sqlmine_lists
        WHERE {% call guard(function, "__sqlmine_cases") %}
            {{ refuse_unknown_columns(function) }}
            {{ refuse_bad_labels(function) }}
            {% for name in ["max_rules", "min_support", "min_confidence"] %}
            {% call refuse(function, name ~ " IS NULL") %}'{{ name }} := NULL is not valid. Give a number, or leave it out.'{% endcall %}
            {% endfor %}
        {% endcall %}
    )
    WHERE CASE
        {% call refuse(function, "(answer ->> 'error') IS NOT NULL") %}answer ->> 'error'{% endcall %}
        {{ refuse_numbers_as_text(function, "(answer ->> 'misread')", "(answer ->> 'example')") }}
        ELSE true
    END
),

__sqlmine_classes AS MATERIALIZED (
    SELECT *, row_number() OVER (ORDER BY class ASC) AS class_number, size / sum(size) OVER () AS prior
    FROM (
        SELECT
            unnest(classes) AS class,
            generate_subscripts(classes, 1) AS key,
            unnest((answer ->> '$.classes[*].count')::BIGINT[]) AS size
        FROM __sqlmine_trained
    )
)
{%- endmacro %}
