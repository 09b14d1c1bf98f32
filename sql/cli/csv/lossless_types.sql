{#- For each text column, a type that prints all its values as they are, or NULL. -#}
SELECT
{% for column in columns %}
    (
        SELECT CASE
        {% for type in ["BIGINT", "DATE", "TIMESTAMP"] %}
            WHEN bool_and(try_cast(value AS {{ type }})::VARCHAR IS NOT DISTINCT FROM value) THEN '{{ type }}'
        {% endfor %}
        END
        FROM (SELECT DISTINCT {{ column | identifier }} AS value FROM {{ table | identifier }})
    ),
{% endfor %}
