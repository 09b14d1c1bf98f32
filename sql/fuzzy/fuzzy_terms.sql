{% from "fuzzy/suggest.sql" import refuse_bad_labels, suggested_terms %}
{% from "fuzzy/wide.sql" import is_number_type, is_valid, number_lists, numbers_at, wide_table %}
WITH
{% call wide_table(function) %}{{ refuse_bad_labels(function) }}{% endcall %},

{{ number_lists() }},

__sqlmine_measures AS (SELECT position FROM __sqlmine_columns WHERE {{ is_number_type("type") }})

SELECT name AS attribute, label, a, b, c, d, 1::DOUBLE AS weight
FROM {{ suggested_terms(numbers_at("__sqlmine_measures"), "labels", "method") }} AS __terms
JOIN __sqlmine_columns ON position = __terms.attribute
WHERE {{ is_valid }}
ORDER BY position ASC, rank ASC
