import math
import random
from fractions import Fraction

import pyarrow as pa
import pytest

from tests.helpers import call, unique
from tests.twins import fuzzy as twin


def random_column(rng, rows):
    draw = rng.choice(
        [
            lambda: rng.uniform(-5, 50),
            lambda: float(rng.randrange(12)),
            lambda: float(rng.randrange(3)),
            lambda: float(rng.randrange(2)),
            lambda: 0.0 if rng.random() < 0.9 else float(rng.randrange(1, 40)),
            lambda: 5.0 if rng.random() < 0.7 else rng.choice([1.0, 4.0, 6.0, 9.0]),
            lambda: rng.choices([0.0, 7.0, rng.uniform(0, 9)], [10, 5, 1])[0],
        ]
    )
    gaps = rng.choice([0, 0.1, 0.6])
    return [rng.choice([None, math.nan]) if rng.random() < gaps else draw() for _ in range(rows)]


def random_table(con, rng, rows):
    table = {f"x{number}": random_column(rng, rows) for number in range(rng.randint(1, 6))}
    con.register("t", pa.table({name: pa.array(column, pa.float64()) for name, column in table.items()}))
    return table


def random_terms(rng):
    """With gaps, overlaps, upright edges and open ends, from low to high."""
    shapes = [sorted(Fraction(rng.randrange(12)) for _ in range(4)) for _ in range(rng.randint(1, 4))]
    shapes.sort(key=lambda corners: corners[1:3])
    if rng.random() < 0.5:
        shapes[0][:2] = None, None
    elif rng.random() < 0.5:
        shapes[-1][2:] = None, None
    return {f"t{number}": corners for number, corners in enumerate(shapes)}


def floats(corners):
    return [None if corner is None else float(corner) for corner in corners]


@pytest.mark.parametrize("seed", range(40))
def test_suggested_terms(con, seed):
    rng = random.Random(seed)
    table = random_table(con, rng, rng.choice([1, 3, 4, 7, 12, 50, 1500]))
    labels, method = list("pqrstuv"[: rng.randint(2, 7)]), rng.choice(["quantile", "quantile", "uniform"])
    rows = con.execute(f"FROM {call('fuzzy_terms', labels=labels, method=method)}").fetchall()
    assert [list(row) for row in rows] == [
        pytest.approx([name, label, *floats(corners), 1], abs=1e-9)
        for name, column in table.items()
        for label, corners in twin.suggest(column, labels, method).items()
    ]


@pytest.mark.parametrize("seed", range(40))
def test_fuzzify(con, seed):
    rng = random.Random(seed)
    table = random_table(con, rng, rng.choice([1, 5, 30, 200]))
    given = {name: random_terms(rng) for name in table if rng.random() < 0.5}
    con.execute("CREATE TABLE mine (attribute TEXT, label TEXT, a DOUBLE, b DOUBLE, c DOUBLE, d DOUBLE)")
    for name, terms in given.items():
        for label, corners in terms.items():
            con.execute("INSERT INTO mine VALUES (?, ?, ?, ?, ?, ?)", [name, label, *floats(corners)])
    options = {"digits": rng.choice([0, 2, 4]), "crisp": seed % 3 == 0, "missing": rng.choice(["skip", "fill"])}
    rows = con.execute(f"SELECT tid, item, degree FROM {call('fuzzify', terms='mine', **options)}").fetchall()
    suggested = {name: twin.suggest(column, ["low", "medium", "high"], "quantile") for name, column in table.items()}
    assert unique([((tid, item), degree) for tid, item, degree in rows]) == twin.fuzzify(
        table, suggested | given, **options
    )
