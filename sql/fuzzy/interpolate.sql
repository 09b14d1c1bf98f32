{#- The number `step` of `steps` from low to high. The first form cannot overflow; the second keeps round numbers round. -#}
{% macro interpolate(low, high, step, steps) -%}
CASE WHEN isinf(({{ high }} - {{ low }}) * {{ steps }})
    THEN {{ low }} * (1 - {{ step }} / {{ steps }}) + {{ high }} * ({{ step }} / {{ steps }})
    ELSE {{ low }} + ({{ high }} - {{ low }}) * {{ step }} / {{ steps }}
END
{%- endmacro %}
