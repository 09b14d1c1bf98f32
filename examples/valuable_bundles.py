"""Which bundles earn the built-in shop the most? Milk is sold at a loss, and the rarely bought gin pays best."""

import sqlmine
from sqlmine import shop

BEST_BUNDLES = """
WITH
margins(item, margin) AS (VALUES ('gin', 6.5), ('red wine', 2.8), ('parmesan', 1.6), ('scones', 1.1), ('milk', -0.1)),
sales AS (SELECT tid, item, coalesce(margin, 0.4) AS utility FROM orders LEFT JOIN margins USING (item))
SELECT items, utility, share, transactions
FROM utility_itemsets('sales', top_k := 15, min_length := 2, min_transactions := 20)
ORDER BY utility DESC
"""

with sqlmine.connect() as con:
    con.register("orders", shop.orders())
    for items, utility, share, transactions in con.execute(BEST_BUNDLES).fetchall():
        print(f"{' + '.join(items)} earn {utility:,.2f} in {transactions} baskets, {share:.1%} of all profit")
