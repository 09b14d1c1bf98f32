{% from "core/checks.sql" import fail %}
{% from "readers/lines.sql" import numbered_lines %}
SELECT
    line_number AS tid,
    CASE
        WHEN regexp_full_match(token, '-?[0-9]+') AND try_cast(token AS BIGINT) IS NOT NULL THEN token::BIGINT
        WHEN token IS NOT NULL THEN {% call fail(function) %}
            'line ', line_number, ' of ''', path, ''' holds ''', left(token, 40), ''', which is not a 64-bit integer. ',
            'Give integers separated by spaces, or read a table of transactions and items with read_csv.'
        {% endcall %}
    END AS item
FROM (
    SELECT line_number, nullif(unnest(string_split(line, ' ')), '') AS token
    FROM {{ numbered_lines("path") }}
)
