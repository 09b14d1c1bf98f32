{#- Each method gives `stage, class_number, weight, support, confidence, conditions, shares` and a `place` to sort by. -#}
{% from "classifier/boosted.sql" import boosted_rules %}
{% from "classifier/description.sql" import description %}
{% from "classifier/cells.sql" import conditions_type %}
{% from "classifier/training_table.sql" import training_table %}
{% from "classifier/two_stage.sql" import two_stage_rules %}
WITH
{{ training_table(function) }},

__sqlmine_boosted AS ({{ boosted_rules() }}),

__sqlmine_two_stage AS ({{ two_stage_rules(function) }})

SELECT
    row_number() OVER (ORDER BY stage = 'default' ASC, place ASC)::INTEGER AS rule_id,
    stage,
    {{ description() }} AS description,
    class,
    weight,
    support,
    confidence,
    conditions,
    {{ function.variant.format_version }} AS format_version,
    shares
FROM (
    -- Only the CTE that is named here gets bound, so neither method pays for the other.
    SELECT stage, class_number, weight, support, confidence, conditions::{{ conditions_type }} AS conditions, shares, place
    FROM query_table(CASE WHEN method::VARCHAR = 'two_stage' THEN '__sqlmine_two_stage' ELSE '__sqlmine_boosted' END)
    UNION ALL
    SELECT 'default', class_number, ln(prior), prior, prior, [], NULL, class_number FROM __sqlmine_classes
)
JOIN __sqlmine_classes USING (class_number)
ORDER BY rule_id ASC
