{#- Evaluates the condition on every row, so that its failure is not taken for the miner's. -#}
SELECT count(*) FROM ({{ query }}) WHERE (
{{ where }}
)
