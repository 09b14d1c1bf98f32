{#- What PMML cannot say: the number of negative rules, and an item with a character that XML forbids. -#}
SELECT
    {{ "count(*) FILTER (sign::VARCHAR = 'negative')" if "sign" in result.types else 0 }},
    min(list_filter(
        {{ "antecedent::VARCHAR[] || consequent::VARCHAR[]" if result.kind == "rules" else "items::VARCHAR[]" }},
        lambda __item: regexp_matches(__item, '[\x00-\x08\x0b\x0c\x0e-\x1f\x{fffe}\x{ffff}]')
    )[1])
FROM ({{ result.query }})
