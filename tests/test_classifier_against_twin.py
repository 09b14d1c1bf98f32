import pytest
from pytest import approx

from tests.classifier_helpers import CRISP, NUMERIC, fetch, random_rows, store, train
from tests.twins import classifier as twin

ODD_ROWS = [
    {"colour": "mauve", "size": "XL", "member": None, "age": -5, "score": float("inf"), "class": None},
    {"colour": "red", "size": "S", "member": True, "age": 500, "score": float("nan"), "class": "a"},
    dict.fromkeys([*CRISP, *NUMERIC, "class"]),
]
TERMS = """CREATE TABLE terms AS FROM (VALUES
    ('age', 'young', NULL, NULL, 24, 24), ('age', 'middle', 22, 26, 30, 36), ('age', 'old', 31, 31, NULL, NULL)
) AS v(attribute, label, a, b, c, d)"""


def check_predictions(con, model, rows):
    store(con, "new", rows)
    for row, ours in zip(rows, fetch(con, "FROM classify('new', 'm')"), strict=True):
        class_, chances, ranking = twin.predict(model, row)
        assert ours["predicted"] == class_
        assert ours["probabilities"] == approx(chances)
        assert ours["probability"] == approx(chances[class_])
        assert ours["rule_ids"] == [rule_id for rule_id, *_ in ranking]


@pytest.mark.parametrize("seed", range(9))
def test_boosted_predictions_and_measures(con, seed):
    rows = random_rows(seed, 600 if seed > 5 else None)
    store(con, "t", rows)
    con.execute(TERMS)
    settings = [{}, {"terms": "terms"}, {"max_length": 5, "sample_rows": 200}][seed % 3]
    model = train(con, **settings)
    check_predictions(con, model, random_rows(seed + 100) + ODD_ROWS)

    known = [row for row in rows if row["class"]]
    for rule in model:
        hits = sum(twin.degree(rule, row) for row in known if row["class"] == rule["class"])
        assert rule["support"] == approx(hits / len(known))
        assert rule["confidence"] == approx(hits / sum(twin.degree(rule, row) for row in known))


@pytest.mark.parametrize("seed", range(3))
def test_boosted_weights_are_near_the_likeliest(con, seed):
    """At the optimum, what the rows pull a weight up by is what the ridge, 3 at most, pulls it down by."""
    rows = [row for row in random_rows(seed, 300) if row["class"]]
    store(con, "t", rows)
    model = train(con, max_rules=8)
    chances = [twin.predict(model, row)[1] for row in rows]
    rules = [rule for rule in model if rule["stage"] == "boosted"]
    assert rules
    for rule in rules:
        errors = [(row["class"] == rule["class"]) - p[rule["class"]] for row, p in zip(rows, chances, strict=True)]
        pull = sum(twin.degree(rule, row) * error for row, error in zip(rows, errors, strict=True))
        assert 0 < pull / rule["weight"] < 3.05


@pytest.mark.parametrize("seed", range(12))
def test_two_stage_training_and_predictions(con, seed):
    rows = random_rows(seed)
    store(con, "t", rows)
    labels = [["low", "high"], ["s", "m", "l"], ["s", "m", "ml", "l"]][seed // 2 % 3]
    support, confidence = [0.02, 0.05, 0.1, 0][seed % 4], [0.6, 0.5, 0.75][seed % 3]
    left_out = {9: NUMERIC, 10: CRISP, 11: ["age"]}.get(seed, [])
    model = train(
        con, method="two_stage", labels=labels, min_support=support, min_confidence=confidence, exclude_cols=left_out
    )
    crisp, numeric = ([name for name in names if name not in left_out] for names in (CRISP, NUMERIC))
    expected = twin.train_two_stage(rows, crisp, numeric, labels, support, confidence)

    classes = [rule["class"] for rule in model if rule["stage"] == "default"]
    rules = [rule for rule in model if rule["stage"] != "default"]
    assert len(rules) == len(expected) > 0
    for rule in rules:
        conditions = frozenset((c["attribute"], c["label"] or c["categories"][0]) for c in rule["conditions"])
        weight, rule_support, shares = expected.pop((rule["stage"], conditions))
        assert [rule["weight"], rule["support"], *rule["shares"]] == approx([weight, rule_support, *shares], abs=1e-9)
        assert rule["confidence"] == approx(shares[classes.index(rule["class"])])
    check_predictions(con, model, random_rows(seed + 100) + ODD_ROWS)
