from fractions import Fraction

import pyarrow as pa

from tests.helpers import call

LOGICS = ("goedel", "lukasiewicz")
ALGORITHMS = ("auto", "inclose2", "inclose4a", "inclose4b")


def matrix(*rows):
    """A context from rows of degrees such as '0 1/2 1'. Its items are a, b, c and so on."""
    return {tid: dict(zip("abcdefgh", map(Fraction, row.split()), strict=False)) for tid, row in enumerate(rows, 1)}


def load_context(con, context):
    lines = [(tid, *cell) for tid, row in context.items() for cell in row.items() or [(None, 0)]]
    tids, items, degrees = zip(*lines, strict=True)
    con.register("t", pa.table({"tid": tids, "item": items, "degree": list(map(float, degrees))}))


def pairs(cells):
    return tuple(tuple(cell.values()) for cell in cells)


def as_floats(held):
    return tuple((name, float(degree)) for name, degree in held)


def intents(con, **arguments):
    """{intent: count}."""
    rows = con.execute(f"SELECT intent, count FROM {call('graded_concepts', **arguments)}").fetchall()
    found = {pairs(intent): count for intent, count in rows}
    assert len(found) == len(rows), "a concept is reported twice"
    return found
