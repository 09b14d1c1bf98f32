"""Searches on worker processes of a Dask cluster on loopback."""

import os
import shutil
import signal
import socket
import sys
import time
from pathlib import Path

import duckdb
import pytest

import sqlmine
from sqlmine.udfs.core.cancelled import cancelled_connections
from sqlmine.udfs.core.results import Results
from tests.cli_helpers import COUNTS, counts, fail, folder  # noqa: F401
from tests.cluster_helpers import CALLS, LINES, rows_of
from tests.helpers import call, load, refusal

pytest.importorskip("distributed")
from benchmarks.clusters import loopback_cluster, searching_on
from sqlmine.udfs.cluster.dask_workers import DaskWorkers

DENSE = """
    CREATE TABLE dense AS SELECT tid, item
    FROM range(3000) AS _(tid), range(300) AS __(item) WHERE hash(tid * 300 + item) % 10 < 8
"""
ENDLESS = "FROM maximal_itemsets('dense', min_count := 30, min_length := 200)"
LONG = "SELECT count(*), sum(hash(items, count)) FROM closed_itemsets('dense', min_count := 1590, max_length := 3)"


@pytest.fixture(scope="module")
def cluster():
    with loopback_cluster() as started:
        started.add_workers(1)
        started.add_workers(1, threads=2)
        yield started


@pytest.fixture
def con(cluster):
    with sqlmine.connect(scheduler=cluster.address) as connection:
        yield connection.execute(LINES).execute(DENSE)
    # However a call ends, it leaves no task running and no data behind.
    wait_until(lambda: not any(cluster.client.run(lambda dask_worker: len(dask_worker.state.tasks)).values()))


@pytest.fixture(scope="module")
def local():
    with sqlmine.connect() as connection:
        yield connection.execute(LINES).execute(DENSE)


def wait_until(condition):
    deadline = time.monotonic() + 120
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.02)


def executed(cluster):
    return cluster.client.run(lambda dask_worker: dask_worker.state.executed_count)


def when_searching(monkeypatch, cluster, act, processes=None):
    """Acts once, when each of these workers is inside a task. By default, all are awaited."""
    finished, pending = DaskWorkers.finished, [act]

    def are_searching():
        states = cluster.client.run(lambda dask_worker: (os.getpid(), dask_worker.state.executing_count))
        tasks = dict(states.values())
        return all(tasks[process.pid] for process in processes) if processes else all(tasks.values())

    def watching(workers):
        if pending and are_searching():
            pending.pop()()
        return finished(workers)

    monkeypatch.setattr(DaskWorkers, "finished", watching)
    return pending


def test_every_miner_gives_the_rows_of_one_machine(cluster, con, local):
    for query in CALLS:
        expected, before = rows_of(local, query), executed(cluster)
        assert rows_of(con, query) == expected, query
        assert executed(cluster) != before, query
    assert all(executed(cluster).values())


def test_the_data_reaches_each_worker_once(cluster, con, monkeypatch):
    begin, keys, copies = DaskWorkers.begin, set(), []

    def idle_then_begin(workers, *search):
        begin(workers, *search)
        keys.add(workers._sent[0][0].key)
        wait_until(lambda: len(cluster.client.cluster.scheduler.unrunnable) >= 4)
        cluster.client.amm.run_once()  # Dask does this every two seconds, to drop spare copies.
        time.sleep(0.1)
        copies.extend(map(len, cluster.client.who_has(workers._sent[0][:1]).values()))

    monkeypatch.setattr(DaskWorkers, "begin", idle_then_begin)
    assert len(rows_of(con, call("closed_itemsets", top_k=1500))) == 1500
    assert len(copies) > 1, "top_k searches several times"
    assert (len(keys), set(copies)) == (1, {2})


def test_a_killed_worker_changes_no_row(cluster, con, local, monkeypatch):
    expected, (victim,) = local.execute(LONG).fetchall(), cluster.add_workers(1)
    pending = when_searching(monkeypatch, cluster, victim.kill, [victim])
    assert con.execute(LONG).fetchall() == expected
    assert not pending
    assert victim.wait() == -signal.SIGKILL


@pytest.mark.parametrize("by_signal", [True, False])
def test_ctrl_c_or_a_cancel_ends_the_search_everywhere(cluster, con, monkeypatch, by_signal):
    ((connection,),) = con.execute("SELECT current_connection_id()").fetchall()
    monkeypatch.setattr("sqlmine.udfs.cluster.dealer._LEAST_SECONDS", 3600)
    stop = (lambda: os.kill(os.getpid(), signal.SIGINT)) if by_signal else lambda: cancelled_connections.add(connection)
    when_searching(monkeypatch, cluster, stop)
    usual = signal.signal(signal.SIGINT, lambda *_: None)
    try:
        assert "maximal_itemsets: interrupted" in refusal(con, ENDLESS)
    finally:
        signal.signal(signal.SIGINT, usual)
        cancelled_connections.discard(connection)
    assert len(rows_of(con, call("frequent_itemsets", min_count=1, max_length=1))) == 16


def test_a_worker_that_hangs_does_not_hold_up_a_cancel(cluster, con):
    ((connection,),) = con.execute("SELECT current_connection_id()").fetchall()
    cluster.processes[0].send_signal(signal.SIGSTOP)
    cancelled_connections.add(connection)
    try:
        assert "maximal_itemsets: interrupted" in refusal(con, ENDLESS)
    finally:
        cluster.processes[0].send_signal(signal.SIGCONT)
        cancelled_connections.discard(connection)


def test_a_running_task_learns_of_a_higher_bar(cluster, con, monkeypatch):
    """No itemset is that long, so only a bar from elsewhere can end these tasks."""
    standing = Results.standing.fget
    out_of_reach = property(lambda results: standing(results)._replace(bar=(1e9, 0, 0)))
    pending = when_searching(monkeypatch, cluster, lambda: monkeypatch.setattr(Results, "standing", out_of_reach))
    assert rows_of(con, call("maximal_itemsets", "dense", min_count=30, min_length=200, top_k=5)) == []
    assert not pending


@pytest.mark.parametrize("setting", ["max_results := 100000", "max_results := 1e9"])
def test_a_limit_gives_the_error_of_one_machine(cluster, con, setting):
    query = f"FROM frequent_itemsets('dense', min_count := 1, {setting})"
    with sqlmine.connect(config={"memory_limit": "60MB"}) as limited:
        load(limited, [set(range(40)) - {item} for item in range(40)], "dense")
        expected = refusal(limited, query)
        with searching_on(limited, cluster.address):
            assert refusal(limited, query) == expected
    assert ("max_results" if "100000" in setting else "memory_limit") in expected


def test_the_command_takes_a_scheduler(cluster):
    before = executed(cluster)
    assert counts(f"lines.csv --min-count 1 --scheduler {cluster.address}") == COUNTS
    assert executed(cluster) != before


def test_a_worker_with_other_code_is_refused(tmp_path, monkeypatch):
    shutil.copytree(Path(sqlmine.__file__).parent, tmp_path / "sqlmine", ignore=shutil.ignore_patterns("__pycache__"))
    with (tmp_path / "sqlmine" / "udfs" / "shapes.py").open("a") as source:
        source.write("# Another version.\n")
    with loopback_cluster() as cluster, sqlmine.connect(scheduler=cluster.address) as con:
        assert "has no worker" in refusal(con.execute(LINES), f"FROM {CALLS[0]}")
        cluster.add_workers(1, cwd=tmp_path)
        assert "has another version of sqlmine" in refusal(con, f"FROM {CALLS[0]}")
        with pytest.raises(duckdb.ConnectionException, match=r"register: the worker tcp://127\S+ has another version"):
            sqlmine.register(con, scheduler=cluster.address)
        # As if it had joined after the call's check.
        monkeypatch.setattr(DaskWorkers, "_client", cluster.client)
        assert "has another version of sqlmine" in refusal(con, f"FROM {CALLS[0]}")


def test_a_scheduler_that_does_not_answer_is_refused(monkeypatch):
    monkeypatch.setattr("sqlmine.udfs.cluster.clients._CONNECT_SECONDS", 0.2)
    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        address = f"tcp://127.0.0.1:{deaf.getsockname()[1]}"
        assert f"--scheduler: cannot use the scheduler '{address}'" in fail(f"sql 'SELECT 1' --scheduler {address}")


@pytest.mark.parametrize("scheduler", ["", 8786])
def test_a_scheduler_is_an_address(scheduler):
    with pytest.raises(duckdb.InvalidInputException, match=f"connect: scheduler is {scheduler!r}"):
        sqlmine.connect(scheduler=scheduler)


def test_without_dask_the_extra_is_named(cluster, monkeypatch):
    monkeypatch.setitem(sys.modules, "distributed", None)
    monkeypatch.delitem(sys.modules, "sqlmine.udfs.cluster.clients", raising=False)
    with pytest.raises(duckdb.ConnectionException, match=r"extra, \[cluster\]"):
        sqlmine.connect(scheduler=cluster.address)


def test_losing_every_worker_ends_the_search(cluster, monkeypatch):
    """It comes last, since it leaves no worker."""
    when_searching(monkeypatch, cluster, lambda: [process.kill() for process in cluster.processes])
    with sqlmine.connect(scheduler=cluster.address) as con:
        message = refusal(con.execute(DENSE), ENDLESS)
    assert "has no worker" in message or "the search was lost" in message
