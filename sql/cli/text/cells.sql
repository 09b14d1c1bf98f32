{#- One line of a table. The caller gives a column's text from its name. Numbers need no escaping. -#}
{% macro line(form, columns, escapes, is_header=false) -%}
concat(
{% for name, type in columns.items() %}
    {% set text = caller(name) %}
    {% set is_plain = not is_header and type.endswith(("INT", "INTEGER", "FLOAT", "DOUBLE")) %}
    {% if form == "markdown" %}
    {{ "'| '" if loop.first else "' | '" }}, {{ text if is_plain else markdown_cell(text) }},
    {% else %}
    {% set delimiter = "\t" if form == "tsv" else "," %}
    {{ ("" if loop.first else delimiter) | literal }}, {{ text if is_plain else csv_cell(as_no_formula(text) if escapes else text, delimiter) }},
    {% endif %}
{% endfor %}
    {{ "' |', " if form == "markdown" }}chr(10)
)
{%- endmacro %}

{#- NULL is nothing, and so the empty string is quoted. -#}
{% macro csv_cell(text, delimiter) -%}
CASE
    WHEN regexp_matches({{ text }}, {{ ('["\\r\\n' ~ delimiter ~ ']|^$') | literal }}) THEN '"' || replace({{ text }}, '"', '""') || '"'
    ELSE {{ text }}
END
{%- endmacro %}

{#- A sign alone starts many harmless values, such as -5, -ve and @home, so it counts only before an operator or a call. -#}
{% macro is_formula(text) -%}
(regexp_matches({{ text }}, '(?s)^\s*(=.|[-+@].*[-+*/^&=(|!])') AND try_cast({{ text }} AS DOUBLE) IS NULL)
{%- endmacro %}

{% macro as_no_formula(text) -%}
(CASE WHEN {{ is_formula(text) }} THEN '''' || {{ text }} ELSE {{ text }} END)
{%- endmacro %}

{#- Underscores inside a word are not markup, so column names stay as they are. -#}
{% macro markdown_cell(text) -%}
regexp_replace(regexp_replace({{ text }}, '[\\`*|<>\[\]&~$]|\b_|_\b', '\\\0', 'g'), '[[:cntrl:]]+', ' ', 'g')
{%- endmacro %}
