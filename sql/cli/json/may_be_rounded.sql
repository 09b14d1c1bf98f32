{#- A row if a DOUBLE column has a value too large to be sure of its last digit. -#}
{% set value = "unnest(" ~ (column | identifier) ~ ")" if type.endswith("[]") else column | identifier %}
FROM (SELECT {{ value }} AS number FROM {{ table | identifier }}) WHERE abs(number) >= 2 ** 53 AND isfinite(number) LIMIT 1
