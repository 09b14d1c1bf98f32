SELECT antecedent, sign, consequent, confidence, count
FROM coherent_rules('sales', taxonomy := 'products', levels := ['department', 'shelf'], quantity_col := NULL)
WHERE rare_generalized AND level = 2 AND consequent[1] LIKE '% > %'
ORDER BY count DESC, antecedent
