import threading
from concurrent.futures import ThreadPoolExecutor

import duckdb

import sqlmine

TABLES = """
CREATE TABLE crisp AS SELECT tid, item, tid % 5 AS shop, item - 2 AS utility
    FROM range(600) AS t(tid), range(16) AS i(item) WHERE hash(tid * 16 + item) % 3 = 0;
CREATE TABLE fuzzy AS SELECT tid, 'i' || item AS item, (1 + (tid + item) % 4) / 4 AS degree FROM crisp WHERE tid < 80;
CREATE TABLE wide AS SELECT tid % 17 AS size, count(*) AS lines, size + lines > 13 AS label FROM crisp GROUP BY tid;
"""
QUERIES = [
    "FROM frequent_itemsets('crisp', min_count := 2)",
    "FROM closed_itemsets('fuzzy', min_count := 1)",
    "FROM association_rules('crisp', top_k := 50, group_col := 'shop')",
    "FROM utility_itemsets('crisp', min_utility := 300)",
    "SELECT intent, count, generators FROM concept_lattice('crisp', min_count := 10)",
    "SELECT intent, count FROM graded_concepts('fuzzy', min_count := 3)",
    "SELECT description, weight FROM train_classifier('wide', 'label')",
    # Its failure must stop no other.
    "FROM frequent_itemsets('crisp', min_count := 1, max_results := 100)",
]


def answer(con, query):
    try:
        return con.execute(f"SELECT count(*), sum(hash(found)) FROM ({query}) AS found").fetchone()
    except duckdb.InvalidInputException as error:
        return str(error)


def test_eight_threads_on_one_database_get_the_answers_of_one(tmp_path):
    with sqlmine.connect(tmp_path / "shop.duckdb", config={"threads": 4}) as con:
        con.execute(TABLES)
        expected = {query: answer(con, query) for query in QUERIES}
        *found, refusal = expected.values()
        assert all(count > 1 for count, _ in found) and "max_results := 100" in refusal
        together = threading.Barrier(len(QUERIES), timeout=120)

        def answers(first):
            together.wait()
            with sqlmine.register(con.cursor()) as cursor:
                return {query: answer(cursor, query) for query in QUERIES[first:] + QUERIES[:first]}

        with ThreadPoolExecutor(len(QUERIES)) as pool:
            assert list(pool.map(answers, range(len(QUERIES)))) == [expected] * len(QUERIES)
