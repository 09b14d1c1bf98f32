"""Which abnormal readings weigh most together, and point to diabetes? Runs on made-up check-ups."""

import sqlmine
from sqlmine import checkups

HEAVIEST_RULES = """
WITH findings AS (FROM fuzzify('checkups', terms := 'reference_ranges', missing := 'fill'))
SELECT antecedent, utility, confidence, lift
FROM utility_rules('findings', top_k := 8, min_confidence := 0.6, consequent_items := ['diabetic=1'])
ORDER BY utility DESC
"""

with sqlmine.connect() as con:
    con.register("checkups", checkups.readings())
    con.register("reference_ranges", checkups.reference_ranges())
    for findings, utility, confidence, lift in con.execute(HEAVIEST_RULES).fetchall():
        print(f"{' and '.join(findings)}: weighs {utility:.0f}; {confidence:.0%} diabetic, {lift:.1f} times the usual")
