{{ config(materialized='table') }}

WITH lines AS (FROM {{ ref('order_lines') }})

SELECT
    array_to_string(antecedent, ', ') || ' → ' || array_to_string(consequent, ', ') AS rule,
    confidence,
    lift
FROM association_rules('lines', min_support := 0.01, min_confidence := 0.5)
