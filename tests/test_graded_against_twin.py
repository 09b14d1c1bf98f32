import random
from fractions import Fraction

import pytest

from tests.graded_helpers import ALGORITHMS, LOGICS, as_floats, intents, load_context, matrix, pairs
from tests.helpers import call
from tests.twins import graded as twin


def random_context(rng, objects, items, degrees):
    density, tids = rng.uniform(0.2, 0.95), rng.sample(range(-5, 300 * objects), objects)
    names = rng.choice([list("pqrstuvwxy"), list(range(10)), [-4, 7, 907, 2**53 + 1, *range(20, 26)]])[:items]
    tids = rng.choice([tids, [f"object {tid}" for tid in tids]])
    return {tid: {item: rng.choice(degrees) if rng.random() < density else 0 for item in names} for tid in tids}


def check(con, context, logic, algorithm, with_parents=True, **arguments):
    load_context(con, context)
    least = Fraction(str(arguments.get("min_count", 0))) + Fraction(str(arguments.get("min_support", 0))) * len(context)
    expected = twin.concepts(context, logic, arguments.get("grades"), least)
    counts = {as_floats(intent): float(sum(degree for _, degree in extent)) for intent, extent in expected.items()}
    arguments |= {"logic": logic, "algorithm": algorithm}
    assert intents(con, **arguments) == counts

    rows = con.execute(f"FROM {call('graded_concepts', with_extent=True, with_parents=True, **arguments)}").fetchall()
    by_id = {concept_id: pairs(intent) for concept_id, intent, *_ in rows}
    assert sorted(by_id) == list(range(1, len(expected) + 1))
    assert {pairs(row[1]): row[2] for row in rows} == counts
    assert [row[3] for row in rows] == pytest.approx([row[2] / len(context) for row in rows])
    assert {pairs(row[1]): pairs(row[4]) for row in rows} == {as_floats(i): as_floats(e) for i, e in expected.items()}
    if with_parents:
        assert {pairs(row[1]): sorted(by_id[parent] for parent in row[5]) for row in rows} == {
            as_floats(intent): sorted(map(as_floats, above)) for intent, above in twin.parents(expected).items()
        }
    assert all(row[5] == sorted(row[5]) and (row[0] == 1) == (row[5] == []) for row in rows)
    return counts


@pytest.mark.parametrize("algorithm", ALGORITHMS)
@pytest.mark.parametrize("logic", LOGICS)
def test_small_contexts(con, logic, algorithm):
    rng = random.Random(f"{logic} {algorithm}")
    for _ in range(10):
        grades, objects = rng.choice([2, 3, 4, 5]), rng.randint(1, 7)
        context = random_context(rng, objects, rng.randint(1, 8 - grades), twin.even_chain(grades))
        threshold = rng.choice([{}, {}, {"min_count": 0}, {"min_count": rng.randint(1, 12) / 4}, {"min_support": 0.3}])
        check(con, context, logic, algorithm, grades=grades, **threshold)


@pytest.mark.parametrize("logic", LOGICS)
def test_degrees_as_they_are_and_rounded(con, logic):
    rng = random.Random(logic)
    uneven = [Fraction(text) for text in ("0.1", "0.25", "0.7", "1", "0.123456789" if logic == "goedel" else "0.5")]
    for algorithm in ALGORITHMS:
        context = random_context(rng, 5, 3 if logic == "goedel" else 2, uneven)
        check(con, context, logic, algorithm, min_count=rng.choice([0, 1.35]))
        check(con, context, logic, algorithm, grades=3)


@pytest.mark.parametrize("logic", LOGICS)
@pytest.mark.parametrize(
    ("objects", "items", "grades"), [(64, 3, 4), (65, 4, 3), (600, 3, 3), (150, 6, 2), (12, 10, 2)]
)
def test_contexts_that_span_several_vectors(con, logic, objects, items, grades):
    rng = random.Random(objects)
    context = random_context(rng, objects, items, twin.even_chain(grades))
    for algorithm, min_support in (("auto", 0), (rng.choice(ALGORITHMS[1:]), 0.05)):
        check(con, context, logic, algorithm, grades=grades, min_support=min_support)


@pytest.mark.parametrize("logic", LOGICS)
@pytest.mark.parametrize(("objects", "items", "density"), [(700, 9, 0.3), (1200, 7, 0.6), (20, 70, 0.08)])
def test_the_algorithms_agree_past_the_twin_s_reach(con, logic, objects, items, density):
    con.execute(
        f"CREATE TABLE t AS SELECT tid, item, (1 + hash(-100 * tid - item) % 2) / 2 AS degree "
        f"FROM range({objects}) AS _(tid), range({items}) AS __(item) "
        f"WHERE hash(100 * tid + item) % 100 < 100 * {density}"
    )
    summary = "count(*), sum(hash(intent, count)), count(DISTINCT concept_id), max(concept_id)"
    min_support = 0.4 if logic == "lukasiewicz" and items > 10 else 0
    calls = [call("graded_concepts", logic=logic, algorithm=name, min_support=min_support) for name in ALGORITHMS]
    [(rows, _, ids, last_id)] = {con.execute(f"SELECT {summary} FROM {query}").fetchone() for query in calls}
    assert rows == ids == last_id > 50


@pytest.mark.parametrize("min_count", [0.5, 3, 150])
@pytest.mark.parametrize("bags", [0, 200, 300])
def test_sparse_baskets_are_narrowed(con, monkeypatch, bags, min_count):
    con.execute(
        f"CREATE TABLE t AS SELECT tid, item, hash(-100 * tid - item) % 4 / 3 AS degree "
        f"FROM range(300) AS _(tid), range(40) AS __(item) WHERE hash(100 * tid + item) % 400 < item "
        f"UNION ALL SELECT range, -1, 0.5 FROM range({bags})"
    )
    query = call("graded_concepts", min_count=min_count, with_extent=True, with_parents=True)

    def lattice(sparsity):
        monkeypatch.setattr("sqlmine.udfs.graded.layout._SPARSITY", sparsity)
        rows = con.execute(f"FROM {query}").fetchall()
        by_id = {row[0]: pairs(row[1]) for row in rows}
        assert sorted(by_id) == list(range(1, len(rows) + 1))
        assert [row[0] for row in rows if not row[5]] == [1]
        return sorted((by_id[row[0]], row[2], pairs(row[4]), sorted(map(by_id.get, row[5]))) for row in rows)

    narrowed = lattice(0)
    assert {row[0]: row[1] for row in narrowed} == intents(con, min_count=min_count, algorithm="inclose4b")
    assert narrowed == lattice(10**6)


@pytest.mark.parametrize("algorithm", ALGORITHMS)
def test_the_paper_s_example(con, algorithm):
    context = matrix("0 0 1/2 0 1", "1 1/2 1/2 0 1/2", "1/2 1/2 0 1/2 1/2")
    goedel, lukasiewicz = (check(con, context, logic, algorithm) for logic in LOGICS)
    assert len(goedel) == len(lukasiewicz) == 13
    assert goedel.keys() != lukasiewicz.keys()


@pytest.mark.parametrize("algorithm", ALGORITHMS)
@pytest.mark.parametrize("logic", LOGICS)
def test_the_empty_extent_has_every_item(con, logic, algorithm):
    counts = check(con, matrix("0 0 1/2 1/2", "1/2 1/2 0 0"), logic, algorithm)
    assert counts[tuple((item, 1) for item in "abcd")] == 0


@pytest.mark.parametrize("algorithm", ALGORITHMS)
@pytest.mark.parametrize(
    "context", [{1: {}, 2: {}}, {1: {"a": 1}, 2: {}}, matrix("0 0"), matrix("1 1", "1 1")], ids=str
)
def test_degenerate_contexts(con, context, algorithm):
    for logic in LOGICS:
        check(con, context, logic, algorithm)
