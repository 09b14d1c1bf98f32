"""Macros stored in a database file."""

import json
import shutil

import duckdb
import pytest

import sqlmine
from sqlmine import stored
from sqlmine.catalogue import FUNCTIONS
from tests.cli_helpers import fail, succeed
from tests.client_helpers import examples, json_rows, json_script, output, program, python_rows

PURE = sorted(name for name, function in FUNCTIONS.items() if not stored.needs_python(function))


@pytest.fixture
def db(shop_file, tmp_path):
    return shutil.copy(shop_file, tmp_path / "shop.duckdb")


def change(db, sql):
    with duckdb.connect(db) as con:
        return con.execute(sql).fetchall()


def store(db, name, version):
    change(db, f"CREATE MACRO {name}() AS TABLE SELECT 1")
    change(db, f"COMMENT ON MACRO TABLE {name} IS 'Of another release. [sqlmine, format {version}]'")


def macros(db):
    return dict(change(db, "SELECT function_name, macro_definition FROM duckdb_functions() WHERE NOT internal"))


def with_inputs_stored(con, name):
    """An example whose CTEs read tables, since only Python can run the searches in them."""
    (tree,) = con.execute("SELECT json_serialize_sql(?)", [FUNCTIONS[name].example]).fetchone()
    tree = json.loads(tree)
    ctes = tree["statements"][0]["node"]["cte_map"]["map"]
    for cte in ctes:
        (reading,) = con.execute("SELECT json_serialize_sql(?)", [f"FROM {cte['key']}"]).fetchone()
        reading = json.loads(reading)
        reading["statements"][0]["node"]["cte_map"]["map"] = ctes
        con.execute(f"CREATE TABLE {name}_{cte['key']} AS {as_sql(con, reading)}")
    inputs = ", ".join(f"{cte['key']} AS (FROM {name}_{cte['key']})" for cte in ctes)
    ctes.clear()
    return f"WITH {inputs} FROM ({as_sql(con, tree)})" if inputs else FUNCTIONS[name].example


def as_sql(con, tree):
    return con.execute("SELECT json_deserialize_sql(?)", [json.dumps(tree)]).fetchone()[0]


def test_a_stock_shell_gets_pythons_rows_from_a_read_only_file(db, shop_file):
    with sqlmine.connect(db) as con:
        queries = {name: with_inputs_stored(con, name) for name in PURE}
    succeed("install", db)
    assert "fuzzify" in PURE
    assert "association_rules" not in PURE
    shell = program("duckdb"), db, "-readonly", "-list", "-noheader"
    printed = output(*shell, input=json_script(queries), cwd=shop_file.parent)
    assert json_rows(printed) == python_rows(shop_file, examples(PURE))


def test_they_work_through_attach(db):
    succeed("install", db)
    with duckdb.connect() as con:
        con.execute(f"ATTACH '{db}' AS shop (READ_ONLY); CREATE TABLE t AS FROM range(9)")
        assert con.execute("SELECT count(DISTINCT item) FROM shop.fuzzify('t')").fetchall() == [(3,)]


def test_it_can_be_repeated_and_undone(db):
    succeed("install", db)
    first = macros(db)
    succeed("install", db)
    assert (sorted(first), macros(db)) == (PURE, first)
    succeed("install --remove", db)
    assert macros(db) == {}
    assert "holds none" in succeed("install --remove", db).stderr


def test_older_macros_are_replaced_or_removed(db):
    for name in ("fuzzify", "retired"):
        store(db, name, 1)
    assert "Removed 1 function: retired" in succeed("install", db).stderr
    assert sorted(macros(db)) == PURE
    assert macros(db)["fuzzify"] != "SELECT 1"


def test_a_users_macro_is_never_touched(db):
    succeed("install", db)
    change(db, "CREATE OR REPLACE MACRO Fuzzify() AS TABLE SELECT 1")
    assert "Skipped fuzzify" in succeed("install", db).stderr
    succeed("install --remove", db)
    assert list(macros(db).values()) == ["SELECT 1"]


def test_a_newer_format_is_refused(db):
    store(db, "later", 2)
    assert "newer sqlmine" in fail("install", db)
    assert list(macros(db)) == ["later"]


def test_a_failure_changes_nothing(db, monkeypatch):
    succeed("install", db)
    before, create_macro = macros(db), stored.create_macro

    def failing_late(function, **how):
        return "SELECT error('disk full')" if how and function.name == PURE[-1] else create_macro(function, **how)

    monkeypatch.setattr(stored, "create_macro", failing_late)
    assert "disk full" in fail("install", db)
    assert macros(db) == before


def test_a_file_in_an_older_storage_format(tmp_path):
    with duckdb.connect() as con:
        con.execute(
            f"ATTACH '{tmp_path / 'old.duckdb'}' (STORAGE_VERSION 'v1.0.0'); CREATE TABLE old.t AS FROM range(9)"
        )
    succeed("install", tmp_path / "old.duckdb")
    assert change(tmp_path / "old.duckdb", "SELECT count(DISTINCT item) FROM fuzzify('t')") == [(3,)]
