CREATE OR REPLACE TEMP MACRO {{ function.name }}(
{% for parameter in function.parameters %}
    {{ parameter.name }}{% if not parameter.required %} := {{ parameter.default | literal }}{% endif %}{{ "," if not loop.last }}
{% endfor %}
) AS TABLE
{% include function.template %};

COMMENT ON MACRO TABLE temp.main.{{ function.name }} IS {{ function.summary | literal }};
