import gzip

import pytest

from sqlmine import checkups
from tests.cli_helpers import fail, rows, succeed
from tests.helpers import call, known_answers, refusal

ALGORITHMS = ("auto", "tree", "list")
PROFITS = {"A": 5, "B": 2, "C": 1, "D": 2, "E": 3, "F": 5, "G": 1, "H": 1}
PAPER = ["A1 C10 D1", "B2 C4 E1 G2", "A2 B2 D6 E2 F1", "B4 C13 D3 E1", "A2 C6 E2 G5", "A6 B1 C1 D4 H2"]
# Without merged rows, the low thresholds of these dense files take from seconds to minutes.
SLOW_AS_LISTS = {"340000", "11000000", "100000", "44000"}


def store(con, lines):
    con.execute(f"CREATE OR REPLACE TABLE t AS FROM (VALUES {lines}) AS _(tid, item, utility)")


def utilities(con, **arguments):
    found = con.execute(f"SELECT items, utility FROM {call('utility_itemsets', **arguments)}").fetchall()
    return {"".join(map(str, items)): utility for items, utility in found}


@pytest.fixture
def paper(con):
    lines = [(tid, part[0], int(part[1:]) * PROFITS[part[0]]) for tid, row in enumerate(PAPER) for part in row.split()]
    store(con, ", ".join(map(str, lines)))
    return con


@pytest.mark.parametrize("algorithm", ALGORITHMS)
def test_the_papers_example(paper, algorithm):
    assert utilities(paper, min_utility=50, algorithm=algorithm) == {"AD": 67, "ABD": 66, "AC": 62, "ACD": 56, "A": 55}


def test_rules_are_counted_as_association_rules_counts_them(con):
    con.register("checkups", checkups.readings())
    con.register("ranges", checkups.reference_ranges())
    con.execute("CREATE TABLE t AS FROM fuzzify('checkups', terms := 'ranges', missing := 'fill')")
    differences = con.execute(
        "SELECT abs(u.count - a.count) + abs(u.lift - a.lift) + abs(u.support - a.support), antecedent || consequent "
        "FROM utility_rules('t', min_utility := 20) AS u "
        "LEFT JOIN association_rules('t', min_count := 1e-6) AS a USING (antecedent, consequent)"
    ).fetchall()
    assert len(differences) > 20
    assert all(difference < 1e-8 and "normal" not in str(items) for difference, items in differences)


@pytest.mark.parametrize("case", known_answers("utility"), ids=lambda case: f"{case['file']}-{case['value']}")
def test_known_answers(con, data, case):
    con.execute(f"CREATE TABLE t AS FROM read_spmf_utility('{data / case['file']}')")
    for algorithm in ALGORITHMS[: 2 if case["value"] in SLOW_AS_LISTS else 3]:
        query = call("utility_itemsets", algorithm=algorithm, **{case["parameter"]: int(case["value"])})
        found = con.execute(f"SELECT count(*), sum(utility), sum(len(items)) FROM {query}").fetchone()
        assert found == (int(case["rows"]), int(case["sum_utility"]), int(case["sum_length"])), algorithm


def test_a_refund_on_its_own_invoice_counts_only_there(con):
    store(con, "(1, 'a', 5), (1, 'b', 3), (2, 'a', -5)")
    assert utilities(con, top_k=9) == {"ab": 8, "b": 3}


@pytest.mark.parametrize("kind", ["FLOAT", "DOUBLE", "DECIMAL(9, 2)", "VARCHAR"])
def test_cents_meet_a_threshold_exactly(con, kind):
    store(con, f"(1, 'a', 0.7::{kind}), (2, 'a', 0.1::{kind})")
    assert (utilities(con, min_utility=0.8), utilities(con, min_utility=0.8000001)) == ({"a": 0.8}, {})


@pytest.mark.parametrize(
    ("large", "nearly", "left"),
    [("4000000000000.000001", "-4000000000000", 1e-6), ("4000000000001", "-3999999999999", 2)],
)
def test_large_decimals_and_integers_are_exact(con, large, nearly, left):
    store(con, f"(1, 'a', {large}), (2, 'a', {nearly})")
    assert utilities(con, top_k=1) == {"a": left}


def test_a_first_look_keeps_out_giant_invoices(con):
    con.execute(
        "CREATE TABLE t AS SELECT range // 4 AS tid, range % 4 AS item, 1 AS utility FROM range(1200) "
        "UNION ALL SELECT -1 - range % 2, 9, 1e6 FROM range(2)"
    )
    assert sorted(map(len, utilities(con))) == [1] * 4 + [2] * 6 + [3] * 4
    assert utilities(con, min_transactions=2)["9"] == 2e6
    assert utilities(con, top_k=2) == {"9": 2e6, "0123": 1200}


def test_ties_of_worthless_items_go_to_the_shorter(con):
    """Each of 2**60 supersets of item 0 earns as much as it does."""
    con.execute(
        "CREATE TABLE t AS SELECT 1 AS tid, range AS item, 9 * (item = 0)::INT AS utility FROM range(61) "
        "UNION ALL SELECT 1 + range, range, -1 FROM range(1, 61)"
    )
    found = con.execute("SELECT len(items), count(*) FROM utility_itemsets('t', top_k := 100) GROUP BY 1").fetchall()
    assert dict(found) == {1: 1, 2: 60, 3: 39}


@pytest.mark.parametrize("function", ["utility_itemsets", "utility_rules"])
@pytest.mark.parametrize("lines", ["(NULL::INT, 'a', 1)", "(1, NULL::VARCHAR, NULL)", "(1, 'a', 0), (1, 'b', -1)"])
def test_nothing_to_find(con, function, lines):
    store(con, lines)
    assert con.execute(f"FROM {function}('t')").fetchall() == []


@pytest.mark.parametrize("value", ["NULL", "'nan'::DOUBLE", "'-inf'::DOUBLE", "1e13"])
def test_a_bad_utility_names_its_place(con, value):
    store(con, f"(1, 'tea', 1), (7, 'jam', {value})")
    assert "for the item 'jam' of transaction 7" in refusal(con, "FROM utility_itemsets('t')")


@pytest.mark.usefixtures("capped")
def test_an_overflowing_sum(con):
    store(con, "(1, 'tea', 8e12), (1, 'tea', 8e12), (1, 'tea', 8e12)")
    assert "utility_itemsets: the values of utility_col add up to 2.4e+13" in refusal(con, "FROM utility_itemsets('t')")


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("min_utility := 0", "min_utility := 0 is not valid. Give a number above 0."),
        ("min_utility := -1", "min_utility := -1 is not valid"),
        ("min_share := 0", "min_share := 0 is not valid. Give a fraction above 0"),
        ("min_share := 5", "min_share := 5 is not valid"),
        ("min_share := 0.1, min_utility := 1", "are both given"),
        ("algorithm := 'fast'", "'auto', 'tree', 'list'"),
        ("utility_col := 'price'", "is not a column"),
        ("min_length := 4", "Set max_length too"),
        ("max_length := 1", "no room for a rule"),
    ],
)
def test_bad_arguments(paper, arguments, message):
    assert message in refusal(paper, f"FROM utility_rules('t', {arguments})")


@pytest.mark.parametrize("function", ["utility_itemsets", "utility_rules"])
@pytest.mark.usefixtures("capped")
def test_an_exploding_result_names_max_results(con, function):
    con.execute("CREATE TABLE t AS SELECT 1 AS tid, range AS item, 1 AS utility FROM range(200)")
    message = refusal(con, f"FROM {function}('t', min_utility := 150)")
    assert "max_results := 25000000" in message
    assert ("500,000,000 items in all" in message) == (function == "utility_rules")
    assert "max_results := 99" in refusal(con, f"FROM {function}('t', min_utility := 199, max_results := 99)")


def test_read_spmf_utility(con, tmp_path):
    path = tmp_path / "lines.txt.gz"
    path.write_bytes(gzip.compress(b"@ITEM=1=tea\n1  2 :1.5: 3 -1.5\n\n:0:\n9007199254740993:4:4\n"))
    found = con.execute(f"FROM read_spmf_utility('{path}') ORDER BY ALL").fetchall()
    assert found == [(2, 1, 3), (2, 2, -1.5), (3, None, None), (4, None, None), (5, 9007199254740993, 4)]


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("1 2:3:3", "has 2 items and 1 utilities"),
        ("1 2", "items:total:utilities"),
        ("x:1:1", "'x'"),
        ("1:1:nan", "'nan'"),
    ],
)
def test_a_bad_spmf_line_is_named(con, tmp_path, line, message):
    path = tmp_path / "lines.txt"
    path.write_text(f"1:1:1\n{line}\n")
    error = refusal(con, f"FROM read_spmf_utility('{path}')")
    assert f"line 2 of '{path}'" in error and message in error


@pytest.fixture
def invoices(tmp_path):
    """Every invoice has two of eight products, and postage that outweighs them."""
    path = tmp_path / "invoices.csv"
    lines = [f"{tid},p{item % 8},2,1.5" for tid in range(250) for item in (tid, tid + 1 + tid % 3)]
    path.write_text("\n".join(["tid,item,quantity,price", *lines, *(f"{tid},postage,1,9" for tid in range(250))]))
    return f"{path} --utility-col 'quantity * price'"


def test_the_command_takes_an_expression_and_explains_its_first_look(invoices):
    assert "--top-k 1000 --max-length 3 --min-transactions 3" in succeed(f"utility-itemsets {invoices}").stderr
    assert rows(f"utility-itemsets {invoices}")[0] == {
        "items": ["postage"],
        "utility": 2250,
        "share": 0.6,
        "transactions": 250,
    }
    assert "min-utility" in fail(f"utility-itemsets {invoices} --min-utility 0").replace("_", "-")


def test_an_item_in_most_results_is_pointed_out(invoices):
    assert "'postage' is in 17 of the 25 results" in succeed(f"utility-itemsets {invoices} --top-k 25").stderr
    assert "'postage' is in" in succeed(f"association-rules {invoices.split()[0]} --min-count 1").stderr
    assert "results." not in succeed(f"utility-itemsets {invoices} --where \"item <> 'postage'\"").stderr
    assert "results." not in succeed(f"utility-rules {invoices} --consequent-items postage").stderr
