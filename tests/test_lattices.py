"""The paper's example, known answers, edge cases, limits and bad input."""

from decimal import Decimal

import numpy as np
import pytest

from sqlmine.udfs.lattices import lattice
from tests.cli_helpers import succeed
from tests.helpers import call, known_answers, load, refusal, rules, spelled

FUNCTIONS = ("concept_lattice", "min_max_basis", "implication_basis")


def rows(con, columns, function="concept_lattice", **arguments):
    return con.execute(f"SELECT {columns} FROM {call(function, **arguments)} ORDER BY ALL").fetchall()


def all_but_one(items):
    """Every subset of these items is a concept."""
    return [[item for item in range(items) if item != lacking] for lacking in range(items)]


@pytest.fixture
def people(con):
    con.execute("""
        CREATE TABLE people AS FROM (VALUES (10, 0), (17, 3), (45, 9), (46, 15)) AS _(age, experience);
        CREATE TABLE terms AS FROM (VALUES
            ('age', 'young', 0, 0, 5, 32.5), ('age', 'youth', 5, 32.5, 32.5, 60), ('age', 'old', 32.5, 60, NULL, NULL),
            ('experience', 'junior', 0, 0, 2, 6), ('experience', 'middle', 2, 6, 6, 10),
            ('experience', 'senior', 6, 10, NULL, NULL)
        ) AS _(attribute, label, a, b, c, d);
        CREATE TABLE t AS
        SELECT tid, label AS item, degree, attribute FROM fuzzify('people', terms := 'terms', digits := 2)
    """)
    return con


def test_the_papers_lattice(people):
    assert len(rows(people, "intent")) == 12
    assert rows(people, "intent, support", min_support=0.25) == [
        ([], 1),
        (["junior"], 0.4375),
        (["junior", "young"], 0.345),
        (["senior"], 0.4375),
        (["senior", "youth"], 0.265),
        (["youth"], 0.42),
    ]
    extents = {tuple(intent): extent for intent, extent in rows(people, "intent, extent", with_extent=True)}
    assert extents["senior",] == [{"tid": 3, "degree": 0.75}, {"tid": 4, "degree": 1}]


def test_the_papers_table_6(people):
    columns = "antecedent, consequent, support, round(confidence, 4), exact"
    assert rows(people, columns, "min_max_basis", min_support=0.25) == [
        (["junior"], ["young"], 0.345, 0.7886, False),
        (["senior"], ["youth"], 0.265, 0.6057, False),
        (["young"], ["junior"], 0.345, 1, True),
        (["youth"], ["senior"], 0.265, 0.631, False),
    ]


@pytest.mark.parametrize("answer", known_answers("lattices"), ids=lambda answer: answer["file"])
def test_known_answers(con, data, answer):
    reader = "read_cxt" if answer["file"].endswith(".cxt") else "read_fimi"
    con.execute(f"CREATE TABLE t AS FROM {reader}('{data / answer['file']}')")
    if answer["implications"]:
        assert rows(con, "count(*)") == [(int(answer["concepts"]),)]
        assert rows(con, "count(*)", "implication_basis") == [(int(answer["implications"]),)]
    else:  # Its generators take gigabytes. The top and the bottom are no itemsets.
        assert rows(con, "count(*) + 2", "closed_itemsets", min_count=1) == [(int(answer["concepts"]),)]


@pytest.mark.parametrize(
    ("baskets", "expected"),
    [
        ([["a", "b"]], [(1, ["a", "b"], 1, [], [[]])]),
        ([["a"], []], [(1, [], 2, [], [[]]), (2, ["a"], 1, [1], [["a"]])]),
        (
            spelled("a*2 b"),
            [
                (1, [], 3, [], [[]]),
                (2, ["a"], 2, [1], [["a"]]),
                (3, ["b"], 1, [1], [["b"]]),
                (4, ["a", "b"], 0, [2, 3], [["a", "b"]]),
            ],
        ),
    ],
)
def test_the_smallest_lattices(con, baskets, expected):
    load(con, baskets)
    assert rows(con, "concept_id, intent, count, parents, generators") == expected
    assert set(rows(con, "extent")) == {(None,)}


def test_transactions_without_items_make_one_concept(con):
    con.execute("CREATE TABLE t AS SELECT range AS tid, NULL::VARCHAR AS item FROM range(2)")
    assert rows(con, "intent, count, len(extent)", with_extent=True) == [([], 2, 2)]
    assert rows(con, "*", "min_max_basis") == rows(con, "*", "implication_basis") == []


@pytest.mark.parametrize("function", FUNCTIONS)
def test_no_input_gives_no_rows_and_the_usual_columns(con, function):
    load(con, spelled("ab a"), "some")
    con.execute('CREATE TABLE t AS FROM "some" LIMIT 0')
    empty, usual = con.sql(f"FROM {function}('t')"), con.sql(f"FROM {function}('some')")
    assert (empty.fetchall(), empty.columns, empty.types) == ([], usual.columns, usual.types)


@pytest.mark.parametrize("function", FUNCTIONS[:2])
def test_a_threshold_above_the_total_leaves_out_even_the_top(con, function):
    load(con, spelled("ab a"))
    assert rows(con, "count", function, min_count=2) == [(2,)]
    assert rows(con, "count", function, min_count=3) == []


def test_thresholds_are_inclusive(con):
    load(con, spelled("pq*7 p*3 z*40"))
    assert (["p", "q"],) in rows(con, "intent", min_support=0.14)
    assert (("p",), ("q",)) in rules(con, "min_max_basis", min_support=0.14, min_confidence=0.7)
    assert (("p",), ("q",)) not in rules(con, "min_max_basis", min_support=0.14, min_confidence=0.700000001)


@pytest.mark.parametrize(
    ("kind", "values"),
    [("SMALLINT", [-4, 907]), ("BIGINT", [-4, 9007199254740993]), ("DECIMAL(3, 1)", [Decimal("1.5"), Decimal("2.5")])],
)
def test_items_and_tids_keep_their_type(con, kind, values):
    low, high = values
    lines = f"VALUES ({low}, {low}), ({high}, {low}), ({high}, {high})"
    con.execute(f"CREATE TABLE t (tid {kind}, item {kind}); INSERT INTO t {lines}")
    result = con.sql("SELECT intent, generators, extent FROM concept_lattice('t', with_extent := true) WHERE count = 1")
    assert list(map(str, result.types)) == [
        text.replace(", 1", ",1") for text in (f"{kind}[]", f"{kind}[][]", f"STRUCT(tid {kind}, degree DOUBLE)[]")
    ]
    assert result.fetchall() == [(values, [[high]], [{"tid": high, "degree": 1}])]


def test_top_concepts_keeps_ties_and_is_the_first_look(con):
    load(con, spelled("a*4 b*2 c*2 d"))
    assert [len(rows(con, "count", top_concepts=wanted)) for wanted in range(1, 8)] == [1, 2, 4, 4, 5, 6, 6]
    assert len(rows(con, "count", top_concepts=5, min_count=3)) == 2
    load(con, all_but_one(14) + [range(size) for size in range(14)])
    counts = sorted(rows(con, "count"), reverse=True)
    assert len(counts) > 10_000
    assert rules(con, "min_max_basis") == rules(con, "min_max_basis", min_count=counts[999][0])


def test_ids_do_not_depend_on_the_threads(con):
    load(con, all_but_one(13))
    con.execute("SET threads = 1")
    alone = rows(con, "*")
    con.execute("SET threads = 4")
    assert rows(con, "*") == alone


def test_signatures_that_collide_are_drawn_again(con, monkeypatch):
    load(con, all_but_one(5))
    expected, draw = rows(con, "intent, len(parents), generators"), lattice.draw_signatures
    monkeypatch.setattr(lattice, "draw_signatures", lambda seed, n: draw(seed, n) if seed else np.arange(n + 1) << 40)
    assert rows(con, "intent, len(parents), generators") == expected


@pytest.mark.parametrize("function", FUNCTIONS)
def test_max_results_is_exact(con, function):
    load(con, spelled("pq*2 pr r*2 s"))
    size = len(rows(con, "count", function))
    assert len(rows(con, "count", function, max_results=size)) == size
    message = refusal(con, f"FROM {call(function, max_results=size - 1)}")
    assert f"{function}: there are more than max_results := {size - 1} " in message


@pytest.mark.parametrize("function", FUNCTIONS)
@pytest.mark.usefixtures("capped")
def test_a_vast_lattice_stops_early(con, function):
    load(con, all_but_one(60))
    threshold = {} if function == "implication_basis" else {"min_count": 1}
    message = refusal(con, f"FROM {call(function, max_results=1000, **threshold)}")
    assert f"{function}: the lattice is too large for max_results := 1000" in message


@pytest.mark.usefixtures("capped")
def test_the_search_ends_soon_after_max_results_concepts(con):
    """All 2**20 are within the limit on concepts and generators, which is over three times as high."""
    load(con, all_but_one(20))
    message = refusal(con, "FROM concept_lattice('t', min_count := 1, max_results := 100_000)")
    assert "too large for max_results := 100000" in message


def test_few_concepts_with_countless_generators_stop_early(con):
    load(con, [[20 * item + copy for item in basket for copy in range(20)] for basket in all_but_one(9)])
    assert "too large for max_results := 1000" in refusal(con, "FROM concept_lattice('t', max_results := 1000)")


@pytest.mark.usefixtures("capped")
def test_a_bottom_of_countless_pairs_is_refused_before_the_search(con, monkeypatch):
    monkeypatch.delattr("sqlmine.udfs.lattices.mine_concepts.building")
    con.execute("CREATE TABLE t AS SELECT range AS tid, range AS item FROM range(20_000)")
    assert "too large for max_results := 25000000" in refusal(con, "FROM concept_lattice('t')")


@pytest.mark.usefixtures("capped")
def test_a_lattice_keeps_to_the_memory_limit(con):
    load(con, all_but_one(19))
    con.execute("SET memory_limit = '64MiB'")
    assert "concept_lattice: the search needs more than the memory_limit" in refusal(con, "FROM concept_lattice('t')")
    assert len(rows(con, "count", min_count=18)) == 20


@pytest.mark.parametrize(
    ("query", "message"),
    [
        ("concept_lattice('t', min_support := 5)", "concept_lattice: min_support := 5 is not valid. Give a fraction"),
        ("concept_lattice('t', with_extent := 'some')", "with_extent := some is not valid. Give true or false."),
        ("concept_lattice('t', top_concepts := 0)", "top_concepts := 0 is not valid"),
        ("min_max_basis('t', min_support := 0.1, min_count := 2)", "are both given"),
        ("min_max_basis('t', min_confidence := 80)", "min_max_basis: min_confidence := 80 is not valid"),
        ("min_max_basis('t', reduced := NULL)", "reduced := NULL is not valid"),
        ("implication_basis('t', item_col := 'product')", "implication_basis: item_col := 'product' is not a column"),
        *(
            (f"{function}('t', degree_col := 'price')", "holds 1.5 for the item 'a' of transaction 7")
            for function in FUNCTIONS
        ),
        *((f"{function}('t', degree_col := 'unknown')", "holds nan for the item 'a'") for function in FUNCTIONS),
    ],
)
def test_bad_input(con, query, message):
    con.execute("CREATE TABLE t AS SELECT 7 AS tid, 'a' AS item, 1.5 AS price, 'nan'::DOUBLE AS unknown")
    assert message in refusal(con, f"FROM {query}")


def test_the_terminal_shows_generators_as_sets_and_cuts_long_lists(tmp_path, monkeypatch):
    monkeypatch.setenv("COLUMNS", "200")
    path = tmp_path / "baskets.dat"
    path.write_text("1 2 3 4 5 6\n" * 11 + "1\n2\n")
    lines = [
        " ".join(line.split())
        for line in succeed("concept-lattice --with-extent --format table", path).stdout.splitlines()
    ]
    assert lines[2] == "1 13 1.000 {} 1, 2, 3, 4, 5, 6, 7, 8, 9 and 4 more"
    assert (
        lines[5] == "4 1, 2, 3, 4, 5, 6 11 0.846 2, 3 {3} {4} {5} {6} and 1 more 1, 2, 3, 4, 5, 6, 7, 8, 9 and 2 more"
    )
