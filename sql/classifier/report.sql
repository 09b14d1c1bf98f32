{% from "classifier/cells.sql" import is_known %}
{% from "classifier/model.sql" import read_model %}
{% from "classifier/predictions.sql" import predictions %}
{% from "core/relations.sql" import named_column %}
WITH
{% call read_model(function) %}{% endcall %},

{{ predictions(function, named_column("target")) }},

__sqlmine_confusion AS MATERIALIZED (
    SELECT actual, try(cast_to_type([guess], [actual]))[1] AS predicted, size
    FROM (SELECT __sqlmine_kept AS actual, __sqlmine_predicted AS guess, count(*) AS size FROM __sqlmine_predictions GROUP BY ALL)
    WHERE {{ is_known("actual") }}
),

__sqlmine_totals AS (
    SELECT class, sum(hits) AS hits, sum(guesses) AS guesses, sum(size)::BIGINT AS count
    FROM (
        SELECT actual AS class, CASE WHEN actual = predicted THEN size ELSE 0 END AS hits, 0 AS guesses, size FROM __sqlmine_confusion
        UNION ALL
        SELECT predicted, 0, size, 0 FROM __sqlmine_confusion WHERE predicted IS NOT NULL
    )
    GROUP BY ROLLUP (class)
)

SELECT
    class,
    CASE WHEN class IS NOT NULL THEN hits / nullif(guesses, 0) END AS precision,
    hits / nullif(count, 0) AS recall,
    CASE WHEN class IS NOT NULL THEN 2 * hits / (guesses + count) END AS f1,
    count
FROM __sqlmine_totals
WHERE CASE WHEN (SELECT count(*) FROM __sqlmine_layout) = 1 THEN count IS NOT NULL END
ORDER BY class ASC NULLS LAST
