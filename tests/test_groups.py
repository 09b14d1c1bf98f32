import random

import pyarrow as pa
import pytest

from tests.helpers import call, refusal


@pytest.fixture
def shops(con):
    """Tids repeat between shops. One shop is large, one is NULL, and one sold nothing."""
    rng = random.Random(1)
    sizes = {"large": 600, None: 30, **{f"shop {number}": rng.randint(1, 40) for number in range(12)}}
    rows = [
        {"My Shop": shop, "tid": tid, "item": f"i{item}", "share": rng.choice([0.5, 1]), "kind": item % 7 or None}
        for shop, size in sizes.items()
        for tid in range(size)
        for item in rng.sample(range(6), 2) + rng.sample(range(6, 300), 1)
    ]
    con.register("t", pa.Table.from_pylist([*rows, {"My Shop": "idle", "tid": 0}]))
    return [*sizes, "idle"]


@pytest.mark.parametrize("threads", [1, 3])
@pytest.mark.parametrize(
    ("function", "arguments"),
    [
        ("frequent_itemsets", {"min_support": 0.1, "attribute_col": "kind"}),
        ("closed_itemsets", {"min_count": 2, "degree_col": "share"}),
        ("utility_itemsets", {"min_share": 0.02, "utility_col": "share"}),
        ("maximal_itemsets", {"min_support": 0.2}),
        ("association_rules", {"min_support": 0.05, "consequent_items": ["i1", "i2"], "degree_col": "share"}),
        ("association_rules", {"top_k": 100_000, "min_improvement": 0}),
    ],
)
def test_each_group_is_mined_as_if_alone(con, shops, function, arguments, threads):
    con.execute(f"SET threads = {threads}")
    together = con.sql(f"FROM {call(function, group_col='my shop', **arguments)}")
    one = 'WITH one AS (FROM t WHERE "My Shop" IS NOT DISTINCT FROM $1)'
    alone = f"{one} SELECT $1, * FROM {call(function, 'one', **arguments)}"
    expected = [row for shop in shops for row in con.execute(alone, [shop]).fetchall()]
    assert together.columns[0] == "My Shop"
    assert expected and sorted(together.fetchall(), key=repr) == sorted(expected, key=repr)


def test_each_group_has_its_own_top_k(con, shops):
    query = f'SELECT "My Shop", count(*) FROM {call("frequent_itemsets", group_col="My Shop", top_k=3)} GROUP BY ALL'
    assert dict(con.sql(query).fetchall()) == dict.fromkeys(shops[:-1], 3)


def test_a_null_group_col_is_no_grouping(con, shops):
    grouped, plain = (
        con.sql(f"FROM {call('frequent_itemsets', min_count=50, **more)} ORDER BY ALL")
        for more in ({"group_col": None}, {})
    )
    assert (grouped.columns, grouped.fetchall()) == (plain.columns, plain.fetchall())


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        ({"group_col": "Support"}, "group_col := 'Support' is also a column of the result"),
        ({"group_col": "month"}, "group_col := 'month' is not a column of the source"),
        ({"group_col": "My Shop", "top_k": 10, "max_results": 50}, "more than max_results := 50"),
    ],
)
def test_refusals(con, shops, arguments, words):
    query = f"WITH s AS (SELECT *, 1 AS support FROM t) FROM {call('frequent_itemsets', 's', **arguments)}"
    assert words in refusal(con, query)
