"""Who buys scones? Trains on nine months of baskets, reads the rules, checks them on the rest, and serves a view."""

import sqlmine
from sqlmine import shop

TRAIN = """
CREATE TABLE baskets AS
    SELECT
        tid, day, count(*) FILTER (item <> 'scones') AS other_items,
        bool_or(item = 'tea') AS tea, bool_or(item = 'jam') AS jam, bool_or(item = 'clotted cream') AS cream,
        CASE WHEN bool_or(item = 'scones') THEN 'scones' ELSE 'no scones' END AS bought
    FROM orders GROUP BY tid, day;

CREATE VIEW earlier AS FROM baskets WHERE month(day) <= 9;
CREATE VIEW later AS FROM baskets WHERE month(day) > 9;

CREATE TABLE model AS FROM train_classifier('earlier', 'bought', exclude_cols := ['tid', 'day'], max_rules := 6);

CREATE VIEW offers AS
    SELECT tid, round(probabilities['scones'], 2) AS chance, rule_ids
    FROM classify('later', 'model')
    WHERE predicted = 'scones' AND bought = 'no scones';
"""

with sqlmine.connect() as con:
    con.register("orders", shop.orders())
    con.execute(TRAIN)
    for rule_id, weight, description in con.sql("SELECT rule_id, weight, description FROM model").fetchall():
        print(f"{rule_id:2} {weight:6.2f}  {description}")
    con.sql("FROM classification_report('later', 'model', 'bought')").show()
    con.sql("FROM offers ORDER BY chance DESC, tid LIMIT 5").show()
