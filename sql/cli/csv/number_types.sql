{#- For each text column, DOUBLE if it holds only numbers, or NULL. A leading zero or a 16th digit marks a code. -#}
SELECT
{% for column in columns %}
    (
        SELECT CASE WHEN bool_and(regexp_full_match(value, '(?i)nan|[-+]?(0|[1-9][0-9]{0,14})(\.[0-9]+)?(e[-+]?[0-9]{1,2})?')) THEN 'DOUBLE' END
        FROM (SELECT DISTINCT {{ column | identifier }} AS value FROM {{ table | identifier }})
    ),
{% endfor %}
