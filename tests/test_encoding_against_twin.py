"""Keys of any size and spread, through the packing of lines and back."""

import random
from collections import defaultdict

import pyarrow as pa
import pytest

from tests.helpers import itemsets, refusal
from tests.twins import itemsets as twin

EDGES = [sign * 2**power + step for sign in (1, -1) for power in (8, 31, 32, 55, 56) for step in (-1, 0, 1)]
KEYS = {
    "close": lambda rng, count: rng.sample(range(1000, 1000 + 2 * count), count),
    "negative": lambda rng, count: rng.sample(range(-count, count), count),
    "spread": lambda rng, count: rng.sample(range(10**12), count),
    "edges": lambda rng, count: [-(2**63), 2**63 - 1, *EDGES, *(rng.getrandbits(64) - 2**63 for _ in range(count))],
    "highest": lambda rng, count: list(range(2**63 - count, 2**63)),
    "text": lambda rng, count: [f"key {key}" for key in range(count)],
}


@pytest.mark.parametrize("items", KEYS)
@pytest.mark.parametrize("tids", KEYS)
@pytest.mark.parametrize("threads", [1, 5])
def test_keys(con, tids, items, threads):
    con.execute(f"SET threads = {threads}")
    rng = random.Random(tids + items)
    products = [*KEYS[items](rng, 12), None]
    lines = [(tid, rng.choice(products)) for tid in KEYS[tids](rng, 3000) for _ in range(rng.randint(1, 4))]
    rng.shuffle(lines)
    baskets = defaultdict(set)
    for tid, item in lines:
        baskets[tid] |= {item} - {None}
    con.register("t", pa.table(list(zip(*lines, strict=True)), names=["tid", "item"]))
    assert itemsets(con, min_count=3) == twin.frequent(list(baskets.values()), 3)
    con.execute("CREATE VIEW with_degrees AS SELECT *, 1.0 AS degree FROM t")
    assert itemsets(con, src="with_degrees", min_count=3) == itemsets(con, min_count=3)
    totals = con.execute("SELECT DISTINCT round(count / support) FROM frequent_itemsets('t')").fetchall()
    assert totals == [(len(baskets),)]


def test_arrow_views(con):
    con.execute("SET arrow_output_version = '1.4'; SET produce_arrow_string_view = true")
    con.execute("SET arrow_output_list_view = true; CREATE TABLE t AS FROM (VALUES (1, 'a'), (2, 'a')) AS _(tid, item)")
    assert itemsets(con) == {("a",): 2}


def test_lines_count_against_the_memory_limit(con):
    con.execute("SET threads = 1; SET memory_limit = '36MB'")
    con.execute("CREATE VIEW t AS SELECT range AS tid, 1 AS item FROM range(2_500_000)")
    assert "needs more than the memory_limit" in refusal(con, "FROM frequent_itemsets('t')")


@pytest.mark.parametrize("amounts", [(3, 5, 1000), (0.01, 2.5, 7), (0.000001, 1, 9), (-4, 2e9, 0.5), (1, 1e9, 8e8)])
def test_utilities_survive_packing_in_steps(con, amounts):
    con.execute(
        "CREATE TABLE priced AS SELECT 1 AS tid, unnest(range(3)) AS item, unnest($1::DOUBLE[]) AS utility", [amounts]
    )
    found = con.sql("SELECT items[1], utility FROM utility_itemsets('priced', min_utility := 1e-6, max_length := 1)")
    assert dict(found.fetchall()) == {item: amount for item, amount in enumerate(amounts) if amount > 0}
