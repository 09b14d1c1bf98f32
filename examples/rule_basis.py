"""From a table to the few rules from which all others follow, and how many rules that saves.

The basis saves most where columns depend on each other, as mushroom's do. Pima's hardly do, nor do a shop's products.
The two tables are public data sets, and are skipped unless they are in ../shared/data.
"""

from pathlib import Path

import sqlmine
from sqlmine import shop

TABLES = Path(__file__).parents[2] / "shared" / "data" / "tables"
SIZES = """
    SELECT
        (
            SELECT count(*) FROM association_rules(
                'items', min_support := $support, min_confidence := 0.5, max_consequent_length := NULL, t_norm := 'min'
            )
        ),
        count(*),
        count(*) FILTER (exact)
    FROM min_max_basis('items', min_support := $support, min_confidence := 0.5)
"""
STRONGEST = """
    SELECT antecedent, consequent, confidence
    FROM min_max_basis('items', min_support := $support, min_confidence := 0.5)
    WHERE len(antecedent) + len(consequent) <= 4
    ORDER BY lift DESC, antecedent, consequent
    LIMIT 3
"""

con = sqlmine.connect()


def compare(name: str, support: float) -> None:
    rules, basis, exact = con.execute(SIZES, {"support": support}).fetchall()[0]
    print(f"{name} at {support:.0%}: {rules:,} rules follow from a basis of {basis:,}, of which {exact:,} are exact")
    for antecedent, consequent, confidence in con.execute(STRONGEST, {"support": support}).fetchall():
        print(f"    {', '.join(antecedent)} → {', '.join(consequent)} ({confidence:.0%})")


con.register("orders", shop.orders())
con.execute("CREATE TABLE items AS FROM orders")
compare("shop", 0.02)

if TABLES.is_dir():
    con.execute("CREATE OR REPLACE TABLE items AS FROM fuzzify(?)", [str(TABLES / "mushroom.csv.gz")])
    compare("mushroom", 0.25)

    # Start from the suggested terms, and give one column ranges of our own.
    con.execute("CREATE TABLE pima AS FROM read_csv(?)", [str(TABLES / "pima.csv.gz")])
    con.execute("""
        CREATE TABLE terms AS
        SELECT attribute, label, a, b, c, d FROM fuzzy_terms('pima') WHERE attribute <> 'bmi'
        UNION ALL VALUES
            ('bmi', 'normal', 0, 18, 24, 26),
            ('bmi', 'overweight', 24, 26, 29, 31),
            ('bmi', 'obese', 29, 31, NULL, NULL);
        CREATE OR REPLACE TABLE items AS FROM fuzzify('pima', terms := 'terms')
    """)
    compare("pima", 0.1)
