{% from "core/mine.sql" import decode, decode_count, fuzzy_set, mine, support %}
{% from "core/relations.sql" import is_integer %}
WITH
{% call mine(function, "concepts") %}{% endcall %}

SELECT
    found.concept_id,
    {{ decode(function, "found.intent") }} AS intent,
    {{ decode_count(function, "found.count") }} AS count,
    {{ support(function, "found.count") }} AS support,
    found.parents,
    {{ decode(function, "found.generators", is_nested=true) }} AS generators,
    CASE WHEN with_extent::BOOLEAN THEN
        {{ fuzzy_set("found.extent", "tid", "tid_dictionary", is_integer("tid_dictionary[1]")) }}
    END AS extent
FROM __sqlmine_rows
