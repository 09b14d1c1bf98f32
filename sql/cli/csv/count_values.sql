SELECT {% for column in columns %}count({{ column | identifier }}), {% endfor %} FROM {{ table | identifier }}
