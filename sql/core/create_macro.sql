{% from "core/plain.sql" import create_chooser, either_form %}
{% if function.overloads[0].plain_form %}
{{ create_chooser(temporary) }}

{% endif %}
CREATE OR REPLACE {{ "TEMP " if temporary }}MACRO {{ function.name }}
{% for function in function.overloads %}
(
{% for parameter in function.parameters %}
    {{ parameter.name }} {{ parameter.sql_type }}{% if not parameter.required %} := {{ parameter.default | literal }}{% endif %}{{ "," if not loop.last }}
{% endfor %}
) AS TABLE (
{% if function.plain_form %}
{% call(function) either_form(function) %}{% include function.template %}{% endcall %}
{% else %}
{% include function.template %}
{% endif %}

){{ "," if not loop.last else ";" }}
{% endfor %}

COMMENT ON MACRO TABLE {{ "temp.main." if temporary }}{{ function.name }} IS {{ (function.summary ~ mark) | literal }};
