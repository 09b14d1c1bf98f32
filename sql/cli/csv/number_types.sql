{#- For each text column, a type of number if it holds only those, or NULL. A leading zero or a 16th digit marks a code,
    and among classes so does the last zero of 1.10. -#}
{% set whole = "[-+]?(0|[1-9][0-9]{0,14})" %}
{% set fraction = "(0+|[0-9]*[1-9])" if are_classes else "[0-9]+" %}
SELECT
{% for column in columns %}
    (
        SELECT CASE
            WHEN bool_and(regexp_full_match(value, '{{ whole }}')) THEN 'BIGINT'
            WHEN bool_and(regexp_full_match(value, '(?i)nan|{{ whole }}([{{ csv.decimal }}]{{ fraction }})?(e[-+]?[0-9]{1,2})?')) THEN 'DOUBLE'
        END
        FROM (SELECT DISTINCT {{ column | identifier }} AS value FROM {{ table | identifier }})
    ),
{% endfor %}
