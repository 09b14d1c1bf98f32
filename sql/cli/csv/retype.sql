{% for column, type in types.items() %}
ALTER TABLE {{ table | identifier }} ALTER {{ column | identifier }} TYPE {{ type }};
{% endfor %}
