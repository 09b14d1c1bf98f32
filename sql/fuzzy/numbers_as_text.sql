{#- A text column that holds mostly numbers was misread, and would make a category of each value. -#}
{% from "core/checks.sql" import refuse %}

{#- As people write numbers: 1,5 and 1 200.50, 12% and $3, but not 1.2.2024. -#}
{% set written_number = "\\s*[-+]?[$€£]?([0-9]+([., ][0-9]{3})*([.,][0-9]*)?|[.,][0-9]+)([eE][-+]?[0-9]+)? ?[%€]?\\s*" %}

{#- One WHEN of a guard. `name` is that of such a column, or NULL. -#}
{% macro refuse_numbers_as_text(function, name, example) -%}
{% call refuse(function, name ~ " IS NOT NULL") %}
    'the column ''', {{ name }}, ''' is text, but holds mostly numbers; one value is ''', {{ example }},
    '''. If they are codes, name it in category_cols. Otherwise read it as numbers, ', CASE
        WHEN regexp_full_match({{ example }}, '-?[0-9]*,[0-9]+') THEN 'giving a CSV''s decimal mark (--decimal , on the command line).'
        ELSE 'as in SELECT * REPLACE (try_cast("' || {{ name }} || '" AS DOUBLE) AS "' || {{ name }} || '"), which makes the rest NULL.'
    END
{% endcall %}
{%- endmacro %}
