{#- Whether a column holds numbers and nothing else, but for repeats of its header. -#}
{% from "fuzzy/numbers_as_text.sql" import written_number %}
SELECT bool_and(regexp_full_match({{ column | identifier }}, {{ written_number | literal }}))
FROM {{ table | identifier }}
WHERE lower(trim({{ column | identifier }}, ' "' || chr(65279))) <> {{ column | lower | literal }}
