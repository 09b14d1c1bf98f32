"""Order lines with quantities and a taxonomy, as the tables `t` and `tree`."""

from functools import lru_cache

import duckdb

import sqlmine
from benchmarks.data import DATA

LEVELS = "taxonomy := 'tree', levels := ['level1', 'level2']"


def _generated(transactions: int, products: int) -> str:
    """About 15 lines a transaction, skewed to the low product numbers, with kits of three and a pair of substitutes."""
    uniform = "hash(tid * 64 + line) % 1000003 / 1000003"
    return f"""
        CREATE TABLE t AS
        SELECT tid, 'product ' || number AS item,
            CASE WHEN draw % 3 = 0 THEN 2 + draw % 5 ELSE 1 END::INTEGER AS quantity
        FROM (
            SELECT tid, (pow({uniform}, 2.5) * {products - 1})::BIGINT AS number, hash(tid * 64 + line + 28) AS draw
            FROM range({transactions}) AS _(tid), range(28) AS __(line) WHERE line <= hash(tid * 64 + 56) % 28
            UNION ALL
            SELECT tid, {products} - 1 - (hash(tid * 64 + 57) % 100)::BIGINT * 3 - line, hash(tid * 64 + 58)
            FROM range({transactions}) AS _(tid), range(3) AS __(line) WHERE hash(tid * 64 + 59) % 20 = 0
            UNION ALL
            SELECT tid, {products} // 2 + (hash(tid * 64 + 60) % 2)::BIGINT, 1
            FROM range({transactions}) AS _(tid) WHERE hash(tid * 64 + 61) % 10 < 9
        )
        ORDER BY tid;
        CREATE TABLE tree AS
        SELECT 'product ' || range AS item,
            'aisle ' || hash(range) % 1000 // 40 AS level1, 'shelf ' || hash(range) % 1000 AS level2
        FROM range({products})
    """


_SHOPS = {
    "online_retail": f"""
        CREATE TABLE t AS SELECT InvoiceNo AS tid, Description AS item, Quantity AS quantity
        FROM '{DATA}/tables/online_retail.csv.gz' WHERE Quantity > 0;
        -- It has no taxonomy, so a description's last two words stand in for one.
        CREATE TABLE tree AS SELECT item, words[-1] AS level1, words[-2] AS level2
        FROM (SELECT DISTINCT item, string_split(trim(item), ' ') AS words FROM t)
    """,
    "groceries": f"""
        CREATE TABLE t AS SELECT basket AS tid, item FROM '{DATA}/tables/groceries.csv.gz';
        CREATE TABLE tree AS FROM '{DATA}/tables/groceries_taxonomy.csv.gz'
    """,
    "shop": _generated(100_000, 70_000),
    "shop / 10": _generated(10_000, 70_000),
}


@lru_cache(2)
def load_shop(name: str) -> duckdb.DuckDBPyConnection:
    return sqlmine.connect().execute(_SHOPS[name])
