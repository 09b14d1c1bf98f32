{#- Reads a table of rules, whatever made it. -#}
{% from "core/checks.sql" import refuse %}
{% from "core/relations.sql" import named_column, with_absent %}
{% from "fuzzy/wide.sql" import is_number_type %}

{#- A NULL list of the source's items. -#}
{% set ITEM_TYPE = "(SELECT [item] FROM __sqlmine_lines LIMIT 0)" %}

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

{#- A side as text, with numbers as the source writes them, since a data frame turns 7 into 7.0 when it meets a NULL. -#}
{% macro respelled(side) -%}
{% set names = side ~ "::VARCHAR[]" %}
{% set typed = "try(cast_to_type(" ~ names ~ ", item_type))" %}
CASE
    WHEN typeof({{ side }}) = typeof(item_type) OR NOT {{ is_number_type("typeof(item_type[1])") }} THEN {{ names }}
    WHEN try_cast({{ names }} AS DOUBLE[]) = try_cast({{ typed }} AS DOUBLE[]) THEN {{ typed }}::VARCHAR[]
    ELSE {{ names }}
END
{%- endmacro %}

{#- The rules' sides as sorted lists of text, which also reads the `[tea, jam]` of a CSV file, and these numbers. -#}
{% macro sides(function, numbers=()) -%}
SELECT
    {% for side in ("antecedent", "consequent") %}
    CASE WHEN len({{ side }}) = 1 AND {{ side }}[1] IS NOT NULL THEN {{ side }} ELSE list_sort(list_distinct({{ side }}), 'ASC') END AS {{ side }},
    {% endfor %}
    {% for number in numbers %}
    {{ number }}::DOUBLE AS {{ number }},
    {% endfor %}
    (sign::VARCHAR = 'negative') IS true AS is_negative,
    named_sign
FROM (
    SELECT * REPLACE (
        {% for side in ("antecedent", "consequent") %}
        CASE
            {% call refuse(function, "try_cast(" ~ side ~ " AS VARCHAR[]) IS NULL") %}
                'rules := ''', rules, ''' has the {{ side }} ', coalesce({{ side }}::VARCHAR, 'NULL'), '. Give a list of items, such as [tea, jam].'
            {% endcall %}
            ELSE {{ respelled(side) }}
        END AS {{ side }}{{ "," if loop.first }}
        {% endfor %}
    )
    FROM (
        SELECT
            {% for name in ("antecedent", "consequent", "sign") + numbers %}
            {{ rule_column(name) }} AS {{ name }},
            {% endfor %}
            struct_pack(*COLUMNS(lambda __name: lower(__name) IN ('sign', '__sqlmine_absent'))) AS named_sign,
            {{ ITEM_TYPE }} AS item_type
        FROM {{ with_absent("__sqlmine_given_rules") }}
        WHERE {{ has_columns(function, ("antecedent", "consequent") + numbers) }}
    )
)
{%- endmacro %}
