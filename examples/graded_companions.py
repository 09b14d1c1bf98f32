"""Which products keep the same company, and how strongly? Compares graded concepts with plain ones on the shop.

An object is a product, and its degree in a staple is the share of its baskets that hold the staple.
"""

import sqlmine
from sqlmine import shop

COMPANY = """
CREATE TABLE company AS
SELECT antecedent[1] AS tid, consequent[1] AS item, confidence AS degree
FROM association_rules(
    'orders', min_count := 1, max_length := 2, consequent_items := ['tea', 'jam', 'milk', 'eggs', 'beer', 'pasta']
)
"""

GROWTH = """
SELECT
    (SELECT count(*) FROM graded_concepts('company', grades := $grades)),
    (SELECT count(*) FROM graded_concepts('company', grades := $grades, logic := 'lukasiewicz'))
"""

STRONG_COMPANY = """
SELECT
    array_to_string([concat(cell.item, ' ', cell.degree) FOR cell IN intent], ', '),
    array_to_string([cell.tid FOR cell IN extent IF cell.degree = 1], ', ') AS full_members
FROM graded_concepts('company', grades := 5, with_extent := true)
WHERE list_max([cell.degree FOR cell IN intent]) >= 0.75 AND full_members <> ''
ORDER BY count DESC, concept_id
"""

with sqlmine.connect() as con:
    con.register("orders", shop.orders())
    con.execute(COMPANY)
    (plain,) = con.execute("SELECT count(*) FROM concept_lattice('company')").fetchall()[0]
    print(f"concept_lattice says only which staples go together, in {plain} concepts. Grades add how strongly:")
    for grades in (2, 3, 5, 11):
        goedel, lukasiewicz = con.execute(GROWTH, {"grades": grades}).fetchall()[0]
        print(f"{grades:>4} grades: {goedel:>4,} Goedel concepts, {lukasiewicz:>7,} Lukasiewicz")
    for staples, products in con.execute(STRONG_COMPANY).fetchall():
        print(f"{staples}: {products}")
