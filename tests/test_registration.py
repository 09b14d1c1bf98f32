import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import duckdb
import pytest

import sqlmine
from tests.helpers import itemsets

CREATE = "CREATE TABLE t AS FROM (VALUES (1, 'tea'), (1, 'jam'), (2, 'tea')) AS lines(tid, item)"
COUNTS = {("tea",): 2, ("jam",): 1, ("jam", "tea"): 1}


@pytest.fixture
def database(tmp_path):
    path = tmp_path / "shop.duckdb"
    with duckdb.connect(path) as con:
        con.execute(CREATE)
    return path


def test_register_returns_its_connection_and_may_be_repeated(con):
    con.execute(CREATE)
    assert type(con) is duckdb.DuckDBPyConnection
    assert sqlmine.register(sqlmine.register(con)) is con
    assert itemsets(con) == COUNTS


@pytest.mark.parametrize("read_only", [True, False])
def test_nothing_is_written_to_the_database(database, read_only):
    before = database.read_bytes()
    with sqlmine.connect(database, read_only=read_only) as con:
        assert itemsets(con) == COUNTS
    assert database.read_bytes() == before
    assert list(database.parent.iterdir()) == [database]


def test_a_rollback_keeps_the_functions(database):
    with sqlmine.connect(database) as con:
        con.execute("BEGIN; DELETE FROM t WHERE item = 'jam'; INSERT INTO t VALUES (3, 'tea')")
        assert itemsets(con) == {("tea",): 3}
        con.execute("ROLLBACK")
        assert itemsets(con) == COUNTS


def test_registering_inside_a_transaction_and_again_after_its_rollback(database):
    with duckdb.connect(database) as con:
        con.execute("BEGIN; DELETE FROM t WHERE item = 'jam'")
        assert itemsets(sqlmine.register(sqlmine.register(con))) == {("tea",): 2}
        con.execute("ROLLBACK; BEGIN")
        with pytest.raises(duckdb.TransactionException, match="before BEGIN"):
            sqlmine.register(con)
        con.execute("COMMIT")
        assert itemsets(sqlmine.register(con)) == COUNTS


def test_a_connection_outlives_the_one_that_registered_first(database):
    first = sqlmine.connect(database)
    with sqlmine.connect(database) as second:
        first.close()
        assert itemsets(second) == COUNTS


def test_cursors_mine_at_the_same_time(database):
    with duckdb.connect(database) as con, ThreadPoolExecutor(4) as pool:
        assert list(pool.map(lambda _: itemsets(sqlmine.register(con.cursor())), range(8))) == [COUNTS] * 8


def test_registering_does_not_import_numba():
    script = "import sys, duckdb, sqlmine; sqlmine.register(duckdb.connect()); print('numba' in sys.modules)"
    assert subprocess.check_output([sys.executable, "-c", script], text=True) == "False\n"
