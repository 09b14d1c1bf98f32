"""Which visits to the shop end with scones? Goes from a table of measurements to rules, with one term of our own."""

import sqlmine
from sqlmine import shop

VISITS = """
CREATE TABLE visits AS
SELECT
    tid,
    count(*) FILTER (item <> 'scones') AS other_items,
    month(min(day)) AS month,
    bool_or(item = 'tea') AS tea,
    bool_or(item = 'scones') AS scones
FROM orders
GROUP BY tid
"""

TERMS = """
CREATE TABLE terms AS
FROM fuzzy_terms('visits', labels := ['few', 'some', 'many'], id_col := 'tid', exclude_cols := ['month'])
UNION ALL
VALUES ('month', 'summer', 4, 6, 8, 10, 1)
"""

RULES = """
WITH items AS (FROM fuzzify('visits', terms := 'terms', id_col := 'tid'))
SELECT antecedent, confidence, lift
FROM association_rules('items', consequent_items := ['scones=true'], min_support := 0.01, min_improvement := 0.02)
ORDER BY lift DESC
"""

with sqlmine.connect() as con:
    con.register("orders", shop.orders())
    con.execute(VISITS).execute(TERMS)
    print(con.table("terms"))
    for antecedent, confidence, lift in con.execute(RULES).fetchall():
        print(f"{' and '.join(antecedent)}: {confidence:.0%} buy scones, {lift:.1f} times the usual share")
