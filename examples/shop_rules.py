"""Which products pull others into the basket? Mines the built-in shop, and keeps each product's best rule."""

import sqlmine
from sqlmine import shop

BEST_RULE_OF_EACH_PRODUCT = """
SELECT antecedent[1] AS product, consequent[1] AS sells, confidence, lift
FROM association_rules('orders', min_support := 0.02, min_lift := 3, max_length := 2)
QUALIFY row_number() OVER (PARTITION BY product ORDER BY confidence DESC, sells) = 1
ORDER BY lift DESC, product
"""

with sqlmine.connect() as con:
    con.register("orders", shop.orders())
    for product, sells, confidence, lift in con.execute(BEST_RULE_OF_EACH_PRODUCT).fetchall():
        print(f"{confidence:.0%} of baskets with {product} hold {sells}, {lift:.1f} times the usual share")
