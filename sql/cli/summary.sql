{#- What became of the source's rows. A function with no transactions has only the first two counts. -#}
WITH lines AS (
    SELECT
        (
            {{ source.where or "true" }}
        )::BOOLEAN IS true AS __kept,
        {{ tid | identifier if tid and item else "0" }} AS __tid,
        {{ item | identifier if tid and item else "0" }} AS __item,
        {{ group | identifier if group else "0" }} AS __group
    FROM ({{ source.loaded }})
)
SELECT
    count(*),
    count(*) FILTER (NOT __kept),
    count(*) FILTER (__kept AND __tid IS NULL),
    count(*) FILTER (__kept AND __tid IS NOT NULL AND __item IS NULL),
    {{ "count(DISTINCT (__group, __tid))" if group else "count(DISTINCT __tid)" }} FILTER (__kept AND __tid IS NOT NULL),
    count(DISTINCT __item) FILTER (__kept AND __tid IS NOT NULL),
    {{ "count(DISTINCT [__group]) FILTER (__kept AND __tid IS NOT NULL)" if group else 1 }}
FROM lines
