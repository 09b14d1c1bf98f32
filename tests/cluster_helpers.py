from tests.helpers import call

# Dense enough for deep searches, with a degree, a utility, an attribute and a group on every line.
LINES = """
    CREATE TABLE lines AS
    SELECT tid, item, (1 + hash(tid, item, 1) % 4) / 4 AS degree, (hash(tid, item, 2) % 20)::INTEGER - 2 AS utility,
        item // 2 AS attribute, tid < 5 AS shop
    FROM range(150) AS _(tid), range(16) AS __(item) WHERE hash(tid * 16 + item) % 100 < 35 + 3 * item;
    CREATE VIEW t AS SELECT tid, item, utility, shop FROM lines;
    CREATE VIEW fuzzy AS SELECT tid, item, degree, utility FROM lines;
    CREATE VIEW rivals AS SELECT tid, item, attribute FROM lines;
    CREATE VIEW small AS FROM fuzzy WHERE tid < 30 AND item < 7;
    -- Small nodes are searched in one go, so only many items make deep tasks.
    CREATE TABLE wide AS SELECT *, 1 + item % 3 AS utility
    FROM range(200) AS _(tid), range(40) AS __(item) WHERE hash(tid * 40 + item) % 2 = 0;
"""

CALLS = [
    call("frequent_itemsets", min_count=6),
    call("frequent_itemsets", "rivals", min_count=3, max_length=5),
    call("frequent_itemsets", "fuzzy", min_count=2, t_norm="product"),
    call("frequent_itemsets", min_count=5, group_col="shop"),
    call("closed_itemsets", min_count=5),
    call("closed_itemsets", top_k=1500, min_length=3),
    call("maximal_itemsets", min_count=3),
    call("association_rules", min_count=10, min_confidence=0.8),
    call("association_rules", min_count=20, max_consequent_length=None),
    call("association_rules", min_count=8, min_improvement=0.05, top_k=300, rank_by="lift"),
    call("association_rules"),
    call("utility_itemsets", min_utility=700),
    call("utility_itemsets", min_utility=600, max_length=5, algorithm="tree"),
    call("utility_itemsets", min_utility=700, algorithm="list"),
    call("utility_rules", min_utility=500, min_confidence=0.1, consequent_items=[3, 14]),
    call("utility_itemsets", top_k=200),
    call("utility_rules", "fuzzy", min_utility=1100, min_confidence=0.3),
    call("graded_concepts", "small"),
    call("graded_concepts", "small", logic="lukasiewicz", min_count=12, with_extent=True, with_parents=True),
    call("concept_lattice", min_count=12),
    call("min_max_basis", min_count=15, min_confidence=0.8),
]


def rows_of(con, query):
    return sorted(row for (row,) in con.execute(f"SELECT found::VARCHAR FROM {query} AS found").fetchall())
