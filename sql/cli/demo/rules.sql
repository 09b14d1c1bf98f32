FROM association_rules('orders')
WHERE count >= 100
ORDER BY lift DESC, confidence DESC
