{% from "core/mine.sql" import decode, decode_count, decode_tids, mine, support %}
WITH
{% call mine(function, "concepts") %}{% endcall %}

SELECT
    found.concept_id,
    {{ decode(function, "found.intent") }} AS intent,
    {{ decode_count("found.count") }} AS count,
    {{ support("found.count") }} AS support,
    found.parents,
    {{ decode(function, "found.generators", is_nested=true) }} AS generators,
    CASE WHEN with_extent::BOOLEAN THEN list_transform(
        list_zip({{ decode_tids("found.tids") }}, found.degrees),
        lambda __cell: {'tid': __cell[1], 'degree': __cell[2] / scale}
    ) END AS extent
FROM __sqlmine_rows
