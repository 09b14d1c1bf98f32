SELECT {% for type in types %}NULL::{{ type }}{{ ", " if not loop.last }}{% endfor %}
