{#- Whether the detected type changed a column's values: it rounded long integers, took codes for dates, or respelled names. -#}
{% from "cli/json/as_text.sql" import as_text %}
{% set value = "unnest(" ~ (column | identifier) ~ ")" if type.endswith("[]") else column | identifier %}
WITH written AS (
    FROM (SELECT {{ value }} AS text FROM {{ as_text(path, form, {column: type}) }}) WHERE text IS NOT NULL
)

{% if type.startswith("DOUBLE") %}
SELECT {{ "bool_or" if holds_names else "bool_and" }}(regexp_full_match(text, '-?\d+')) FROM written
{% elif holds_names %}
SELECT
    count(DISTINCT text) > count(DISTINCT detected)
    OR bool_or(detected::VARCHAR IS DISTINCT FROM text AND NOT regexp_matches(text, '^\d{4}-\d\d-\d\d[T ]\d'))
FROM (SELECT text, try_cast(text AS {{ type.removesuffix("[]") }}) AS detected FROM (SELECT DISTINCT text FROM written))
{% else %}
{# A column has one date format, so its first value tells whether the year is written in full. #}
SELECT NOT regexp_matches(text, '\d{4}') FROM written LIMIT 1
{% endif %}
