{% from "cli/csv/narrow.sql" import narrow %}
{% for column, type in csv.narrowed.items() %}
ALTER TABLE {{ table | identifier }} ALTER {{ column | identifier }} TYPE {{ type }} USING {{ narrow(column | identifier, type, csv) }};
{% endfor %}
{% for column in csv.empty_columns %}
ALTER TABLE {{ table | identifier }} DROP {{ column | identifier }};
{% endfor %}
