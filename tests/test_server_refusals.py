"""Clients can read the database and nothing else."""

import socket
import struct

import psycopg
import pytest

from sqlmine.catalogue import FUNCTIONS
from sqlmine.udfs import UDFS
from tests.cli_helpers import fail, succeed
from tests.client_helpers import PASSWORD, READERS, output, program, serving


@pytest.mark.parametrize(
    "statement",
    [
        "DELETE FROM orders",
        "CREATE TEMP TABLE t AS SELECT 1",
        "DROP MACRO TABLE memory.main.association_rules",
        "WITH gone AS (DELETE FROM memory.pg.pg_type RETURNING *) FROM gone",
        "SELECT 1; INSERT INTO offers VALUES (NULL)",
        "COPY orders TO 'copy.csv'",
        "EXPORT DATABASE 'export'",
        "ATTACH ':memory:' AS other",
        "DETACH shop",
        "INSTALL httpfs",
        "LOAD json",
        "PRAGMA enable_profiling",
        "CALL checkpoint()",
        "EXPLAIN ANALYZE DELETE FROM orders",
        "PREPARE p AS DELETE FROM orders",
    ],
)
def test_only_select_runs(server, statement):
    assert "runs only SELECT" in server.refusal(statement)


@pytest.mark.parametrize(
    "statement",
    ["SET threads = 64", "SET enable_external_access = true", "RESET memory_limit", "SET transaction_read_only = off"],
)
def test_settings_are_fixed(server, statement):
    assert "settings are fixed" in server.refusal(statement)


def test_a_client_cannot_choose_a_scheduler(server):
    assert server.refusal("SET VARIABLE sqlmine_scheduler = 'elsewhere'")


@pytest.mark.parametrize(
    "query",
    [
        "FROM read_text('baskets.dat')",
        "FROM glob('*')",
        "FROM enable_logging()",
        'DESCRIBE FROM system.main."Enable_Profiling"()',
        "FROM query('FROM enable_logging()')",
        "FROM json_execute_serialized_sql(json_serialize_sql('SELECT 1'))",
        *(FUNCTIONS[name].example for name in READERS),
        # Called directly, a UDF would take its threads and memory from the client.
        *(f"SELECT {udf.name}({', '.join(['NULL'] * len(udf.parameters))})" for udf in UDFS),
    ],
)
def test_functions_that_reach_further_are_refused(server, query):
    assert "is not allowed" in server.refusal(query)


@pytest.mark.parametrize(
    "query", ["FROM '{}'", "FROM frequent_itemsets('{}')", "FROM fuzzify('orders', terms := '{}')"]
)
def test_no_file_or_url_is_read(server, query):
    (server.db.parent / "secret.csv").write_text("tid,item\n1,secret\n")
    assert "not allowed" in server.refusal(query.format(server.db.parent / "secret.csv"))
    with socket.create_server(("127.0.0.1", 0)) as mock:
        assert "not allowed" in server.refusal(query.format(f"http://127.0.0.1:{mock.getsockname()[1]}/secret.csv"))
        mock.setblocking(False)
        with pytest.raises(BlockingIOError):
            mock.accept()


@pytest.mark.parametrize("name", ["cursor", "result", "enable_logging()", "orders, enable_logging()"])
def test_a_relation_name_is_neither_python_nor_sql(server, name):
    assert "does not exist" in server.refusal("FROM frequent_itemsets(%s)", name)


@pytest.mark.parametrize(("user", "password"), [("sqlmine", "wrong"), ("postgres", PASSWORD), ("postgres", "\u00ad")])
def test_a_wrong_login(server, user, password):
    with pytest.raises(psycopg.OperationalError, match="password authentication failed"):
        server.connect(user=user, password=password)


def test_the_password_is_checked_by_scram_and_not_shown(server):
    server.connect(require_auth="scram-sha-256").close()
    assert "host 127.0.0.1" in server.log
    assert PASSWORD not in server.log


def test_a_password_is_made_if_none_is_set(shop_file):
    with serving(shop_file, password=None) as server:
        server.connect(password=server.log.split()[-1]).close()


@pytest.mark.usefixtures("capped")
def test_large_messages(server):
    assert server.rows("SELECT len(%s)", "x" * 10**6) == [(10**6,)]
    with pytest.raises(psycopg.OperationalError):
        server.rows("SELECT len(%s)", "x" * 2**21)
    with socket.create_connection(("127.0.0.1", server.port)) as raw:
        raw.sendall(struct.pack("!ii", 2**30, 3 << 16))
        assert b"over this server's limit of 10,000" in raw.makefile("rb").read()


@pytest.mark.usefixtures("capped")
def test_prepared_statements_are_limited(server):
    with server.connect() as con:
        results = [con.pgconn.prepare(b"s%d" % number, b"SELECT 1").error_message for number in range(1001)]
    assert not any(results[:1000])
    assert b"may hold 1000 prepared statements" in results[1000]


def test_tls_is_required_once_it_is_set_up(shop_file, tmp_path):
    certificate, key = tmp_path / "cert.pem", tmp_path / "key.pem"
    request = [
        "req",
        "-x509",
        "-newkey",
        "ec",
        "-pkeyopt",
        "ec_paramgen_curve:P-256",
        "-nodes",
        "-subj",
        "/CN=127.0.0.1",
    ]
    output(program("openssl"), *request, "-out", certificate, "-keyout", key)
    with serving(shop_file, "--tls-cert", certificate, "--tls-key", key) as server:
        with server.connect(sslmode="verify-full", sslrootcert=certificate) as con:
            assert len(con.execute("FROM range(50000)").fetchall()) == 50000
        with pytest.raises(psycopg.OperationalError, match="requires TLS"):
            server.connect(sslmode="disable")


def test_bad_options(shop_file, tmp_path, monkeypatch):
    # Were a check to fail, the test must still not listen.
    monkeypatch.setattr("sqlmine.server.listener.Listener.run", lambda *_: pytest.fail("it would listen"))
    (text := tmp_path / "notes.txt").write_text("not a database" * 1000)
    for host in ("0.0.0.0", "::", ""):
        assert "--allow-unencrypted" in fail("serve", shop_file, "--host", host)
    assert "PEM certificate" in fail("serve", shop_file, "--tls-cert", text)
    assert "not a valid DuckDB database" in fail("serve", text)
    monkeypatch.setenv("SQLMINE_PASSWORD", "")
    assert "is empty" in fail("serve", shop_file)


def test_a_flag_allows_another_host(shop_file, monkeypatch):
    hosts = []
    monkeypatch.setattr("sqlmine.server.listener.Listener.run", lambda _, host, *rest: hosts.append(host))
    succeed("serve", shop_file, "--host", "0.0.0.0", "--allow-unencrypted")
    assert hosts == ["0.0.0.0"]


@pytest.mark.usefixtures("capped")
def test_open_results_are_limited(server):
    def message(tag, body):
        return tag + struct.pack("!i", len(body) + 4) + body

    binds = b"".join(message(b"B", b"p%d\0\0" % number + bytes(6)) for number in range(17))
    with server.connect() as con, socket.fromfd(con.fileno(), socket.AF_INET, socket.SOCK_STREAM) as raw:
        raw.settimeout(60)
        raw.sendall(message(b"P", b"\0SELECT 1\0\0\0") + binds + message(b"S", b"") + message(b"X", b""))
        answer = raw.makefile("rb").read()
    assert answer.count(message(b"2", b"")) == 16
    assert b"may hold 16 open results" in answer
