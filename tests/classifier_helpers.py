import random

import pyarrow as pa

from tests.helpers import call

CRISP, NUMERIC = ["colour", "size", "member"], ["age", "score"]


def random_rows(seed, count=None):
    """Mixed columns with NULLs and ties. The class follows them, but not always."""
    generator = random.Random(seed)
    classes = "abcd"[: 2 + seed % 3]
    rows = []
    for _ in range(count or generator.randint(40, 160)):
        row = {
            "colour": generator.choice(["red", "red", "green", "blue", "o'live, dark"]),
            "size": generator.choice("SML"),
            "member": generator.random() < 0.5,
            "age": generator.randint(18, 42),
            "score": round(generator.gauss(0, 1), 2),
        }
        signal = (
            (row["age"] > 30) + (row["score"] > 0.3) * row["member"] + (row["colour"] == "red" and row["size"] < "S")
        )
        row["class"] = classes[signal % len(classes)] if generator.random() < 0.85 else generator.choice(classes)
        if row["colour"] == "blue" and seed % 2:
            row["class"] = "a"
        rows.append({name: None if generator.random() < 0.05 else value for name, value in row.items()})
    return rows


def store(con, name, rows):
    con.register(name, pa.Table.from_pylist(rows))


def fetch(con, query):
    return con.sql(query).to_arrow_table().to_pylist(maps_as_pydicts="strict")


def train(con, src="t", target="class", **arguments):
    """Stores the model as the table `m`, and returns its rows."""
    con.execute(f"CREATE OR REPLACE TABLE m AS FROM {call('train_classifier', src, target=target, **arguments)}")
    return fetch(con, "FROM m")


def predicted(con, query):
    return [row["predicted"] for row in fetch(con, f"WITH c AS ({query}) SELECT predicted FROM classify('c', 'm')")]
