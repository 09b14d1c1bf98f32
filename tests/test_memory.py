"""Every miner keeps to the connection's threads and memory_limit, and outlives a system that refuses it memory."""

import json
import subprocess
import sys
import threading

import pytest

from sqlmine.udfs.core.runner import Runner
from tests.cluster_helpers import CALLS, LINES
from tests.helpers import call, load, refusal

LIMIT_MIB = 48
NO_ROW_LIMIT = {"max_results": 10**12}
# On a table in which every set of 40 items is closed.
EXPLOSIONS = [
    call("frequent_itemsets", min_count=1, **NO_ROW_LIMIT),
    call("closed_itemsets", top_k=10**8, **NO_ROW_LIMIT),
    call("maximal_itemsets", min_count=20, **NO_ROW_LIMIT),
    call("closed_itemsets", min_count=1, group_col="shop", **NO_ROW_LIMIT),
    call("association_rules", min_count=1, **NO_ROW_LIMIT),
    call("association_rules", min_count=35, max_consequent_length=None, **NO_ROW_LIMIT),
    call("concept_lattice", **NO_ROW_LIMIT),
    call("min_max_basis", min_count=1, **NO_ROW_LIMIT),
    call("graded_concepts", **NO_ROW_LIMIT),
    call("utility_itemsets", min_utility=1, **NO_ROW_LIMIT),
    call("utility_rules", min_utility=1, min_confidence=0, **NO_ROW_LIMIT),
]

# Gives each query's error and the rise in peak memory: under the limit, then under a cap far below the limit.
SCRIPT = """
import json, re, resource, sys
from pathlib import Path
import duckdb, sqlmine

def status(name):
    return int(re.findall(name + r":\\s*(\\d+)", Path("/proc/self/status").read_text())[0]) * 1024

def attempt(query):
    Path("/proc/self/clear_refs").write_text("5")
    before = status("VmRSS")
    try:
        con.execute(f"SELECT count(*) FROM {query}").fetchall()
    except duckdb.Error as error:
        return str(error), (status("VmHWM") - before) / 2**20
    return "", 0

queries, limit = json.load(sys.stdin)
con = sqlmine.connect(config={"threads": 2}).execute("SET enable_progress_bar = false")
table = "CREATE OR REPLACE TABLE t AS SELECT *, 1 AS utility, 1 AS shop FROM range({0}) a(tid), range({0}) b(item) "
con.execute(table.format(4) + "WHERE tid <> item")
for query in queries:
    attempt(re.sub(r"min_count := \\d+", "min_count := 1", query))  # Loads the kernels.
con.execute(table.format(40) + "WHERE tid <> item").execute(f"SET memory_limit = '{limit}MiB'")
limited = [attempt(query) for query in queries]
con.execute("SET memory_limit = '1TB'")
resource.setrlimit(resource.RLIMIT_DATA, (status("VmData") + 2 * limit * 2**20, resource.RLIM_INFINITY))
capped = [attempt(query)[0] for query in queries]
resource.setrlimit(resource.RLIMIT_DATA, (resource.RLIM_INFINITY,) * 2)
print(json.dumps([limited, capped, attempt("frequent_itemsets('t', min_count := 38)")[0]]))
"""


@pytest.mark.skipif(sys.platform != "linux", reason="reads /proc")
def test_a_miner_stops_at_the_limit_or_where_the_system_refuses():
    given = json.dumps([EXPLOSIONS, LIMIT_MIB])
    result = subprocess.run([sys.executable, "-c", SCRIPT], input=given, capture_output=True, text=True, timeout=600)
    assert result.returncode == 0, result.stderr
    limited, capped, error_afterwards = json.loads(result.stdout)
    for query, (message, rise), refused in zip(EXPLOSIONS, limited, capped, strict=True):
        assert f"needs more than the memory_limit of {LIMIT_MIB} MiB" in message, query
        assert rise < 1.5 * LIMIT_MIB, query
        assert "the system has no more memory for the search" in refused, query
    assert error_afterwards == ""


def test_the_rows_of_a_family_count_once_they_are_unpacked(con):
    """A million itemsets take about 1 MB as families, and their items 80 MB in a table."""
    load(con, [range(20)])
    con.execute("SET memory_limit = '80MiB'")
    query = call("association_rules", min_count=1, max_consequent_length=2, min_lift=2)
    assert "memory_limit of 80 MiB" in refusal(con, f"FROM {query}")


@pytest.mark.parametrize(
    ("source", "query"),
    [
        ("SELECT range AS tid, range AS item FROM range(30000)", "implication_basis('t')"),
        ("SELECT range % 2 AS y, range % 7 AS x FROM range(20000)", "train_classifier('t', 'y', max_rules := 1000)"),
    ],
)
def test_a_table_that_would_pass_the_limit_is_not_made(con, source, query):
    con.execute(f"SET threads = 2; SET memory_limit = '80MiB'; CREATE TABLE t AS {source}")
    assert "needs more than the memory_limit of 80 MiB" in refusal(con, f"FROM {query}")


@pytest.mark.parametrize("threads", [1, 3])
def test_no_more_threads_search_than_the_connection_has(con, monkeypatch, threads):
    with_helpers, most = Runner.with_helpers, []

    def counting(runner, job, help_out, helpers):
        seen = {threading.get_ident()}
        with_helpers(runner, job, lambda: (seen.add(threading.get_ident()), help_out()), helpers)
        most.append(len(seen))

    monkeypatch.setattr(Runner, "with_helpers", counting)
    con.execute(LINES).execute(f"SET threads = {threads}")
    for query in CALLS:
        most.clear()
        con.execute(f"SELECT count(*) FROM {query}").fetchall()
        assert min(threads, 2) <= max(most) <= threads, query


def test_a_search_does_without_the_threads_that_the_system_refuses(con, monkeypatch):
    def refuse(_):
        raise RuntimeError("can't start new thread")

    query = f"SELECT count(*), sum(hash(items, count)) FROM {call('closed_itemsets', min_count=5, group_col='shop')}"
    expected = con.execute(LINES).execute("SET threads = 4").execute(query).fetchall()
    monkeypatch.setattr(threading.Thread, "start", refuse)
    assert con.execute(query).fetchall() == expected
