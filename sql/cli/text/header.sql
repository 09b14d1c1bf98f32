{% from "cli/text/cells.sql" import line %}
SELECT
{% if form == "json" %}
    '['
{% elif form == "jsonl" %}
    ''
{% else %}
    {% call(name) line(form, columns, escapes, is_header=true) %}{{ name | literal }}{% endcall %}
    {% if form == "markdown" %}
    || '|' || repeat(' --- |', {{ columns | length }}) || chr(10)
    {% endif %}
{% endif %}
