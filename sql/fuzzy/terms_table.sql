{#- Reads and checks the terms table that a user gives. -#}
{% from "core/amounts.sql" import as_double %}
{% from "core/checks.sql" import fail, refuse %}
{% from "core/relations.sql" import named_column, relation, with_absent %}

{% set corners = ["a", "b", "c", "d"] %}

{% macro refuse_term(function, condition) -%}
{% set problem = caller() %}
{% call refuse(function, condition) %}
    'the term ''', label, ''' of ''', attribute, ''' ', {{ problem }}
{% endcall %}
{%- endmacro %}

{#- Defines __sqlmine_given_terms: `attribute, label, a, b, c, d, weight, has_corners` from the relation that the
    parameter `terms` names, and no rows if that is NULL. Reading it raises an error if a row is not valid. -#}
{% macro given_terms(function) -%}
__sqlmine_no_terms AS (SELECT NULL AS attribute, NULL AS label, NULL AS a, NULL AS b, NULL AS c, NULL AS d LIMIT 0),

__sqlmine_terms_source AS NOT MATERIALIZED (FROM {{ relation("coalesce(terms, '__sqlmine_no_terms')") }}),

__sqlmine_written_terms AS MATERIALIZED (
    SELECT
        attribute::VARCHAR AS attribute, label::VARCHAR AS label,
        {{ as_double("COLUMNS('^([a-d]|weight)$')") }},
        [a::VARCHAR, b::VARCHAR, c::VARCHAR, d::VARCHAR, weight::VARCHAR] AS written
    FROM (
        SELECT
        {% for name in ["attribute", "label", "weight"] + corners %}
            {{ named_column(name | literal) }} AS {{ name }},
        {% endfor %}
        FROM {{ with_absent("__sqlmine_terms_source") }}
    )
),

__sqlmine_given_terms AS MATERIALIZED (
    SELECT attribute, label, a, b, c, d, coalesce(weight, 1) AS weight, coalesce(a, b, c, d) IS NOT NULL AS has_corners
    FROM __sqlmine_written_terms
    WHERE (
        SELECT CASE WHEN list_has_all(list(lower(column_name)), ['attribute', 'label', 'a', 'b', 'c', 'd']) THEN true
            ELSE {% call fail(function) %}
                'the terms table has the columns ', string_agg(column_name, ', '),
                '. It needs attribute, label, a, b, c, d, and may have weight.'
            {% endcall %} END
        FROM (DESCRIBE __sqlmine_terms_source)
    )
    QUALIFY CASE
        {% call refuse_term(function, "attribute IS NULL OR label IS NULL") %}
            'lacks its attribute or its label. Give every term both.'
        {% endcall %}
        {% call refuse_term(function, "list_count(written) > len(list_filter([a, b, c, d, weight], lambda __x: isfinite(__x)))") %}
            'has the corners and weight ', written::VARCHAR, '. Give finite numbers, and NULL for an open end.'
        {% endcall %}
        {% call refuse_term(function, "(a IS NULL) <> (b IS NULL) OR (c IS NULL) <> (d IS NULL)") %}
            'has the corners ', written[:4]::VARCHAR, '. For an open end, make both a and b NULL, or both c and d.'
        {% endcall %}
        {% call refuse_term(function, "a > b OR b > c OR c > d") %}
            'has its corners out of order: ', written[:4]::VARCHAR, '. Give a <= b <= c <= d.'
        {% endcall %}
        {% call refuse_term(function, "count(*) OVER (PARTITION BY lower(attribute), label) > 1") %}
            'is repeated. Give each label of an attribute once.'
        {% endcall %}
        ELSE true
    END
)
{%- endmacro %}
