{% from "classifier/model.sql" import read_model %}
{% from "classifier/predictions.sql" import predictions %}
{% from "core/checks.sql" import refuse %}
{% set clashes = "list_intersect(__names, " ~ (function.columns | list | literal) ~ ")" %}
WITH
{% call read_model(function) %}
    {% call refuse(function, clashes ~ " <> []") %}
        'the source already has a column ''', list_min({{ clashes }}), ''', which the result would repeat. Rename it, or leave it out.'
    {% endcall %}
{% endcall %},

{{ predictions(function, "struct_pack(*COLUMNS(lambda __name: NOT starts_with(__name, '__sqlmine_')))") }}

SELECT
    unnest(__sqlmine_kept),
    {% for name in function.columns %}
    __sqlmine_{{ name }} AS {{ name }},
    {% endfor %}
FROM __sqlmine_predictions
