{#- The rules that the UDF found, in the order that it found them. -#}
{% from "classifier/cells.sql" import number_as_category %}

{% macro boosted_rules() -%}
SELECT
    'boosted' AS stage, class_number, found.weight, found.support, found.confidence, NULL::DOUBLE[] AS shares, place,
    list_transform(found.conditions, lambda __test: {
        attribute: __test.attribute,
        label: __test.label,
        categories: coalesce(__test.categories, list_transform(__test.numbers, lambda __number:
            {{ number_as_category("__number", "__test.attribute IN __sqlmine_floats") }}
        )),
        a: __test.a, b: __test.b, c: __test.c, d: __test.d
    }) AS conditions
FROM (
    SELECT unnest(rules) AS found, generate_subscripts(rules, 1) AS place
    FROM (
        SELECT from_json(answer -> 'rules', '[{
            "class": "BIGINT", "weight": "DOUBLE", "support": "DOUBLE", "confidence": "DOUBLE",
            "conditions": [{
                "attribute": "VARCHAR", "label": "VARCHAR", "categories": ["VARCHAR"], "numbers": ["DOUBLE"],
                "a": "DOUBLE", "b": "DOUBLE", "c": "DOUBLE", "d": "DOUBLE"
            }]
        }]') AS rules
        FROM __sqlmine_trained
    )
)
JOIN __sqlmine_classes ON key = found.class
CROSS JOIN (SELECT __sqlmine_floats FROM __sqlmine_readings)
{%- endmacro %}
