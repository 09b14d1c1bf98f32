"""Which rules hold all year? Mines each half of the year through a CTE, and joins the two results."""

import sqlmine
from sqlmine import shop

RULES_OF_BOTH_HALVES = """
WITH spring AS (FROM orders WHERE month(day) <= 6),
     autumn AS (FROM orders WHERE month(day) > 6)
SELECT antecedent, consequent, round(early.confidence, 2) AS january_to_june, round(late.confidence, 2) AS july_on
FROM association_rules('spring', min_support := 0.03, min_confidence := 0.7) AS early
JOIN association_rules('autumn', min_support := 0.03, min_confidence := 0.7) AS late USING (antecedent, consequent)
ORDER BY least(early.confidence, late.confidence) DESC
"""

with sqlmine.connect() as con:
    con.register("orders", shop.orders())
    con.sql(RULES_OF_BOTH_HALVES).show()
