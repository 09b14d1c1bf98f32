SELECT antecedent, consequent, confidence, lift, count
FROM association_rules('orders', consequent_items := ['scones'], min_count := 40, min_improvement := 0.05)
ORDER BY confidence DESC
