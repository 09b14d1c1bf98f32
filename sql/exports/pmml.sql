{#- A PMML 4.4 association model, a line to a row. Itemsets give a model with no rules. -#}
{% macro escaped(text) -%}
{% set found = namespace(text=text) %}
{% for code in [38, 60, 62, 34, 9, 10, 13] %}
{% set found.text = "replace(%s, chr(%d), '&#%d;')" % (found.text, code, code) %}
{% endfor %}
{{ found.text }}
{%- endmacro %}
{% macro attribute(name, value) -%}
CASE WHEN isfinite({{ value }}::DOUBLE) THEN ' {{ name }}="' || ({{ value }})::DOUBLE || '"' END
{%- endmacro %}
{% set has_rules = result.kind == "rules" %}
WITH __sqlmine_rows AS MATERIALIZED (
    SELECT
{% if has_rules %}
        list_sort(antecedent) AS antecedent, list_sort(consequent) AS consequent, confidence, lift, total,
        antecedent_count / total AS antecedent_support, consequent_count / total AS consequent_support,
{% else %}
        list_sort(items) AS items, round(count / nullif(support, 0)) AS total,
{% endif %}
        support, row_number() OVER () AS place
    FROM (FROM ({{ result.query }}) {{ order }})
),

__sqlmine_sets AS MATERIALIZED (
    SELECT members, max(support) AS support, row_number() OVER (ORDER BY min(place), members) AS id
    FROM (
{% if has_rules %}
        SELECT antecedent AS members, antecedent_support AS support, place FROM __sqlmine_rows
        UNION ALL
        SELECT consequent, consequent_support, place FROM __sqlmine_rows
{% else %}
        SELECT items AS members, support, place FROM __sqlmine_rows
{% endif %}
    )
    GROUP BY members
),

__sqlmine_members AS MATERIALIZED (SELECT id AS itemset, unnest(members) AS item FROM __sqlmine_sets),

__sqlmine_items AS MATERIALIZED (
    SELECT item, row_number() OVER (ORDER BY item) AS id FROM (SELECT DISTINCT item FROM __sqlmine_members)
),

__sqlmine_lines AS (
    SELECT 1 AS part, 0 AS place, concat('<?xml version="1.0" encoding="UTF-8"?>
<PMML xmlns="http://www.dmg.org/PMML-4_4" version="4.4">
  <Header><Application name="sqlmine"/></Header>
  <DataDictionary numberOfFields="2">
    <DataField name="transaction" optype="categorical" dataType="string"/>
    <DataField name="item" optype="categorical" dataType="string"/>
  </DataDictionary>
  <AssociationModel functionName="associationRules" numberOfTransactions="', coalesce(max(total), 0)::BIGINT,
        '" minimumSupport="', coalesce(min(support), 0),
        '" minimumConfidence="', {{ "coalesce(min(confidence), 0)" if has_rules else 0 }},
        '" numberOfItems="', (SELECT count(*) FROM __sqlmine_items),
        '" numberOfItemsets="', (SELECT count(*) FROM __sqlmine_sets),
        '" numberOfRules="', {{ "count(*)" if has_rules else 0 }}, '">
    <MiningSchema>
      <MiningField name="transaction" usageType="group"/>
      <MiningField name="item" usageType="active"/>
    </MiningSchema>
{%- if has_rules %}

    <Output>
{% for name, feature, optype, type in [("recommendation", "consequent", "categorical", "string"), ("confidence", "confidence", "continuous", "double")] %}
      <OutputField name="{{ name }}" optype="{{ optype }}" dataType="{{ type }}" feature="ruleValue" ruleFeature="{{ feature }}" algorithm="exclusiveRecommendation" rankBasis="confidence" rank="1"/>
{% endfor %}
    </Output>
{%- endif %}') AS line
    FROM __sqlmine_rows
    UNION ALL
    SELECT 2, id, concat('    <Item id="', id, '" value="', {{ escaped("item::VARCHAR") }}, '"/>') FROM __sqlmine_items
    UNION ALL
    SELECT 3, id, concat(
        '    <Itemset id="', id, '"', {{ attribute("support", "support") }}, ' numberOfItems="', len(members), '">',
        list_transform(list_sort(ids), lambda __id: '<ItemRef itemRef="' || __id || '"/>').array_to_string(''), '</Itemset>'
    )
    FROM __sqlmine_sets
    LEFT JOIN (SELECT itemset AS id, list(id) AS ids FROM __sqlmine_members JOIN __sqlmine_items USING (item) GROUP BY itemset) USING (id)
{% if has_rules %}
    UNION ALL
    SELECT 4, place, concat(
        '    <AssociationRule id="', place, '" antecedent="', __left.id, '" consequent="', __right.id, '"',
        {{ attribute("support", "__rule.support") }}, {{ attribute("confidence", "coalesce(confidence, 0)") }}, {{ attribute("lift", "lift") }},
        {{ attribute("leverage", "__rule.support - antecedent_support * consequent_support") }}, '/>'
    )
    FROM __sqlmine_rows AS __rule
    JOIN __sqlmine_sets AS __left ON __left.members = antecedent
    JOIN __sqlmine_sets AS __right ON __right.members = consequent
{% endif %}
    UNION ALL
    SELECT 5, 0, '  </AssociationModel>' || chr(10) || '</PMML>'
)

SELECT line || chr(10) FROM __sqlmine_lines ORDER BY part, place
