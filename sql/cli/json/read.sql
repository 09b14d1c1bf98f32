{#- Types come from the whole file. Text loses the spaces around it, and a key that holds both numbers and text becomes text, without JSON's quotes.
    DuckDB takes the types of all keys or of none, so those that it misreads are read a second time. -#}
{% from "cli/json/as_text.sql" import as_text, detected %}
{% if texts or misread %}
SELECT detected.* REPLACE (
{% for name, type in dict(texts, **misread).items() %}
{% set column = name | identifier %}
    {%+ if name in misread %}written.{{ column }}{% elif type == "JSON" %}{{ column }} ->> '$'{% elif type == "VARCHAR" %}nullif(trim({{ column }}), ''){% else %}list_transform({{ column }}, lambda value: value ->> '$'){% endif %} AS {{ column }}{{ "," if not loop.last }}
{% endfor %}
)
{% endif %}
FROM {{ detected(path, form) }} AS detected
{% if misread %}
    POSITIONAL JOIN {{ as_text(path, form, misread) }} AS written
{% endif %}
