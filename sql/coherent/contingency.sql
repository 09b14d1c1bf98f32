{#- Contingency tables, counted only over the rows where both sides occur. -#}

{% set IS_CRISP = "(SELECT is_crisp FROM __sqlmine_facts)" %}

{#- Defines __sqlmine_cells for the items of some pair. A cell is one transaction's degree, or in crisp data a bit for each of 62. -#}
{% macro cells() -%}
__sqlmine_cells AS MATERIALIZED (
    SELECT
        item,
        CASE WHEN is_crisp THEN tid // 62 ELSE tid END AS place,
        bit_or(CASE WHEN is_crisp THEN 1::BIGINT << (tid % 62) ELSE degree END) AS cell
    FROM __sqlmine_degrees, __sqlmine_facts
    -- As a semi join, it would put the degrees in the hash table.
    WHERE (item IN (SELECT unnest([consequent, antecedent[1]]) FROM __sqlmine_pairs)) IS true
    GROUP BY ALL
)
{%- endmacro %}

{#- Defines __sqlmine_tables: each of the candidates with its counts. -#}
{% macro tables(candidates) -%}
__sqlmine_sides AS MATERIALIZED (
    SELECT items, row_number() OVER () AS side FROM (SELECT DISTINCT unnest([antecedent, [consequent]]) AS items FROM {{ candidates }})
),

__sqlmine_side_cells AS MATERIALIZED (
    SELECT side, place, CASE WHEN {{ IS_CRISP }} THEN bit_and(cell) ELSE min(cell) END AS cell
    FROM (SELECT side, len(items) AS size, unnest(items) AS item FROM __sqlmine_sides) JOIN __sqlmine_cells USING (item)
    GROUP BY side, size, place
    HAVING count(*) = size
),

__sqlmine_masses AS MATERIALIZED (
    SELECT items, side, coalesce(mass, 0) AS mass, fingerprint
    FROM __sqlmine_sides LEFT JOIN (
        SELECT side, sum(CASE WHEN is_crisp THEN bit_count(cell) ELSE cell END)::BIGINT AS mass, bit_xor(hash(hash(place) // 2 + cell)) AS fingerprint
        FROM __sqlmine_side_cells, __sqlmine_facts
        GROUP BY side
    ) USING (side)
),

__sqlmine_matched AS MATERIALIZED (
    SELECT
        candidate.*, x.mass AS x_mass, y.mass AS y_mass, x.fingerprint,
        CASE WHEN (x.mass, x.side) < (y.mass, y.side) THEN x.side ELSE y.side END AS rarer,
        x.side + y.side - rarer AS commoner
    FROM {{ candidates }} AS candidate
    LEFT JOIN __sqlmine_masses AS x ON x.items = antecedent
    LEFT JOIN __sqlmine_masses AS y ON y.items = [consequent]
),

__sqlmine_shared AS (
    -- A table costs only as much as its rarer side.
    SELECT
        rarer, commoner,
        sum(CASE WHEN is_crisp THEN bit_count(a & b) ELSE least(a, b) END)::BIGINT AS q1,
        sum(CASE WHEN is_crisp THEN bit_count(a & b) ELSE greatest(0, a + b - unit) END)::BIGINT AS excess
    FROM (
        SELECT rarer, commoner, coalesce(a.cell, 0) AS a, coalesce(b.cell, 0) AS b
        FROM (SELECT DISTINCT rarer, commoner FROM __sqlmine_matched)
        LEFT JOIN __sqlmine_side_cells AS a ON a.side = rarer
        LEFT JOIN __sqlmine_side_cells AS b ON b.side = commoner AND b.place = a.place
    ), __sqlmine_facts
    GROUP BY rarer, commoner
),

__sqlmine_tables AS (
    SELECT *, x_mass - excess AS q2, y_mass - excess AS q3, full_count - x_mass - y_mass + q1 AS q4
    FROM __sqlmine_matched LEFT JOIN __sqlmine_shared USING (rarer, commoner), __sqlmine_facts
)
{%- endmacro %}
