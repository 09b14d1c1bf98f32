"""Types, parameters and sessions, through psycopg."""

import datetime as dt
import math
import uuid
from decimal import Decimal

import psycopg
import pytest

UTC = dt.UTC
AWKWARD = ["", "NULL", "null", "a b", 'say "hi"', "back\\slash", "{x,y}", "it's", "tea → ☕", "two\nlines", None]
# DuckDB's value, PostgreSQL's type, and what the client gets.
VALUES = [
    ("true", "bool", True),
    ("200::UTINYINT", "int2", 200),
    ("-5", "int4", -5),
    ("4294967295::UINTEGER", "int8", 2**32 - 1),
    ("(2::HUGEINT << 100)", "numeric", 2**101),
    ("-0.00000010", "numeric", Decimal("-0.00000010")),
    ("0.5::FLOAT", "float4", 0.5),
    ("0.1::DOUBLE + 0.2", "float8", 0.1 + 0.2),
    ("'-inf'::DOUBLE", "float8", -math.inf),
    ("''", "text", ""),
    ("'b'::ENUM('a', 'b')", "text", "b"),
    (r"'\x00\xff'::BLOB", "bytea", b"\x00\xff"),
    ("DATE '1999-12-31'", "date", dt.date(1999, 12, 31)),
    ("TIME '01:02:03.5'", "time", dt.time(1, 2, 3, 500000)),
    ("TIMESTAMP_MS '2025-01-02 03:04:05.25'", "timestamp", dt.datetime(2025, 1, 2, 3, 4, 5, 250000)),
    ("TIMESTAMPTZ '2025-01-02 03:00:00+02'", "timestamptz", dt.datetime(2025, 1, 2, 1, tzinfo=UTC)),
    ("INTERVAL '2 months 3 days 4 seconds'", "interval", dt.timedelta(days=63, seconds=4)),
    (f"'{uuid.UUID(int=7)}'::UUID", "uuid", uuid.UUID(int=7)),
]


@pytest.fixture
def client(server):
    with server.connect() as con:
        yield con


@pytest.mark.parametrize("binary", [False, True], ids=["text", "binary"])
def test_each_type_alone_and_in_lists(client, binary):
    for value, name, expected in VALUES:
        rows = f"(VALUES ({value}, [{value}, NULL]), (NULL, NULL), ({value}, []))"
        cursor = client.execute(f"FROM {rows}", binary=binary)
        info = psycopg.adapters.types[name]
        assert [column.type_code for column in cursor.description] == [info.oid, info.array_oid], value
        assert cursor.fetchall() == [(expected, [expected, None]), (None, None), (expected, [])], value
        assert client.execute(f"FROM (VALUES ({value}, [{value}][:0]))", binary=binary).fetchall() == [(expected, [])]


@pytest.mark.parametrize("binary", [False, True], ids=["text", "binary"])
def test_awkward_and_nested_values(client, binary):
    query = "SELECT %s::VARCHAR[] AS a, [[1], [2, 3]] AS a, {x: [1]}, NULL"
    cursor = client.execute(query, [AWKWARD], binary=binary)
    assert cursor.fetchall() == [(AWKWARD, [[1], [2, 3]], {"x": [1]}, None)]
    assert [column.name for column in cursor.description[:2]] == ["a", "a"]


@pytest.mark.parametrize("placeholder", ["%t", "%b"])
def test_parameters_come_back_unchanged(client, placeholder):
    client.execute("SET TIME ZONE 'Asia/Tokyo'")
    for value in [*(value for _, _, value in VALUES if value != 2**101), *AWKWARD, [1, None], "$1; --"]:
        assert client.execute(f"SELECT {placeholder} /* $2 ; */, '$1;'", [value]).fetchall() == [(value, "$1;")]


def test_parameters_name_a_table_and_items(client):
    query = "SELECT DISTINCT consequent FROM association_rules(%s, min_support := %s, consequent_items := %s)"
    for prepare in (False, True, True):
        assert client.execute(query, ["orders", 0.01, ["tomato sauce"]], prepare=prepare).fetchall() == [
            (["tomato sauce"],)
        ]
    assert client.execute("SELECT 'tea' = ANY(%s), 2 = ANY(%s)", [["tea"], [1, 3]]).fetchall() == [(True, False)]


def test_a_large_result_keeps_its_order(client):
    rows = client.execute("SELECT range, [range::VARCHAR] FROM range(50000) ORDER BY -range").fetchall()
    assert rows == [(number, [str(number)]) for number in reversed(range(50000))]


@pytest.mark.parametrize(
    ("script", "zone"),
    [
        ("SET TIME ZONE 'Asia/Tokyo'; RESET ALL", "UTC"),
        ("SET TIME ZONE 'Asia/Tokyo'; DISCARD ALL", "UTC"),
        ("BEGIN; SET LOCAL TIME ZONE 'Asia/Tokyo'; COMMIT", "UTC"),
        ("BEGIN; SET LOCAL TIME ZONE 'Asia/Tokyo'; SET TIME ZONE 'Europe/Oslo'; COMMIT", "Europe/Oslo"),
    ],
)
def test_the_client_hears_of_each_change_of_time_zone(server, script, zone):
    with server.connect() as con:
        con.execute(script)
        assert con.info.parameter_status("TimeZone") == con.execute("SHOW TimeZone").fetchone()[0] == zone


def test_several_statements_and_none(client):
    cursor = client.execute("SELECT ';'; -- ;\n SELECT $x$;$x$ WHERE false;")
    assert (cursor.fetchall(), cursor.nextset(), cursor.fetchall()) == ([(";",)], True, [])
    assert client.execute("-- ping").pgresult.status == psycopg.pq.ExecStatus.EMPTY_QUERY


def test_a_failed_transaction_waits_for_its_rollback(server):
    with server.connect(autocommit=False) as con:
        with pytest.raises(psycopg.DataError, match=r"^frequent_itemsets: min_support := 5 is not valid"):
            con.execute("FROM frequent_itemsets('orders', min_support := 5)")
        with pytest.raises(psycopg.errors.InFailedSqlTransaction):
            con.execute("SELECT 1")
        con.rollback()
        assert con.execute("SELECT 1").fetchall() == [(1,)]


def test_a_late_error_sends_no_rows(server):
    assert server.refusal("SELECT if(range < 900000, 1, error('late')) FROM range(1000000)") == "late"


def test_settings_belong_to_one_session(client, server):
    client.execute("SET search_path = archive; SET TIME ZONE 'Asia/Tokyo'")
    query = "SELECT count(*) = 1, TIMESTAMPTZ '2025-01-01 00:00:00+00'::VARCHAR FROM orders"
    assert client.execute(query).fetchall() == [(True, "2025-01-01 09:00:00+09")]
    assert client.execute("SHOW TimeZone").fetchall() == [("Asia/Tokyo",)]
    assert server.rows(query) == [(False, "2025-01-01 00:00:00+00")]
    with pytest.raises(psycopg.Error, match="Nowhere"):
        client.execute("SET TIME ZONE 'Nowhere'")
    client.execute("DISCARD ALL")
    assert client.execute(query).fetchall() == server.rows(query)
