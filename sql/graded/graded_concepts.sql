{% from "core/encode.sql" import items_are_keys %}
{% from "core/mine.sql" import fuzzy_set, mine, support %}
{% from "core/relations.sql" import is_absent, is_integer %}

{% set is_lean = not function.takes("with_extent") %}
WITH
{% call mine(function, "graded_intents" if is_lean else "graded_concepts") %}{% endcall %}

SELECT
    found.id AS concept_id,
    {{ fuzzy_set("found.intent", "item", "dictionary", items_are_keys(function, "dictionary[1]", "attribute")) }} AS intent,
    -- With grades, even crisp data can have fractional extents.
    cast_to_type(found.count / scale, (
        SELECT coalesce(*COLUMNS(lambda __name: __name = 'count_type' OR NOT {{ is_absent("grades") }}))
        FROM (SELECT count_type, 1e0 AS fraction FROM __sqlmine_dictionary)
    )) AS count,
    {{ support(function, "found.count") }} AS support,
{% if is_lean %}
    cast_to_type(NULL, (SELECT [{tid: tid, degree: 1e0}] FROM __sqlmine_lines LIMIT 0)) AS extent,
    NULL::BIGINT[] AS parents
{% else %}
    CASE WHEN with_extent::BOOLEAN THEN
        {{ fuzzy_set("found.extent", "tid", "tid_dictionary", is_integer("tid_dictionary[1]")) }}
    END AS extent,
    CASE WHEN with_parents::BOOLEAN THEN found.parents END AS parents
{% endif %}
-- Else it would be cast again for every degree.
FROM (SELECT * REPLACE (scale::DOUBLE AS scale) FROM __sqlmine_rows)
