FROM frequent_itemsets('orders', min_support := 0.02, min_length := 2)
ORDER BY count DESC, items
