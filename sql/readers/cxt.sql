{#- A Burmeister context: B, a name, the two counts, then the objects, the attributes and a row of X and . for each object. -#}
{% from "core/checks.sql" import refuse %}
{% from "readers/lines.sql" import numbered_lines %}
{% macro refuse_line(condition) -%}
{% set problem = caller() %}
{% call refuse(function, condition) %}'line ', line_number, ' of ''', path, ''' ', {{ problem }}{% endcall %}
{%- endmacro %}
WITH __sqlmine_lines AS MATERIALIZED (FROM {{ numbered_lines("path", "encoding") }}),

__sqlmine_header AS MATERIALIZED (
    -- Some writers leave out the line of the name.
    SELECT top[1] AS mark, CASE WHEN counts[4] IS NULL THEN 3 ELSE 4 END AS length, counts[length - 1] AS objects, counts[length] AS attributes
    FROM (
        SELECT list(line ORDER BY line_number ASC) AS top, list_transform(top, lambda __line: try_cast(regexp_extract(__line, '^[0-9]{1,9}$') AS BIGINT)) AS counts
        FROM __sqlmine_lines WHERE line_number <= 4
    )
),

__sqlmine_body AS MATERIALIZED (
    SELECT
        line_number, line, attributes, row_number() OVER (ORDER BY line_number ASC) AS place,
        CASE WHEN place <= objects THEN 'object' WHEN place <= objects + attributes THEN 'attribute' ELSE 'row' END AS part,
        place - CASE part WHEN 'object' THEN 0 WHEN 'attribute' THEN objects ELSE objects + attributes END AS number
    FROM __sqlmine_lines, __sqlmine_header
    WHERE line_number > length AND line <> ''
),

__sqlmine_first_fault AS (
    SELECT *
    FROM __sqlmine_body
    QUALIFY CASE WHEN part = 'row' THEN length(line) <> attributes OR regexp_matches(line, '[^Xx.]')
        ELSE row_number() OVER (PARTITION BY part, line ORDER BY line_number ASC) > 1 END
    ORDER BY line_number ASC
    LIMIT 1
),

__sqlmine_crosses AS MATERIALIZED (
    SELECT number AS object, attribute
    FROM (SELECT number, unnest(string_split(line, '')) AS mark, unnest(range(1, length(line) + 1)) AS attribute FROM __sqlmine_body WHERE part = 'row')
    WHERE mark <> '.'
),

__sqlmine_objects AS (SELECT number AS object, line AS tid FROM __sqlmine_body WHERE part = 'object'),

__sqlmine_attributes AS (SELECT number AS attribute, line AS item FROM __sqlmine_body WHERE part = 'attribute'),

__sqlmine_items AS (
    SELECT object, attribute, tid, item, CASE WHEN item IS NOT NULL THEN 1::DOUBLE END AS degree
    FROM __sqlmine_objects LEFT JOIN __sqlmine_crosses USING (object) LEFT JOIN __sqlmine_attributes USING (attribute)
    UNION ALL
    SELECT object, attribute, tid, item, 0
    FROM __sqlmine_attributes ANTI JOIN __sqlmine_crosses USING (attribute), __sqlmine_objects
    WHERE object = 1
),

__sqlmine_checked AS (
    SELECT CASE
        {% call refuse(function, "upper(mark) IS DISTINCT FROM 'B'") %}
            'line 1 of ''', path, ''' holds ''', left(mark, 40), ''', not B. Give a context in the Burmeister format.'
        {% endcall %}
        {% call refuse(function, "objects IS NULL OR __header.attributes IS NULL") %}
            'lines 3 and 4 of ''', path, ''' are not two whole numbers. Give the numbers of objects and of attributes there.'
        {% endcall %}
        {% call refuse(function, "found <> expected") %}
            '''', path, ''' ends at line ', last_line, ', with ', found, ' lines of names and crosses, but ', objects, ' objects and ',
            __header.attributes, ' attributes need ', expected, '. ',
            CASE WHEN found < expected THEN 'The file is cut short, or a name is blank: restore it' ELSE 'Remove the extra lines' END,
            ', or mend the counts.'
        {% endcall %}
        {% call refuse_line("part = 'row'") %}
            'holds ''', left(line, 40), '''. Give one X or . for each of the ', __header.attributes, ' attributes.'
        {% endcall %}
        {% call refuse_line("part IS NOT NULL") %}
            'repeats the ', part, ' ''', line, '''. Give each its own name.'
        {% endcall %}
        ELSE true
    END AS is_valid
    FROM (SELECT *, objects + attributes + objects * sign(attributes) AS expected FROM __sqlmine_header) AS __header
    CROSS JOIN (SELECT count(*) AS found, coalesce(max(line_number), 4) AS last_line FROM __sqlmine_body)
    LEFT JOIN __sqlmine_first_fault ON true
)

SELECT tid, item, degree FROM __sqlmine_items WHERE (FROM __sqlmine_checked) ORDER BY object ASC, attribute ASC
