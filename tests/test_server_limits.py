"""Runaway queries, several clients, and sharing the file with a writer."""

import shutil
import socket
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack

import duckdb
import psycopg
import pytest

from tests.client_helpers import ENDLESS_SEARCH, serving

ENDLESS_SQL = "SELECT sum(hash(range)) FROM range(1_000_000_000_000_000)"
RULES = "SELECT count(*) FROM rules"


@pytest.fixture(scope="module")
def own_file(shop_file, tmp_path_factory):
    return shutil.copy(shop_file, tmp_path_factory.mktemp("own") / "shop.duckdb")


@pytest.fixture(scope="module")
def own_server(own_file):
    with serving(own_file, "--max-result-mb", 1, "--max-connections", 6, "--memory-limit", "200MB") as server:
        server.rows(RULES)
        server.rows("FROM closed_itemsets('orders')")  # Compiles what the endless search calls.
        yield server


def writer(db):
    """Waits for the server to let go of the file, which it does only once no query is running."""
    for _ in range(600):
        try:
            return duckdb.connect(db)
        except duckdb.IOException:
            time.sleep(0.1)
    pytest.fail("the server still holds the file")


@pytest.mark.parametrize("query", [ENDLESS_SEARCH, ENDLESS_SQL], ids=["search", "sql"])
def test_cancel_stops_one_query_and_no_other(own_server, query):
    with own_server.connect() as first, own_server.connect() as second, ThreadPoolExecutor() as pool:
        running = [pool.submit(con.execute, query) for con in (first, second)]
        assert own_server.rows(RULES)[0][0] > 0
        for con, future in zip((first, second), running, strict=True):
            assert not future.done()
            while not future.done():
                con.cancel_safe()
                time.sleep(0.2)
            assert isinstance(future.exception(), psycopg.errors.QueryCanceled)
            assert con.execute(RULES).fetchall()[0][0] > 0
    writer(own_server.db).close()


def test_a_lost_client_stops_its_search(own_server):
    with own_server.connect() as con:
        con.pgconn.send_query(ENDLESS_SEARCH.encode())
        own_server.rows(RULES)
        con.pgconn.finish()
    writer(own_server.db).close()


@pytest.mark.usefixtures("capped")
def test_the_time_limit_stops_a_search(own_server, shop_file, tmp_path):
    db = shutil.copy(shop_file, tmp_path / "shop.duckdb")
    with serving(db, "--time-limit", 1) as server:
        assert "time limit of 1 seconds" in server.refusal(ENDLESS_SEARCH)
        writer(db).close()


@pytest.mark.usefixtures("capped")
def test_results_and_memory_are_limited(own_server):
    assert "limit of 1 MB" in own_server.refusal("FROM range(1_000_000_000_000)")
    assert "memory_limit of 191 MiB" in own_server.refusal(
        "FROM frequent_itemsets('noise', min_count := 2, max_results := 1e15)"
    )


@pytest.mark.usefixtures("capped")
def test_connections_are_limited(own_server):
    clients = []
    with pytest.raises(psycopg.OperationalError, match="too many clients"):
        for _ in range(7):
            clients.append(own_server.connect())
    with ThreadPoolExecutor() as pool:
        assert len(set(pool.map(lambda con: con.execute(RULES).fetchone(), clients))) == 1
    for client in clients:
        client.close()


@pytest.mark.usefixtures("capped")
def test_sockets_that_never_log_in_are_limited_and_then_dropped(own_server):
    address = ("127.0.0.1", own_server.port)
    with own_server.connect() as client, ExitStack() as stack:
        idle = [stack.enter_context(socket.create_connection(address, timeout=60)) for _ in range(6 + 64)]
        with pytest.raises(psycopg.OperationalError, match="closed the connection"):
            own_server.connect()
        assert {each.recv(1) for each in idle} == {b""}
        assert client.execute("SELECT 1").fetchall() == own_server.rows("SELECT 1")


def test_a_load_can_write_while_a_client_stays_connected(own_server):
    with own_server.connect(autocommit=False) as client:
        client.execute(RULES)
        with writer(own_server.db) as load:
            # As after a crash, the new table is left in the log.
            load.execute("PRAGMA disable_checkpoint_on_shutdown; CREATE TABLE loaded AS SELECT 7")
            assert "another program is writing to shop" in own_server.refusal(RULES)
        assert client.execute("FROM loaded").fetchall() == [(7,)]


def test_a_file_that_is_renamed_over_the_old_one_is_served(own_server, shop_file):
    own_server.rows(RULES)
    fresh = shutil.copy(shop_file, own_server.db.with_name("fresh.duckdb"))
    with duckdb.connect(fresh) as load:
        load.execute("CREATE TABLE renamed AS SELECT 8")
    writer(own_server.db).close()
    fresh.replace(own_server.db)
    assert own_server.rows("FROM renamed") == [(8,)]
