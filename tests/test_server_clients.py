"""The real clients get Python's rows, and can browse the catalogue."""

import json
from pathlib import Path

import pytest
import sqlalchemy

from tests.client_helpers import (
    PASSWORD,
    ROOT,
    SERVED,
    comparable,
    examples,
    json_rows,
    json_script,
    output,
    program,
    python_rows,
    require,
)

JDBC_DRIVER = Path("/usr/share/java/postgresql.jar")
TABLES = ["noise", "offers", "orders", "price_list"]


@pytest.fixture(scope="module")
def expected(shop_file):
    return python_rows(shop_file, examples(SERVED))


def psql(server, script):
    return output(program("psql"), server.address(), "-XAt", "-v", "ON_ERROR_STOP=1", input=script)


@pytest.fixture(scope="module")
def jdbc(server):
    require(JDBC_DRIVER.exists(), "the PostgreSQL JDBC driver")
    url = f"jdbc:postgresql://127.0.0.1:{server.port}/shop?user=sqlmine&password={PASSWORD}"
    java = program("java"), "-XX:TieredStopAtLevel=1", "-cp", JDBC_DRIVER, ROOT / "tests/java/Client.java"
    return dict(map(json.loads, output(*java, url, *examples(SERVED).values()).splitlines()))


@pytest.mark.parametrize("binary", [False, True], ids=["text", "binary"])
def test_psycopg_gets_every_functions_rows(server, expected, binary):
    assert {name: comparable(server.rows(query, binary=binary)) for name, query in examples(SERVED).items()} == expected


def test_psql_gets_every_functions_rows(server, expected):
    assert json_rows(psql(server, json_script(examples(SERVED)))) == expected


def test_jdbc_gets_every_functions_rows(jdbc, expected):
    assert {name: comparable(jdbc[query]) for name, query in examples(SERVED).items()} == expected


def test_psql_shows_a_view_of_rules(server):
    shown = psql(server, "SELECT rule, antecedent FROM rules WHERE rule = 'jam, tea → scones'")
    assert shown == "jam, tea → scones|{jam,tea}\n"


@pytest.mark.parametrize(
    ("command", "line"),
    [
        (r"\l", "shop|sqlmine|UTF8"),
        (r"\dn", "archive|sqlmine"),
        (r"\d", "main|rules|view"),
        (r"\dt+", "|What we sell"),
        (r"\dt archive.*", "archive|orders|table"),
        (r"\d price_list", "price|numeric(8,2)||not null"),
        (r"\d offers", "product|text"),
        (r"\d+ rules", "antecedent|text[]"),
        (r"\du", "sqlmine"),
    ],
)
def test_psql_browses(server, command, line):
    assert line in psql(server, command)


def test_jdbc_browses(jdbc):
    assert jdbc["catalogs"] == [["shop"]]
    assert [row[0] for row in jdbc["schemas"]] == ["archive", "main", "pg_catalog"]
    assert [row[2:4] for row in jdbc["tables"]] == [*([name, "TABLE"] for name in TABLES), ["rules", "VIEW"]]
    assert [(row[3], row[5], row[17]) for row in jdbc["columns"]] == [
        ("product", "text", "NO"),
        ("price", "numeric", "NO"),
        ("tags", "_text", "YES"),
    ]
    assert (jdbc["columns"][1][6], jdbc["columns"][1][8]) == (8, 2)
    assert [row[5] for row in jdbc["view columns"][:4]] == ["text", "_text", "_text", "float8"]
    assert [row[3] for row in jdbc["keys"]] == ["product"]
    assert [row[8] for row in jdbc["indexes"]] == ["price", "product", "product"]
    assert [(row[2], row[3], row[6]) for row in jdbc["foreign keys"]] == [("price_list", "product", "offers")]
    assert {"int8", "_text"} <= {row[0] for row in jdbc["types"]}


def test_jdbc_prepares_pages_and_cancels(jdbc, shop_file):
    query = "FROM association_rules('orders', min_support := 0.02, consequent_items := ['tea']) WHERE count > 150"
    (rows,) = python_rows(shop_file, {"prepared": query}).values()
    assert [comparable(jdbc[f"prepared {run}"]) for run in range(7)] == [rows] * 7
    assert jdbc["paged"] == [[number] for number in range(20)]
    assert "due to user request" in jdbc["cancelled"]


def test_sqlalchemy_reflects(server):
    engine = sqlalchemy.create_engine(server.address("postgresql+psycopg"))
    inspector = sqlalchemy.inspect(engine)
    assert inspector.get_schema_names() == ["archive", "main"]
    assert (sorted(inspector.get_table_names()), inspector.get_view_names()) == (TABLES, ["rules"])
    table = sqlalchemy.Table("price_list", sqlalchemy.MetaData(), autoload_with=engine)
    assert [(str(column.type), column.primary_key) for column in table.columns] == [
        ("TEXT", True),
        ("NUMERIC(8, 2)", False),
        ("ARRAY", False),
    ]
    assert table.comment == "What we sell"
    assert [key["referred_table"] for key in inspector.get_foreign_keys("offers")] == ["price_list"]
    engine.dispose()


def test_the_information_schema_lists_only_the_database(server):
    assert server.rows("SELECT DISTINCT table_catalog FROM information_schema.tables") == [("shop",)]
    columns = (
        "SELECT data_type, udt_name FROM information_schema.columns WHERE table_name = %s ORDER BY ordinal_position"
    )
    assert server.rows(columns, "price_list") == [("text", "text"), ("numeric", "numeric"), ("ARRAY", "_text")]


def test_the_queries_of_superset(server):
    ((oid,),) = server.rows("SELECT oid FROM pg_class WHERE relname = 'price_list'")
    _, *queries = (ROOT / "tests/superset_queries.sql").read_text("utf-8").replace("{oid}", str(oid)).split("\n\n")
    with server.connect() as con:
        for query in queries:
            cursor = con.execute(query)
            if query.startswith("-- "):
                assert query.splitlines()[0].removeprefix("-- ") in str(cursor.fetchone()), query
