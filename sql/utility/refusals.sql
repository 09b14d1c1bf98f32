{% from "core/checks.sql" import refuse %}

{% macro utility_refusals(function) -%}
{% call refuse(function, "min_utility IS NOT NULL AND min_share IS NOT NULL") %}
    'min_utility := ', min_utility, ' and min_share := ', min_share, ' are both given. Keep one.'
{% endcall %}
{% call refuse(function, "try_cast(min_length AS DOUBLE) > " ~ function.first_look.fills.max_length
    ~ " AND max_length IS NULL AND " ~ function.first_look.unless | join(" IS NULL AND ") ~ " IS NULL") %}
    'min_length := ', min_length, ' is above the max_length of a first look, which is ',
    '{{ function.first_look.fills.max_length }}. Set max_length too.'
{% endcall %}
{%- endmacro %}
