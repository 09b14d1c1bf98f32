{#- Reads a table of rules, whatever made it. -#}
{% from "core/checks.sql" import refuse %}
{% from "core/relations.sql" import named_column, with_absent %}

{#- A column of __sqlmine_given_rules, in any letter case, or NULL. -#}
{% macro rule_column(name) -%}
{{ named_column(name | literal) }}
{%- endmacro %}

{#- True, or an error that lists which of these columns the rules lack. -#}
{% macro has_columns(function, needed) -%}
(
    SELECT CASE
        {% call refuse(function, "len(__lacking) > 0") %}
            'rules := ''', rules, ''' has no column ', array_to_string(__lacking, ', '),
            '. Give the result of a function that finds rules, with its columns.'
        {% endcall %}
        ELSE true
    END
    FROM (
        SELECT list_filter({{ needed | literal }}, lambda __name: __name NOT IN __names) AS __lacking
        FROM (SELECT list(lower(column_name)) AS __names FROM (DESCRIBE __sqlmine_given_rules))
    )
)
{%- endmacro %}

{#- The rules' sides as sorted lists of text, which also reads the `[tea, jam]` of a CSV file, and these numbers. -#}
{% macro sides(function, numbers=()) -%}
SELECT
    {% for side in ("antecedent", "consequent") %}
    CASE
        {% call refuse(function, "try_cast(" ~ side ~ " AS VARCHAR[]) IS NULL") %}
            'rules := ''', rules, ''' has the {{ side }} ', coalesce({{ side }}::VARCHAR, 'NULL'), '. Give a list of items, such as [tea, jam].'
        {% endcall %}
        WHEN len({{ side }}::VARCHAR[]) = 1 AND ({{ side }}::VARCHAR[])[1] IS NOT NULL THEN {{ side }}::VARCHAR[]
        ELSE list_sort(list_distinct({{ side }}::VARCHAR[]), 'ASC')
    END AS {{ side }},
    {% endfor %}
    {% for number in numbers %}
    {{ number }}::DOUBLE AS {{ number }},
    {% endfor %}
    (sign::VARCHAR = 'negative') IS true AS is_negative,
    named_sign
FROM (
    SELECT
        {% for name in ("antecedent", "consequent", "sign") + numbers %}
        {{ rule_column(name) }} AS {{ name }},
        {% endfor %}
        struct_pack(*COLUMNS(lambda __name: lower(__name) IN ('sign', '__sqlmine_absent'))) AS named_sign
    FROM {{ with_absent("__sqlmine_given_rules") }}
    WHERE {{ has_columns(function, ("antecedent", "consequent") + numbers) }}
)
{%- endmacro %}
