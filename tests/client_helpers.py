"""A shop in a file, a server on loopback, and each function's example as Python answers it."""

import json
import os
import re
import shutil
import subprocess
from contextlib import contextmanager
from dataclasses import dataclass
from decimal import Decimal
from pathlib import Path

import psycopg
import pytest

import sqlmine
from sqlmine import shop
from sqlmine.catalogue import FUNCTIONS
from sqlmine.declaration import FilePath
from tests.cli_helpers import COMMAND
from tests.helpers import write_example_files

ROOT = Path(__file__).parents[1]
PASSWORD = "correct-horse"
ENVIRONMENT = os.environ | {"PYTHONPATH": str(ROOT), "DUCKDB_AGENT_MODE": "0"}
READERS = [name for name, each in FUNCTIONS.items() if any(isinstance(p.kind, FilePath) for p in each.parameters)]
SERVED = [name for name in FUNCTIONS if name not in READERS]
# It has few results, and would take hours to find them.
ENDLESS_SEARCH = "FROM closed_itemsets('noise', min_count := 2, min_length := 150)"
SHOP = """
CREATE TABLE orders AS FROM demo;
CREATE TABLE noise AS
    SELECT tid, item FROM range(400) AS t(tid), range(300) AS i(item) WHERE hash(tid * 300 + item) % 2 = 0;
CREATE TABLE price_list (product VARCHAR PRIMARY KEY, price DECIMAL(8, 2) NOT NULL, tags VARCHAR[],
    UNIQUE (price, product));
COMMENT ON TABLE price_list IS 'What we sell';
CREATE TABLE offers (product VARCHAR REFERENCES price_list (product));
CREATE SCHEMA archive;
CREATE TABLE archive.orders AS SELECT 1 AS tid;
CREATE VIEW rules AS
    SELECT array_to_string(antecedent, ', ') || ' → ' || array_to_string(consequent, ', ') AS rule, *
    FROM association_rules('orders', min_support := 0.01, min_confidence := 0.5);
"""


def require(is_present, what):
    """Skips without a client, except in .ci/run, which installs them all."""
    if not is_present:
        (pytest.fail if os.environ.get("SQLMINE_REQUIRE_CLIENTS") else pytest.skip)(f"needs {what}")


def program(name):
    require(shutil.which(name), name)
    return shutil.which(name)


def run(*command, **options):
    options = {"env": ENVIRONMENT, "timeout": 300} | options
    return subprocess.run(list(map(str, command)), capture_output=True, encoding="utf-8", **options)


def output(*command, **options):
    result = run(*command, **options)
    assert result.returncode == 0, result.stderr + result.stdout[-2000:]
    return result.stdout


def make_shop(folder):
    write_example_files(folder)
    with sqlmine.connect(folder / "shop.duckdb") as con:
        con.register("demo", shop.orders())
        con.execute(SHOP)
    return folder / "shop.duckdb"


def plain(value):
    """Rounded, since threads add up in any order."""
    if isinstance(value, dict):
        return plain(list(value.values()))
    if isinstance(value, list | tuple):
        return list(map(plain, value))
    if isinstance(value, float | Decimal | int) and not isinstance(value, bool):
        return f"{float(value):.10g}"
    return value


def comparable(rows):
    return sorted(map(plain, rows), key=repr)


def python_rows(db, queries):
    with pytest.MonkeyPatch.context() as patch, sqlmine.connect(db, read_only=True) as con:
        patch.chdir(db.parent)
        rows = {name: comparable(con.execute(query).fetchall()) for name, query in queries.items()}
    assert all(rows.values())
    return rows


def examples(names):
    return {name: FUNCTIONS[name].example for name in names}


def json_script(queries):
    """Prints a line for each row of each query."""
    return "".join(f"SELECT to_json(('{name}', __row)) FROM ({query}) AS __row;\n" for name, query in queries.items())


def json_rows(printed):
    rows = {}
    for name, row in map(json.loads, printed.splitlines()):
        rows.setdefault(name, []).append(row)
    return {name: comparable(found) for name, found in rows.items()}


@dataclass
class Server:
    db: Path
    process: subprocess.Popen
    port: int
    log: str

    def address(self, scheme="postgresql"):
        return f"{scheme}://sqlmine:{PASSWORD}@127.0.0.1:{self.port}/shop"

    def connect(self, **options):
        return psycopg.connect(self.address(), **{"autocommit": True} | options)

    def rows(self, query, *parameters, **options):
        with self.connect() as con:
            return con.execute(query, parameters or None, **options).fetchall()

    def refusal(self, query, *parameters):
        with pytest.raises(psycopg.Error) as raised:
            self.rows(query, *parameters)
        return str(raised.value)


@contextmanager
def serving(db, *options, password=PASSWORD):
    environment = {name: value for name, value in (ENVIRONMENT | {"SQLMINE_PASSWORD": password}).items() if value}
    command = [*COMMAND, "serve", db, "--port", "0", "--time-limit", "200", *map(str, options)]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True, env=environment, cwd=db.parent) as process:
        try:
            log = process.stderr.readline() + process.stderr.readline()
            port = re.search(r"port (\d+)", log)
            assert port, log
            yield Server(db, process, int(port[1]), log)
        finally:
            process.terminate()
        assert process.stderr.read() == ""
