{% from "core/amounts.sql" import as_double %}
{% from "core/checks.sql" import fail %}
{% from "fuzzy/wide.sql" import cell, each, is_valid, wide_table %}
{% set number = "coalesce(" ~ as_double(cell) ~ ", try_cast(" ~ cell ~ " AS BOOLEAN)::DOUBLE)" %}
{% set degree %}
CASE
    WHEN {{ cell }} IS NOT DISTINCT FROM NULL THEN 0
    WHEN {{ number }} BETWEEN -4e-10 AND 1.0000000004e0 THEN {{ number }}
    ELSE {% call fail(function) %}
        'the column ''', alias({{ cell }}), ''' holds ''', {{ cell }}::VARCHAR, ''' in row ', __sqlmine_tid::VARCHAR,
        '. Give degrees from 0 to 1, or true and false. If it is no item, name it in id_col or exclude_cols; for measurements, use fuzzify.'
    {% endcall %}
END
{% endset %}
WITH
{% call wide_table(function) %}{% endcall %},

__sqlmine_held AS MATERIALIZED (
    SELECT tid, position, degrees[position] AS degree
    FROM (
        SELECT tid, degrees, unnest(CASE WHEN held = [] THEN [NULL] ELSE held END) AS position
        FROM (
            SELECT *, list_filter(range(1, len(degrees)), lambda __position: degrees[__position] > 0) AS held
            FROM (SELECT __sqlmine_tid AS tid, {{ each(degree) }} AS degrees FROM __sqlmine_wide WHERE {{ is_valid }})
        )
    )
)

SELECT tid, (SELECT list(name ORDER BY position ASC) FROM __sqlmine_columns)[position] AS item, degree FROM __sqlmine_held
UNION ALL
SELECT tid, name, 0
FROM __sqlmine_columns ANTI JOIN __sqlmine_held USING (position), (SELECT min(tid) AS tid FROM __sqlmine_held)
WHERE name <> '__sqlmine_absent' AND tid IS NOT NULL
