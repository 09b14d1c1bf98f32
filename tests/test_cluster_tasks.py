"""However a search is dealt, paused and cut up, it gives the rows of one machine. No process is started here."""

import pytest

import sqlmine
from sqlmine.udfs.cluster import dealer, host
from sqlmine.udfs.core import desk, runner
from tests.cluster_helpers import CALLS, LINES, rows_of
from tests.helpers import call, refusal

pytest.importorskip("distributed")
from benchmarks.clusters import Simulation, searching_on


@pytest.fixture(scope="module")
def con():
    with sqlmine.connect() as connection:
        yield connection.execute(LINES)


@pytest.fixture
def hurried(monkeypatch):
    """Every task that can pause does so after a few nodes."""
    for seconds in ("_LEAST_SECONDS", "_MOST_SECONDS", "_DISPATCH_SECONDS"):
        monkeypatch.setattr(dealer, seconds, 0)
    monkeypatch.setattr(host, "_LEAST_YIELD", 0)
    monkeypatch.setattr(desk, "FUEL", 5000)
    monkeypatch.setattr(runner, "FUEL", 5000)


@pytest.mark.parametrize("query", CALLS)
def test_the_rows_are_those_of_one_machine(con, hurried, query):
    expected, workers = rows_of(con, query), Simulation(3)
    with searching_on(con, workers):
        assert rows_of(con, query) == expected
    assert len(expected) > 100
    assert len(workers.batch_times) > 3


@pytest.mark.parametrize(
    "query",
    [
        *(call(f"{kind}_itemsets", "wide", min_count=17) for kind in ("frequent", "closed", "maximal")),
        call("association_rules", "wide", min_count=17, min_confidence=0.6),
        call("utility_itemsets", "wide", min_utility=100, min_transactions=17),
    ],
)
def test_a_long_task_falls_into_deeper_ones(con, hurried, query):
    expected, workers = rows_of(con, query), Simulation(2)
    with searching_on(con, workers):
        assert rows_of(con, query) == expected
    assert workers.deepest >= 2


@pytest.mark.parametrize(
    ("function", "arguments"),
    [("closed_itemsets", {"min_count": 15}), ("utility_itemsets", {"min_utility": 900}), ("graded_concepts", {})],
)
def test_max_results_is_exact(con, function, arguments):
    rows = len(rows_of(con, call(function, "small" if function == "graded_concepts" else "t", **arguments)))
    limited = [
        call(function, "small" if function == "graded_concepts" else "t", max_results=most, **arguments)
        for most in (rows, rows - 1)
    ]
    expected = refusal(con, f"FROM {limited[1]}")
    with searching_on(con, Simulation(4)):
        assert len(rows_of(con, limited[0])) == rows
        assert refusal(con, f"FROM {limited[1]}") == expected


def test_sql_cannot_name_a_scheduler_that_python_did_not():
    with sqlmine.connect() as con:
        con.execute(LINES).execute("SET VARIABLE sqlmine_scheduler = 'elsewhere'")
        assert "'elsewhere', which was not given to sqlmine.connect" in refusal(con, f"FROM {CALLS[0]}")


def test_a_scheduler_belongs_to_one_connection(con):
    workers = Simulation(2)
    with searching_on(con, workers), sqlmine.connect() as other, sqlmine.register(con.cursor()) as cursor:
        assert rows_of(other.execute(LINES), CALLS[0]) == rows_of(cursor, CALLS[0])
    assert workers.batch_times == []
