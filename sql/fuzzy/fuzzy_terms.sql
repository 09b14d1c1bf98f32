{% from "fuzzy/suggest.sql" import refuse_bad_labels, suggested_terms %}
{% from "fuzzy/wide.sql" import is_valid, numbers_by_position, wide_table %}
WITH
{% call wide_table(function) %}{{ refuse_bad_labels(function) }}{% endcall %}

SELECT name AS attribute, label, a, b, c, d, 1::DOUBLE AS weight
FROM {{ suggested_terms(numbers_by_position(), "labels", "method") }} AS __terms
JOIN __sqlmine_columns ON position = __terms.attribute
WHERE {{ is_valid }}
ORDER BY position, rank
