import csv

import duckdb
import pyarrow as pa
import pytest

from tests.conftest import DATA


def load(con, baskets, name="t", attributes=None):
    """Stores baskets as an item table. An empty basket is a row with a NULL item."""
    lines = [(tid, item) for tid, basket in enumerate(baskets) for item in basket or [None]]
    columns = {"tid": [tid for tid, _ in lines], "item": [item for _, item in lines]}
    if attributes is not None:
        columns["attribute"] = pa.array([attributes.get(item) for _, item in lines], pa.string())
    con.register(name, pa.table(columns))


def spelled(text):
    """'pq*2 z' is two baskets of p and q, and one of z."""
    parts = [part.partition("*") for part in text.split()]
    return [list(items) for items, _, times in parts for _ in range(int(times or 1))]


def call(function, src="t", **arguments):
    named = "".join(f", {name} := {'NULL' if value is None else repr(value)}" for name, value in arguments.items())
    return f"{function}('{src}'{named})"


def unique(pairs):
    found = dict(pairs)
    assert len(found) == len(pairs), "a row is reported twice"
    return found


def itemsets(con, function="frequent_itemsets", **arguments):
    rows = con.execute(f"SELECT items, count FROM {call(function, **arguments)}").fetchall()
    return unique([(tuple(items), count) for items, count in rows])


def rules(con, function="association_rules", **arguments):
    columns = "antecedent, consequent, count, antecedent_count, consequent_count"
    rows = con.execute(f"SELECT {columns} FROM {call(function, **arguments)}").fetchall()
    return unique([((tuple(left), tuple(right)), tuple(counts)) for left, right, *counts in rows])


def known_answers(name):
    path = DATA / "answers" / f"{name}.tsv"
    return list(csv.DictReader(path.read_text().splitlines(), delimiter="\t")) if path.exists() else []


def refusal(con, query):
    """The message of a query that must fail, without DuckDB's copy of the query."""
    with pytest.raises(duckdb.Error) as raised:
        con.execute(query).fetchall()
    return str(raised.value).split("\nLINE ")[0]


def write_example_files(folder):
    """The files that the readers' examples name."""
    (folder / "baskets.dat").write_text("1 2\n1\n")
    (folder / "utilities.txt").write_text("1 2:5:3 2\n1:4:4\n")
    (folder / "drinks.cxt").write_text("B\n\n2\n2\n\ntea\ncola\nhot\nsweet\nX.\n.X\n")
