from functools import partial

import pytest

from sqlmine.udfs.graded import mine
from sqlmine.udfs.graded.inclose import run_inclose
from tests.cli_helpers import fail, succeed
from tests.graded_helpers import ALGORITHMS, LOGICS, intents, load_context, matrix
from tests.helpers import call, known_answers, load, refusal, spelled

PAPER = matrix("0 0 1/2 0 1", "1 1/2 1/2 0 1/2", "1/2 1/2 0 1/2 1/2")


def generate(con, objects, items, grades):
    con.execute(
        f"CREATE TABLE t AS SELECT tid, item, hash(1000 * tid + item) % {grades} / {grades - 1} AS degree "
        f"FROM range({objects}) AS _(tid), range({items}) AS __(item)"
    )


@pytest.mark.parametrize("answer", known_answers("graded_concepts"), ids=lambda row: f"{row['file']} {row['logic']}")
def test_known_answers(con, data, answer):
    con.execute(f"CREATE TABLE t AS FROM matrix_items('{data / answer['file']}', id_col := 'object')")
    steps, expected = int(answer["grades"]) - 1, [int(answer["rows"])]
    sums = ["count(*)", "max(concept_id)"]
    if answer["sum_extent_levels"]:
        sums += [f"round({steps} * sum({sum}))" for sum in ("count", "list_sum([cell.degree FOR cell IN intent])")]
        expected += [int(answer["sum_extent_levels"]), int(answer["sum_intent_levels"])]
    for algorithm in ALGORITHMS if expected[0] < 100_000 else ALGORITHMS[:1]:
        query = call("graded_concepts", logic=answer["logic"], algorithm=algorithm)
        assert list(con.execute(f"SELECT {', '.join(sums)} FROM {query}").fetchone()) == [expected[0], *expected]


@pytest.mark.parametrize("logic", LOGICS)
@pytest.mark.parametrize("min_count", [0, 9])
def test_two_grades_give_the_classical_lattice(con, logic, min_count):
    generate(con, 90, 11, 2)

    def lattice(query, items):
        rows = con.execute(f"SELECT concept_id, {items}, count, extent, parents FROM {query}").fetchall()
        intent_of = {row[0]: row[1] for row in rows}
        return sorted((*row[1:4], sorted(intent_of[parent] for parent in row[4])) for row in rows)

    arguments = {"min_count": min_count, "with_extent": True}
    graded = call("graded_concepts", logic=logic, grades=2, with_parents=True, **arguments)
    classical = lattice(call("concept_lattice", **arguments), "intent")
    assert lattice(graded, "[cell.item FOR cell IN intent]") == classical
    assert len(classical) > 100


@pytest.mark.parametrize(("algorithm", "operations"), [("inclose4a", (41, 41, 29)), ("inclose4b", (41, 33, 25))])
def test_the_operations_of_the_paper_s_table_2(con, monkeypatch, algorithm, operations):
    """The paper's count of extents also has the top one, which takes no intersection."""
    searches = []
    monkeypatch.setattr(mine, "run_inclose", lambda *given: searches.append(run_inclose(*given)) or searches[-1])
    load_context(con, PAPER)
    intents(con, algorithm=algorithm)
    assert [(search.intersections, search.partial_tests, search.full_tests) for search in searches] == [operations]


def test_ids_depend_on_neither_threads_nor_row_order_nor_extra_columns(con):
    generate(con, 80, 7, 4)
    query = "SELECT concept_id, intent FROM {} ORDER BY 1"
    first = con.execute(query.format(call("graded_concepts"))).fetchall()
    con.execute("SET threads = 1; CREATE TABLE shuffled AS FROM t ORDER BY hash(1000 * item + tid)")
    assert con.execute(query.format(call("graded_concepts", "shuffled", with_parents=True))).fetchall() == first


@pytest.mark.parametrize("asked", [{}, {"with_extent": False}, {"with_parents": False}])
def test_extents_and_parents_are_null_unless_asked_for(con, asked):
    load(con, spelled("pq p"))
    result = con.sql(f"FROM {call('graded_concepts', **asked)}")
    assert [row[2:] for row in sorted(result.fetchall())] == [(2, 1, None, None), (1, 0.5, None, None)]
    assert list(map(str, result.types)) == [
        "BIGINT",
        "STRUCT(item VARCHAR, degree DOUBLE)[]",
        "BIGINT",
        "DOUBLE",
        "STRUCT(tid BIGINT, degree DOUBLE)[]",
        "BIGINT[]",
    ]


def test_grades_give_crisp_data_fractional_counts(con):
    load(con, [["p"], []])
    assert intents(con, logic="lukasiewicz", grades=3) == {(): 2, (("p", 0.5),): 1.5, (("p", 1),): 1}


def test_repeats_and_nulls(con):
    con.execute(
        "CREATE TABLE t AS FROM (VALUES (1, 'p', 0.2), (1, 'p', 0.6), (2, 'p', NULL), (3, NULL, 1), (NULL, 'q', 1)) "
        "AS _(tid, item, degree)"
    )
    assert intents(con) == {(): 3, (("p", 0.6),): 1, (("p", 1),): 0.6}
    assert intents(con, min_support=0.2).keys() == {(), (("p", 0.6),), (("p", 1),)}
    assert intents(con, min_count=3.5) == intents(con, min_count=3.5, with_parents=True) == {}
    con.execute("DELETE FROM t")
    assert intents(con) == {}


def test_lukasiewicz_finds_the_shortest_chain_to_within_a_millionth(con):
    load_context(con, matrix("0.333333", "0.666667"))
    assert intents(con, logic="lukasiewicz") == {(("a", 1 / 3),): 2, (("a", 2 / 3),): 5 / 3, (("a", 1),): 1}
    load_context(con, matrix("0.01"))
    assert len(intents(con, logic="lukasiewicz")) == 100


def test_many_grades_do_not_deepen_the_search(con):
    con.execute("CREATE TABLE t AS SELECT 1 AS tid, 'p' AS item, 0 AS degree UNION ALL SELECT 1, 'q', 0")
    assert len(intents(con, logic="lukasiewicz", grades=10_001)) == 10_001


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"logic": "product"}, "logic := product is not valid. Give one of 'goedel', 'lukasiewicz'."),
        ({"algorithm": "fcbo"}, "is not valid. Give one of 'auto', 'inclose2', 'inclose4a', 'inclose4b'."),
        ({"grades": 1}, "grades := 1 is not valid. Give a whole number from 2 to 10001."),
        ({"with_parents": "maybe"}, "with_parents := maybe is not valid. Give true or false."),
        ({"logic": "lukasiewicz"}, "holds 0.33333 and the source's other degrees. Round them with grades"),
    ],
)
@pytest.mark.usefixtures("capped")
def test_bad_arguments(con, arguments, message):
    load_context(con, matrix("0.33333"))
    assert message in refusal(con, f"FROM {call('graded_concepts', **arguments)}").partition("graded_concepts: ")[2]


@pytest.mark.usefixtures("capped")
def test_too_many_different_degrees_ask_for_grades(con):
    con.execute("CREATE TABLE t AS SELECT range AS tid, 1 AS item, range / 70000 AS degree FROM range(70000)")
    assert "70,001 different degrees with 0 and 1, and the limit is 65,536" in refusal(con, "FROM graded_concepts('t')")
    assert len(intents(con, grades=5)) == 5


@pytest.mark.parametrize("algorithm", ALGORITHMS)
@pytest.mark.parametrize("objects", [40, 2000])
@pytest.mark.usefixtures("capped")
def test_an_exploding_lattice_stops_early(con, algorithm, objects):
    generate(con, objects, 30, 11)
    query = call("graded_concepts", logic="lukasiewicz", algorithm=algorithm, max_results=100_000)
    message = refusal(con, f"FROM {query}")
    assert all(part in message for part in ("max_results := 100000", "grades", "min_support"))


@pytest.mark.parametrize("logic", ["goedel", "lukasiewicz"])
def test_a_sample_refuses_only_what_passes_the_limit(con, logic, monkeypatch):
    generate(con, 4000, 7, 5)
    query = partial(call, "graded_concepts", logic=logic, min_count=15)
    size = len(con.sql(f"FROM {query()}"))
    assert len(con.sql(f"FROM {query(max_results=size)}")) == size
    monkeypatch.delattr("sqlmine.udfs.graded.mine._search")
    assert "max_results := 500 " in refusal(con, f"FROM {query(max_results=500)}")


@pytest.mark.parametrize("algorithm", ALGORITHMS)
def test_max_results_is_inclusive(con, algorithm):
    load_context(con, PAPER)
    assert len(intents(con, algorithm=algorithm, max_results=13)) == 13
    assert "max_results := 12" in refusal(con, f"FROM {call('graded_concepts', algorithm=algorithm, max_results=12)}")


@pytest.mark.usefixtures("capped")
def test_a_matrix_past_the_memory_limit_is_refused(con):
    con.execute("SET memory_limit = '100MB'; CREATE TABLE t AS SELECT range AS tid, range AS item FROM range(30000)")
    assert "SET memory_limit, or ask for less with fewer grades" in refusal(con, "FROM graded_concepts('t')")
    assert intents(con, min_count=2) == {(): 30_000}


def test_the_terminal_table_shows_degrees_beside_items(tmp_path):
    (path := tmp_path / "people.csv").write_text("name,tall,young\nann,1,0.5\nbob,0.25,0\n")
    lines = succeed("graded-concepts --matrix --id-col name --format table", path).stdout.splitlines()
    assert lines[0].split() == ["concept_id", "intent", "count", "support"]
    assert [line.split()[1:-2] for line in lines[3:5]] == [["tall"], ["tall,", "young", "(0.5)"]]
    assert "'lukasiewicz'" in fail("graded-concepts --matrix --id-col name --logic product", path)
