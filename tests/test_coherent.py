"""What coherent rules and taxonomies find, and what they refuse."""

import random

import pytest

from sqlmine import shop
from tests.cli_helpers import folder, succeed  # noqa: F401
from tests.helpers import call, load, refusal, spelled

SHOP = {"src": "sales", "taxonomy": "products", "levels": ["department", "shelf"]}
TREE = {"taxonomy": "tree", "levels": ["aisle"]}


def found(con, columns="sign", **arguments):
    rows = con.execute(f"SELECT antecedent, consequent[1], {columns} FROM {call('coherent_rules', **arguments)}")
    return {(*left, right): rest[0] if len(rest) == 1 else tuple(rest) for left, right, *rest in rows.fetchall()}


@pytest.fixture
def small(con):
    """Two aisles, each with a shelf of the same name."""
    load(con, spelled("pq*3 r*4 s"))
    con.execute(
        "CREATE TABLE tree AS FROM (VALUES ('p', 'a', 'x'), ('q', 'b', 'x'), ('r', NULL, NULL)) "
        "AS _(item, aisle, shelf)"
    )
    return con


@pytest.mark.parametrize("quantity_col", [None, "quantity"])
def test_the_planted_rules_are_found(con, quantity_col):
    con.register("sales", shop.sales())
    con.register("products", shop.products())
    rules = found(con, "sign, rare_generalized", **SHOP, quantity_col=quantity_col)
    label = "=low" if quantity_col else ""
    assert rules[f"mains > meat{label}", f"mains > meat-free{label}"] == ("negative", True)
    assert rules[f"household > fuel{label}", f"household > firelighters{label}"] == ("positive", True)
    high = "=high" if quantity_col else ""
    assert rules[f"drinks > alcohol > gin{high}", f"drinks > cold > tonic{high}"] == ("positive", False)
    assert not any("charcoal" in item or "tofu" in item for rule in rules for item in rule)


def test_independent_items_give_no_rule(con):
    generator = random.Random(0)
    load(con, [[item for item in range(30) if generator.random() < 0.01 + item / 80] for _ in range(2000)])
    assert found(con) == found(con, exhaustive=True, max_length=3) == {}


def test_common_items_that_never_meet_give_a_negative_rule(con):
    load(con, spelled("p*45 q*40 z*15"))
    columns = "sign, q1, q2, q3, q4, count, consequent_count, confidence, lift"
    assert found(con, columns)["p", "q"] == ("negative", 0, 45, 40, 15, 45, 60, 1, pytest.approx(100 / 60))


def test_min_count_keeps_out_a_chance_meeting(con):
    load(con, spelled("pq*4 rs*5 z*991"))
    positive = {rule for rule, sign in found(con).items() if sign == "positive"}
    assert positive == {("r", "s"), ("s", "r")}
    assert ("p", "q") in found(con, min_count=0)
    assert ("p", "q") in found(con, min_count=4)
    assert ("p", "q") not in found(con, min_count=4.000000001)


def test_a_negative_rule_may_have_a_consequent_under_min_count(con):
    load(con, spelled("p*97 q*2 z"))
    assert found(con, "sign, q2, q3", min_count=5) == {("p", "q"): ("negative", 97, 2)}


def test_a_rule_is_found_that_lies_mostly_in_the_largest_of_many_small_transactions(con):
    load(con, spelled("pqz*10 pq*6 p*14 q*14 z*3000"))
    rules = found(con, "sign, q1, q2, q3")
    assert rules["p", "q"] == rules["q", "p"] == ("positive", 16, 14, 14)


def test_terms_are_checked_when_every_item_is_too_rare(con):
    con.execute("CREATE TABLE t AS SELECT range AS tid, 'p' || range AS item, 1 AS quantity FROM range(9)")
    con.execute("CREATE TABLE shapes AS WITH wide AS (SELECT tid AS zz FROM t) FROM fuzzy_terms('wide')")
    assert "the attribute 'zz'" in refusal(con, f"FROM {call('coherent_rules', terms='shapes', min_count=5)}")


def test_suggested_terms_are_those_of_fuzzy_terms(con):
    con.execute(
        "CREATE TABLE t AS SELECT range AS tid, unnest(['p', 'q']) AS item, range % 17 + 1 AS quantity FROM range(50)"
    )
    con.execute("CREATE VIEW wide AS SELECT quantity AS p, quantity AS q FROM t WHERE item = 'p'")
    con.execute("CREATE TABLE shapes AS FROM fuzzy_terms('wide')")
    assert found(con, "q1, q2, q3, q4") == found(con, "q1, q2, q3, q4", terms="shapes") != {}


def test_bare_items_keep_their_type(con):
    load(con, [[9007199254740993, 10, 9]] * 3 + [[]] * 4)
    assert found(con, "count", consequent_items=[9007199254740993])[9, 10, 9007199254740993] == 3
    assert con.sql("SELECT antecedent, count FROM coherent_rules('t')").types == ["BIGINT[]", "BIGINT"]


def test_one_name_under_two_parents_stays_two_nodes(small):
    rules = found(small, taxonomy="tree", levels=["AISLE", "Shelf"], consequent_items=["b > x"])
    assert rules["a > x", "b > x"] == "positive"


def test_no_transaction_is_lost(small):
    small.execute(
        "CREATE TABLE u AS FROM (VALUES (1, 'p', 2), (1, 'p', 3), (2, 'p', -1), (3, 'r', 1), (4, 'new', 1), "
        "(5, NULL, 1), (NULL, 'p', 1)) AS _(tid, item, quantity)"
    )
    assert small.execute(f"FROM {call('rollup_items', 'u', **TREE)} ORDER BY tid, level").fetchall() == [
        (1, "a", 1, 5), (1, "a > p", 2, 5), (2, "a", 1, -1), (2, "a > p", 2, -1), (3, "(unknown)", 1, 1),
        (3, "(unknown) > r", 2, 1), (4, "(unknown)", 1, 1), (4, "(unknown) > new", 2, 1), (5, None, None, None),
    ]  # fmt: skip
    small.execute("INSERT INTO u VALUES (1, 'q', 1)")
    assert found(small, "antecedent_count, total", src="u", **TREE)["a=medium", "b=medium"] == (1, 5)


def test_numbers_meet_the_taxonomy_whatever_their_type(con):
    load(con, [[7]])
    con.execute("CREATE TABLE tree AS SELECT 7::DOUBLE AS Item, 'a' AS aisle")
    assert con.execute(f"SELECT max(item) FROM {call('rollup_items', **TREE)}").fetchall() == [("a > 7",)]


def test_a_categorical_item_keeps_its_whole_name(con):
    con.execute("CREATE TABLE t AS SELECT 1 AS tid, 'USB 2.0'::ENUM('USB 2.0') AS item")
    con.execute("CREATE TABLE tree AS SELECT 'USB 2.0' AS item, 'a' AS aisle")
    assert con.execute(f"SELECT max(item) FROM {call('rollup_items', **TREE)}").fetchall() == [("a > USB 2.0",)]


@pytest.mark.parametrize("function", ["coherent_rules", "rollup_items", "association_rules"])
def test_bad_taxonomies(small, function):
    def refused(**arguments):
        message = refusal(small, f"SELECT count(*) FROM {call(function, **TREE | arguments)}")
        assert f"{function}: " in message
        return message

    small.execute("CREATE TABLE nothing AS FROM t LIMIT 0; CREATE VIEW renamed AS SELECT item AS sku, aisle FROM tree")
    assert small.execute(f"FROM {call(function, 'nothing', **TREE)}").fetchall() == []
    assert "lacks: [isle]. Make each one of: item, aisle, shelf" in refused(levels=["isle", "shelf"])
    assert "names no column" in refused(levels=None)
    assert "repeats a column" in refused(levels=["aisle", "item"])
    assert "levels := aisle" in refused(levels="aisle")
    assert "Rename one of: sku, aisle" in refused(taxonomy="renamed")
    assert "tid_col := 'basket'" in refused(tid_col="basket")
    assert "sku" in refused(item_col="sku")
    assert "tid_col := 'basket'" in refused(src="nothing", tid_col="basket")
    small.execute("INSERT INTO tree VALUES ('p', 'a', 'y')")
    assert small.execute(f"FROM {call(function, **TREE)}").fetchall()
    assert "'p' ('a > x' and 'a > y')" in refused(levels=["aisle", "shelf"])


@pytest.mark.parametrize("function", ["coherent_rules", "association_rules"])
@pytest.mark.parametrize(
    ("arguments", "expected"),
    [
        ({"consequent_items": ["p", "pp", "zz"]}, "does not hold: 'pp'; 'zz'."),
        ({"consequent_items": ["x"]}, "'x' may be 'a > x' or 'b > x'"),
        ({"taxonomy": None}, "Give both or neither"),
        ({"max_length": 1}, "leaves no room"),
        ({"max_results": 2}, "max_results := 2"),
    ],
)
def test_bad_arguments(small, function, arguments, expected):
    arguments = {"taxonomy": "tree", "levels": ["aisle", "shelf"]} | arguments
    assert expected in refusal(small, f"FROM {call(function, **arguments)} WHERE count > 100")


@pytest.mark.parametrize(
    ("columns", "arguments", "expected"),
    [
        ("'many' AS quantity", {}, "holds many for the item"),
        ("'NaN'::DOUBLE AS quantity", {}, "Give finite numbers"),
        ("2 AS degree", {}, "Give degrees from 0 to 1"),
        ("1 AS degree, 1 AS quantity", {}, "Set one to NULL"),
        ("tid AS attribute", {}, "has two attributes"),
        ("1 AS amount", {"quantity_col": "amounts"}, "is not a column"),
        ("1 AS amount", {"terms": "shapes"}, "there are none"),
        ("1 AS quantity", {"terms": "shapes"}, "the attribute 'zz'"),
        ("1 AS quantity", {"exhaustive": "maybe"}, "true or false"),
        ("1 AS quantity", {"min_count": "few"}, "min_count := few"),
    ],
)
def test_bad_lines_and_terms(small, columns, arguments, expected):
    small.execute(f"CREATE VIEW u AS SELECT *, {columns} FROM t")
    small.execute("CREATE TABLE shapes AS SELECT 'zz' AS attribute, 'some' AS label, 0 AS a, 1 AS b, 2 AS c, 3 AS d")
    assert expected in refusal(small, f"FROM {call('coherent_rules', 'u', **arguments)}")


@pytest.mark.usefixtures("capped")
def test_an_explosion_is_refused_before_it_happens(con):
    load(con, [list(range(40)), [], []])
    assert "max_results := 25000000 rules" in refusal(con, "FROM coherent_rules('t')")
    assert len(found(con, max_length=2, max_results=40 * 39)) == 40 * 39


def test_the_command_says_what_to_try(folder):  # noqa: F811
    (folder / "tree.csv").write_text("item,aisle\ntea,drinks\n")
    assert "Try --taxonomy with --levels" in succeed("coherent-rules lines.csv").stderr
    assert "lacks 1 item, such as 'jam'" in succeed("rollup-items lines.csv --taxonomy tree.csv --levels aisle").stderr


def test_real_order_lines(con, data):
    con.execute(f"CREATE TABLE t AS FROM '{data}/tables/online_retail.csv.gz' WHERE Quantity > 0")
    pink, green = "PINK REGENCY TEACUP AND SAUCER", "GREEN REGENCY TEACUP AND SAUCER"
    cells = con.execute(
        "SELECT [sum(x * y), sum(x * (1 - y)), sum((1 - x) * y), sum((1 - x) * (1 - y))] FROM (SELECT "
        "count_if(Description = ?).sign() AS x, count_if(Description = ?).sign() AS y FROM "
        "(SELECT InvoiceNo, coalesce(Description, '') AS Description FROM t) GROUP BY InvoiceNo)",
        [pink, green],
    ).fetchall()[0][0]
    columns = {"tid_col": "InvoiceNo", "item_col": "Description", "quantity_col": None}
    assert found(con, "[q1, q2, q3, q4]", consequent_items=[green], **columns)[pink, green] == cells


def test_a_line_of_degree_0_is_not_rolled_up(con):
    con.execute(
        "CREATE TABLE graded AS FROM (VALUES (1, 'gel', 0.5), (1, 'ink', 0), (2, 'ink', 0)) _(tid, item, degree)"
    )
    con.execute("CREATE TABLE kinds AS FROM (VALUES ('gel', 'pen'), ('ink', 'pen')) _(item, kind)")
    rolled = con.sql("FROM rollup_items('graded', 'kinds', levels := ['kind']) ORDER BY ALL").fetchall()
    assert rolled == [(1, "pen", 1, 1), (1, "pen > gel", 2, 1), (2, None, None, None)]
