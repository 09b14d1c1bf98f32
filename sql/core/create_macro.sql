CREATE OR REPLACE {{ "TEMP " if temporary }}MACRO {{ function.name }}
{% for function in function.overloads %}
(
{% for parameter in function.parameters %}
    {{ parameter.name }} {{ parameter.sql_type }}{% if not parameter.required %} := {{ parameter.default | literal }}{% endif %}{{ "," if not loop.last }}
{% endfor %}
) AS TABLE (
{% include function.template %}

){{ "," if not loop.last else ";" }}
{% endfor %}

COMMENT ON MACRO TABLE {{ "temp.main." if temporary }}{{ function.name }} IS {{ (function.summary ~ mark) | literal }};
