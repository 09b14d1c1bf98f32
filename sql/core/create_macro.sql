{#- A call that gives no rare argument binds to a leaner overload, which its typed first parameter makes the better fit. -#}
CREATE OR REPLACE {{ "TEMP " if temporary }}MACRO {{ function.name }}
{% for function in function.overloads %}
(
{% set is_lean = not loop.last %}
{% for parameter in function.parameters %}
    {{ parameter.name }}{{ " VARCHAR" if is_lean and loop.first }}{% if not parameter.required %} := {{ parameter.default | literal }}{% endif %}{{ "," if not loop.last }}
{% endfor %}
) AS TABLE (
{% include function.template %}

){{ "," if not loop.last else ";" }}
{% endfor %}

COMMENT ON MACRO TABLE {{ "temp.main." if temporary }}{{ function.name }} IS {{ (function.summary ~ mark) | literal }};
