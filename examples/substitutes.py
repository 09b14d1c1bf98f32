"""Which shelves replace each other, which rare ones go together, and whose quantities rise together?"""

import sqlmine
from sqlmine import shop

BY_SHELF = """
SELECT antecedent[1], sign, consequent[1], confidence
FROM coherent_rules('sales', taxonomy := 'products', levels := ['department', 'shelf'], quantity_col := NULL)
WHERE rare_generalized AND level = 2 AND len(split(consequent[1], ' > ')) = 2
ORDER BY count DESC, antecedent
"""
BY_QUANTITY = """
SELECT antecedent[1], sign, consequent[1], confidence
FROM coherent_rules('sales', consequent_items := ['scones'], max_length := 2)
ORDER BY lift DESC
"""

with sqlmine.connect() as con:
    con.register("sales", shop.sales())
    con.register("products", shop.products())
    for query in (BY_SHELF, BY_QUANTITY):
        for left, sign, right, confidence in con.execute(query).fetchall():
            print(f"{confidence:.0%} of baskets with {left} {'hold' if sign == 'positive' else 'lack'} {right}")
