import math
import random

import pyarrow as pa
import pytest
from scipy import stats

from tests.helpers import call, load, refusal, spelled
from tests.twins import rules_in_use as twin

COUNTS = "count, antecedent_count, consequent_count"


@pytest.fixture(params=range(6))
def case(request, con):
    """More items than have a bit of their own, unknown items, empty sides and baskets, and repeated lines."""
    rng, is_fuzzy = random.Random(request.param), request.param % 2
    name = (lambda item: item) if request.param % 3 else (lambda item: f"it's, {item}")
    weights = [1 / (item + 2) for item in range(150)]

    def draw(size):
        return sorted({name(item) for item in rng.choices(range(150), weights, k=size)})

    baskets = [
        {item: rng.choice([0, 0.3, 0.75, 1]) if is_fuzzy else 1 for item in draw(rng.randint(0, 30))}
        for _ in range(200)
    ]
    lines = [
        {"tid": tid, "item": item, "degree": degree}
        for tid, basket in enumerate(baskets)
        for item, degree in basket.items() or [(None, 0)]
    ]
    table = pa.Table.from_pylist(lines + lines[:20])
    con.register("t", table if is_fuzzy else table.drop_columns("degree"))
    sides = {(tuple(draw(rng.randint(0, 3))), (name(rng.choice([999, *range(150)])),)) for _ in range(400)}
    sides |= {(tuple(draw(1)), tuple(draw(2))) for _ in range(5)}
    rules = [
        {
            "antecedent": left,
            "consequent": right,
            "confidence": rng.choice([0.5, 1]),
            "lift": rng.random(),
            "sign": rng.choice(["positive", "positive", "negative"]),
        }
        for left, right in sorted(sides)
        if not set(left) & set(right)
    ]
    con.register("r", pa.Table.from_pylist(rules))
    return baskets, rules


@pytest.mark.parametrize("t_norm", ["min", "product"])
def test_scores_match_the_twin(con, case, t_norm):
    baskets, rules = case
    query = f"SELECT antecedent, consequent, sign, total, {COUNTS} FROM score_rules('t', 'r', t_norm := '{t_norm}')"
    found = {(tuple(row[0]), tuple(row[1]), row[2]): row[3:] for row in con.sql(query).fetchall()}
    assert len(found) == len(rules)
    for rule in rules:
        left, right, sign = rule["antecedent"], rule["consequent"], rule["sign"]
        expected = twin.counts(baskets, left, right, sign == "negative", t_norm)
        assert found[left, right, sign] == pytest.approx((len(baskets), *expected), abs=1e-9)


def test_recommendations_match_the_twin(con, case):
    baskets, rules = case
    usable = [tuple(rule.values())[:4] for rule in rules if rule["sign"] == "positive" and len(rule["consequent"]) == 1]
    query = "WITH s AS (FROM r WHERE len(consequent) = 1) FROM recommend('t', 's', per_tid := 4) ORDER BY tid, rank"
    expected = [
        (tid, item, rank, confidence, lift, list(antecedent))
        for tid, basket in enumerate(baskets)
        for rank, (item, confidence, lift, antecedent) in enumerate(twin.recommendations(basket, usable, 4), 1)
    ]
    assert con.sql(query).fetchall() == expected


@pytest.mark.parametrize("t_norm", ["min", "product"])
def test_scoring_the_training_data_gives_back_the_mined_rules(con, case, t_norm):
    con.execute(f"CREATE TABLE mined AS FROM {call('association_rules', min_count=8, t_norm=t_norm)}")
    mined = con.sql("FROM mined ORDER BY ALL")
    scored = con.sql(f"FROM score_rules('t', 'mined', t_norm := '{t_norm}') ORDER BY ALL")
    assert (scored.columns, scored.types) == (mined.columns, mined.types)
    for ours, theirs in zip(scored.fetchall(), mined.fetchall(), strict=True):
        assert ours[:2] == theirs[:2] and ours[2:] == pytest.approx(theirs[2:], abs=1e-9)


def test_an_item_is_recommended_once_and_only_where_it_is_lacking(con):
    load(con, spelled("wxy*4 wx*2 xy*2"))
    load(con, spelled("wy wx"), "carts")
    query = "WITH r AS (FROM association_rules('t', min_count := 1, min_confidence := 0.9)) "
    assert con.sql(query + "SELECT tid, item, rank FROM recommend('carts', 'r')").fetchall() == [(0, "x", 1)]


def test_rules_saved_as_csv_still_work(con, tmp_path):
    load(con, [["salt, coarse", "007"], ["salt, coarse"], ["o'clock"]])
    con.execute(f"COPY (FROM association_rules('t', min_count := 1)) TO '{tmp_path}/r.csv'")
    assert con.sql(f"SELECT tid, item, antecedent FROM recommend('t', '{tmp_path}/r.csv')").fetchall() == [
        (1, "007", ["salt, coarse"])
    ]


@pytest.mark.parametrize(("ours", "theirs"), [("INTEGER", "DOUBLE"), ("DOUBLE", "DECIMAL(4, 2)")])
def test_numbers_meet_the_rules_whatever_their_type(con, ours, theirs):
    con.execute(f"CREATE TABLE t AS SELECT unnest([1, 1, 2]) AS tid, unnest([7, 8, 7])::{ours} AS item")
    con.execute(
        f"CREATE TABLE r AS SELECT unnest([[7], [6.9]])::{theirs}[] AS antecedent, [8]::{theirs}[] AS consequent, "
        "unnest([0.5, 1]) AS confidence, 1 AS lift"
    )
    assert sorted(con.sql(f"SELECT {COUNTS} FROM score_rules('t', 'r')").fetchall()) == [(0, 0, 1), (1, 2, 1)]
    assert con.sql("SELECT tid, item, confidence FROM recommend('t', 'r')").fetchall() == [(2, 8, 0.5)]


def test_a_rule_with_no_confidence_is_recommended_last(con):
    load(con, spelled("a"))
    con.execute("SET default_null_order = 'nulls_first'")
    con.execute(
        "CREATE TABLE r AS SELECT ['a'] AS antecedent, unnest([['b'], ['c']]) AS consequent, "
        "unnest([NULL, 0.5]) AS confidence, confidence AS lift"
    )
    assert con.sql("SELECT item FROM recommend('t', 'r', per_tid := 1)").fetchall() == [("c",)]


def test_no_transactions_give_counts_of_0_and_no_ratios(con):
    load(con, spelled("ab"))
    query = "WITH r AS (FROM association_rules('t', min_count := 1)), none AS (FROM t LIMIT 0) "
    rows = con.sql(query + "SELECT support, confidence, lift, count, total FROM score_rules('none', 'r')").fetchall()
    assert rows == [(None, None, None, 0, 0)] * 2


def measures(con, *tables):
    """Each table is its cells: both, only the antecedent, only the consequent, neither."""
    rows = [
        {"id": number, "Count": a, "antecedent_count": a + b, "consequent_count": a + c, "total": a + b + c + d}
        for number, (a, b, c, d) in enumerate(tables)
    ]
    con.register("r", pa.Table.from_pylist(rows))
    return con.sql("FROM rule_measures('r') ORDER BY id").to_arrow_table().to_pylist()


def test_tests_of_significance_match_scipy(con):
    rng = random.Random(0)
    tables = [[rng.randint(1, largest) for _ in range(4)] for largest in (3, 20, 500) for _ in range(60)]
    tables += [[rng.randint(9_700, 10_300) for _ in range(4)] for _ in range(20)]
    tables += [[rng.randint(1, 30), rng.randint(1, 900), rng.randint(1, 900), 80_000] for _ in range(30)]
    tables += [[0, 3, 4, 5], [3, 0, 4, 5], [3, 4, 5, 0], [7, 0, 0, 9]]
    for (a, b, c, d), row in zip(tables, measures(con, *tables), strict=True):
        odds, p_value = stats.fisher_exact([[a, b], [c, d]], alternative="greater")
        chi_squared = stats.chi2_contingency([[a, b], [c, d]], correction=False).statistic
        assert row["p_value"] == pytest.approx(p_value, rel=1e-9, abs=0)
        assert (row["odds_ratio"], row["chi_squared"]) == pytest.approx((odds, chi_squared), rel=1e-9)


def test_measures_match_mlxtend(con):
    patterns = pytest.importorskip("mlxtend.frequent_patterns")
    rng = random.Random(1)
    load(con, [[item for item in "abcde" if rng.random() < 0.5] or ["f"] for _ in range(90)])
    matrix = con.sql("PIVOT t ON item USING count(*) > 0").df().drop(columns="tid")
    theirs = patterns.association_rules(patterns.apriori(matrix, 0.05, use_colnames=True), min_threshold=0.1)
    theirs = (
        theirs.rename(columns={"zhangs_metric": "zhang"}).set_index(["antecedents", "consequents"]).to_dict("index")
    )
    mined = call("association_rules", min_support=0.05, max_consequent_length=None)
    query = f"WITH r AS (FROM {mined}) FROM rule_measures('r')"
    ours = con.sql(query).to_arrow_table().to_pylist()
    assert len(ours) == len(theirs) > 50
    for row in ours:
        expected = theirs[frozenset(row["antecedent"]), frozenset(row["consequent"])]
        for name in ("leverage", "conviction", "jaccard", "kulczynski", "zhang"):
            assert row[name] == pytest.approx(expected[name], abs=1e-12), name


def test_counts_whose_products_pass_64_bits(con):
    a, b, c, d = 10**10 + 60_000, 10**10, 10**10, 10**10 + 1
    (row,) = measures(con, (a, b, c, d))
    chi_squared = (a + b + c + d) * (a * d - b * c) ** 2 / ((a + b) * (c + d) * (a + c) * (b + d))
    assert row["leverage"] == pytest.approx((a * d - b * c) / (a + b + c + d) ** 2, rel=1e-14, abs=0)
    assert row["chi_squared"] == pytest.approx(chi_squared, rel=1e-14)
    assert row["p_value"] == pytest.approx(stats.norm.sf(math.sqrt(chi_squared)), rel=1e-4)


def test_measures_at_the_edges(con):
    g_to_h, h_to_g, everywhere = measures(con, (2, 1, 0, 1), (2, 0, 1, 1), (4, 0, 0, 0))
    assert g_to_h["odds_ratio"] == h_to_g["conviction"] == math.inf
    assert g_to_h["cosine"] == pytest.approx(2 / math.sqrt(6))
    assert [everywhere[name] for name in ("conviction", "zhang", "chi_squared", "p_value")] == [None, None, None, 1]
    (fuzzy,) = measures(con, (1.5, 1, 1, 2))
    assert [fuzzy[name] for name in ("jaccard", "odds_ratio", "chi_squared", "p_value")] == [3 / 7, None, None, None]


@pytest.mark.parametrize("counts", ["NULL, 5, 6", "3, NULL, 6", "3, 5, NULL"])
def test_a_measure_of_an_unknown_count_is_null(con, counts):
    con.execute("CREATE TABLE r (count INT, antecedent_count INT, consequent_count INT, total INT)")
    con.execute(f"INSERT INTO r VALUES ({counts}, 20)")
    measured = con.sql("SELECT conviction, jaccard, cosine, kulczynski, zhang, p_value FROM rule_measures('r')")
    assert measured.fetchall() == [(None,) * 6]


def test_measuring_twice_replaces_the_measures(con):
    once = measures(con, (2, 1, 3, 4))
    assert con.sql("WITH m AS (FROM rule_measures('r')) FROM rule_measures('m')").to_arrow_table().to_pylist() == once


@pytest.mark.parametrize(
    ("query", "words"),
    [
        ("rule_measures('t')", "rule_measures: rules := 't' has no column count, antecedent_count"),
        ("rule_measures('odd')", "count 5.0, antecedent_count 2.0"),
        ("score_rules('t', 't')", "score_rules: rules := 't' has no column antecedent, consequent"),
        ("recommend('t', 't')", "recommend: rules := 't' has no column antecedent, consequent, confidence, lift"),
        ("score_rules('t', 'odd')", "has the antecedent tea."),
        ("score_rules('t', 'r', tid_col := 'basket')", "tid_col := 'basket' is not a column"),
        ("recommend('t', 'r', tid_col := 'basket')", "tid_col := 'basket' is not a column"),
        ("recommend('t', 'r', item_col := 'sku')", "item_col := 'sku' is not a column"),
        ("recommend('t', 'r', per_tid := 0)", "per_tid := 0 is not valid"),
        ("score_rules('t', 'r', t_norm := 'max')", "t_norm := max is not valid"),
    ],
)
def test_refusals(con, query, words):
    load(con, spelled("ab a"))
    con.execute("CREATE TABLE r AS FROM association_rules('t', min_count := 1)")
    con.execute("CREATE TABLE odd AS SELECT * REPLACE (5 AS count, 'tea' AS antecedent) FROM r WHERE confidence < 1")
    assert words in refusal(con, f"FROM {query}")
