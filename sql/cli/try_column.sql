{#- Evaluates the column on every row, so that its failure is not taken for the miner's. -#}
SELECT max(hash({{ column | identifier }})) FROM ({{ query }})
