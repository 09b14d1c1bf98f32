"""The SQLAlchemy hook and the dbt plugin."""

import shutil

import duckdb
import sqlalchemy

from sqlmine.integrations.sqlalchemy import register_engine
from tests.cli_helpers import succeed
from tests.client_helpers import ROOT, SERVED, comparable, examples, output, program, python_rows


def test_every_connection_of_an_engine_has_every_function(shop_file):
    expected = python_rows(shop_file, examples(SERVED))
    engine = register_engine(sqlalchemy.create_engine(f"duckdb:///{shop_file}", connect_args={"read_only": True}))
    with engine.connect() as first, engine.connect() as second:
        first.exec_driver_sql("FROM rules")
        first.rollback()
        assert first.exec_driver_sql("FROM rules").all()
        found = {
            name: comparable(map(tuple, second.exec_driver_sql(query))) for name, query in examples(SERVED).items()
        }
    engine.dispose()
    assert found == expected


def test_the_dbt_example_builds_its_rules(tmp_path):
    project = shutil.copytree(ROOT / "examples" / "dbt", tmp_path / "dbt")
    succeed("demo --save", project / "orders.csv")
    output(program("dbt"), "run", "--no-version-check", cwd=project)
    with duckdb.connect(project / "shop.duckdb") as con:
        assert ("jam, tea → scones",) in con.execute("SELECT rule FROM rules").fetchall()
        assert con.execute("FROM duckdb_functions() WHERE NOT internal").fetchall() == []
