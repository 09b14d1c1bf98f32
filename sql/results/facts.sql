{#- The rows, the groups, and whether intents that were saved as text have degrees. -#}
SELECT
    count(*),
    {{ "count(DISTINCT [" ~ group | identifier ~ "])" if group else 0 }},
    {{ "bool_or(starts_with(intent, '[{''item'': '))" if types.get("intent") == "VARCHAR" else "false" }}
FROM ({{ query }})
