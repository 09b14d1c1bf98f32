{#- A rule in words, from its `stage`, `conditions` and `class`. -#}

{% macro corner(name) -%}
regexp_replace(__test.{{ name }}::VARCHAR, '\.0$', '')
{%- endmacro %}

{#- Where the degree is 1, and where it has faded to 0. -#}
{% macro cut_points() -%}
CASE
    WHEN __test.b IS NULL THEN '<= ' || {{ corner("c") }}
    WHEN __test.c IS NULL THEN '>= ' || {{ corner("b") }}
    ELSE {{ corner("b") }} || CASE WHEN __test.b < __test.c THEN ' to ' || {{ corner("c") }} ELSE '' END
END || coalesce(', fading to ' || nullif(concat_ws(' and ',
    CASE WHEN __test.a < __test.b THEN {{ corner("a") }} END, CASE WHEN __test.c < __test.d THEN {{ corner("d") }} END
), ''), '')
{%- endmacro %}

{% macro description() -%}
CASE WHEN stage = 'default' THEN 'prior of ' ELSE 'if ' || array_to_string(list_transform(conditions, lambda __test:
    __test.attribute || CASE
        WHEN __test.categories IS NULL AND stage = 'boosted' THEN ' is ' || __test.label || ' (' || {{ cut_points() }} || ')'
        WHEN __test.label IS NOT NULL THEN ' is ' || __test.label
        WHEN len(__test.categories) = 1 THEN ' = ' || __test.categories[1]
        ELSE ' in (' || array_to_string(__test.categories, ', ') || ')'
    END
), ' and ') || ' then ' END || class::VARCHAR
{%- endmacro %}
