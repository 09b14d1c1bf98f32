{#- The one way to raise an error, and the argument checks that follow from a declaration. -#}

{#- Raises "<function>: <message>". The message is a comma-separated list of SQL expressions. -#}
{% macro fail(function) -%}
error(concat('{{ function.name }}: ', {{ caller() | trim }}))
{%- endmacro %}

{#- One WHEN of a guard: raises the caller's message where the condition holds. -#}
{% macro refuse(function, condition) -%}
{% set message = caller() %}
WHEN {{ condition }} THEN {% call fail(function) %}{{ message }}{% endcall %}

{% endmacro %}

{#- True, or an error. The caller adds its own refusals. `checked_elsewhere` lists the kinds of parameter to leave out. -#}
{% macro checks(function, checked_elsewhere) -%}
CASE
    {% for parameter in function.parameters if parameter.kind.check and parameter.kind.check not in checked_elsewhere %}
    {{ {"number": number, "choice": choice, "flag": flag, "list": list, "column": column}[parameter.kind.check](function, parameter) }}
    {% endfor %}
    {{ caller() }}
    ELSE true
END
{%- endmacro %}

{#- The checks as a WHERE clause: an error() anywhere else can be optimised away.
    Where there is a source, the caller's refusals can read `__columns`, its column names. -#}
{% macro guard(function, source=none, checked_elsewhere=()) -%}
{% set refusals = caller() %}
(
    SELECT {% call checks(function, checked_elsewhere) %}{{ refusals }}{% endcall %}

    {% if source %}
    FROM (
        SELECT string_agg(column_name, ', ') AS __columns, list(column_type) AS __types, list(lower(column_name)) AS __names
        FROM (DESCRIBE {{ source }})
    )
    {% endif %}
)
{%- endmacro %}

{#- The type of the source's column of this name, or NULL. For use inside a guard. -#}
{% macro type_of(name) -%}
__types[list_position(__names, lower({{ name }}::VARCHAR))]
{%- endmacro %}

{% macro refuse_value(function, parameter, condition) -%}
{% call refuse(function, condition) %}
    '{{ parameter.name }} := ', coalesce({{ parameter.name }}::VARCHAR, 'NULL'),
    {{ (" is not valid. Give " ~ parameter.kind.expects ~ ".") | literal }}
{% endcall %}
{%- endmacro %}

{% macro number(function, parameter) -%}
{% set kind, value = parameter.kind, "try_cast(" ~ parameter.name ~ " AS DOUBLE)" %}
{% set condition -%}
    {{ parameter.name }} IS NOT NULL AND (
        {{ value }} BETWEEN {{ kind.low }} AND {{ 1e18 if kind.high is none else kind.high }}
        {%- if kind.whole %} AND {{ value }} % 1 = 0{% endif %}
        {%- if kind.above_low %} AND {{ value }} > {{ kind.low }}{% endif %}
    ) IS NOT true
{%- endset %}
{{ refuse_value(function, parameter, condition) }}
{%- endmacro %}

{% macro choice(function, parameter) -%}
{{ refuse_value(function, parameter, "(" ~ parameter.name ~ "::VARCHAR IN " ~ (parameter.kind.values | literal) ~ ") IS NOT true") }}
{%- endmacro %}

{% macro flag(function, parameter) -%}
{{ refuse_value(function, parameter, "(" ~ parameter.name ~ "::VARCHAR IN ('true', 'false')) IS NOT true") }}
{%- endmacro %}

{% macro list(function, parameter) -%}
{{ refuse_value(function, parameter, parameter.name ~ " IS NOT NULL AND typeof(" ~ parameter.name ~ ") NOT LIKE '%]'") }}
{%- endmacro %}

{% macro column(function, parameter) -%}
{% set name = parameter.name %}
{% set condition -%}
    {% set is_there = "list_contains(__names, lower(" ~ name ~ "::VARCHAR))" %}
    {% if parameter.kind.optional %}
    lower({{ name }}::VARCHAR) <> {{ (parameter.default or "") | literal }} AND NOT {{ is_there }}
    {%- else %}
    {{ is_there }} IS NOT true
    {%- endif %}
{%- endset %}
{% call refuse(function, condition) %}
    '{{ name }} := ', coalesce('''' || {{ name }} || '''', 'NULL'), ' is not a column of the source. Set {{ name }} to one of: ',
    __columns, '.'
{% endcall %}
{%- endmacro %}

{#- For a guard: lengths that leave room for nothing. -#}
{% macro refuse_lengths(function) -%}
{% if function.takes("min_length") %}
{% call refuse(function, "try_cast(min_length AS DOUBLE) > try_cast(max_length AS DOUBLE)") %}
    'min_length := ', min_length, ' is above max_length := ', max_length, '. Lower the one or raise the other.'
{% endcall %}
{% endif %}
{% if function.takes("max_length") and "antecedent" in function.columns %}
{% call refuse(function, "try_cast(max_length AS DOUBLE) < 2") %}
    'max_length := ', max_length, ' leaves no room for a rule, since it counts both sides. Give 2 or more.'
{% endcall %}
{% endif %}
{%- endmacro %}
