"""Records what the macros send to each UDF, changes it, and calls the UDF with it from SQL."""

import json
import math
import os
import re
import signal
import threading
from unittest import mock

import duckdb
import pyarrow as pa

import sqlmine
from sqlmine.udfs import UDFS, Udf
from tests.fuzz.loop import fuzz

TABLES = """
CREATE TABLE crisp AS SELECT tid, item, tid % 3 AS shop, item - 1 AS utility
    FROM range(12) AS t(tid), range(7) AS i(item) WHERE (tid * tid + 3 * item + tid * item) % 5 < 3;
CREATE TABLE fuzzy AS
    SELECT tid, 'i' || item AS item, shop, utility, (tid + item) % 5 / 4 AS degree, item // 2 AS attribute FROM crisp;
CREATE TABLE far AS SELECT tid << 40 AS tid, (item - 3) * 1e12::BIGINT AS item, utility FROM crisp;
CREATE TABLE aisles AS SELECT 'i' || range AS item, range // 3 AS aisle FROM range(7);
CREATE TABLE wide AS SELECT range % 7 AS size, 'c' || range % 3 AS colour, size > 3 AS label FROM range(40);
CREATE TABLE terms AS SELECT 'size' AS attribute, 'big' AS label, 2 AS a, 4 AS b, 5 AS c, 7 AS d;
"""
CALLS = """
frequent_itemsets('crisp', min_count := 2)
frequent_itemsets('fuzzy', top_k := 5, group_col := 'shop')
closed_itemsets('far', min_support := 0.1)
maximal_itemsets('fuzzy', min_count := 1)
association_rules('crisp', group_col := 'shop')
association_rules('fuzzy', min_count := 1, max_consequent_length := 2, consequent_items := ['i1', 'i2'])
association_rules('fuzzy', min_count := 1, taxonomy := 'aisles', levels := ['aisle'])
concept_lattice('fuzzy', with_extent := true)
concept_lattice('far', min_count := 1)
min_max_basis('crisp')
implication_basis('crisp')
graded_concepts('fuzzy', logic := 'lukasiewicz', min_count := 2)
graded_concepts('fuzzy', with_extent := true, with_parents := true)
utility_itemsets('crisp', group_col := 'shop')
utility_itemsets('far', min_utility := 5)
utility_rules('fuzzy', top_k := 5, min_confidence := 0.1, consequent_items := ['i3', 'i5'])
train_classifier('wide', 'label')
train_classifier('wide', 'colour', terms := 'terms')
"""
INTEGERS = [0, 1, 2, 3, -1, -2, 63, 64, 65, 255, 10**9 + 1, 2**31 - 1, -(2**31), 2**32, 2**62, 2**63 - 1, -(2**63)]
FLOATS = [0.0, 0.5, -1.0, 1e-320, 1.7e308, -1.7e308, math.inf, -math.inf, math.nan]
TEXTS = [*map(str, INTEGERS + FLOATS), "", "true", "false", "1/0", "1e-999999999", "1e999999999", "1e18", "min"]
# What a kernel's stray index becomes under NUMBA_BOUNDSCHECK=1, and what DuckDB says of arrays that make no sense.
DEFECTS = re.compile(r"IndexError: (span index|index is out)|INTERNAL|invalidated")


def record_calls(con):
    """Each call as its UDF and a table of its arguments."""
    calls, original = [], Udf.__call__

    def recording(udf, *columns):
        # A copy, since the columns are DuckDB's memory.
        copies = [pa.array(column.to_pylist(), column.type) for column in columns]
        calls.append((udf, pa.table(copies, [f"c{number}" for number in range(len(columns))])))
        return original(udf, *columns)

    with mock.patch.object(Udf, "__call__", recording):
        for call in CALLS.strip().splitlines():
            assert con.execute(f"FROM {call}").fetchall(), call
    unreached = {udf.name for udf in UDFS} - {udf.name for udf, _ in calls}
    assert not unreached, f"add to CALLS one that reaches {unreached}"
    return calls


def changed(rng, value, others):
    """`others` stand in the same place of other calls."""
    if rng.random() < 0.15:
        return rng.choice([None, *others] if rng.random() < 0.8 else [None])
    match value:
        case bool():
            return not value
        case int():
            return rng.choice([value + 1, value - 1, value ^ 1 << rng.randrange(63), *rng.sample(INTEGERS, 3)])
        case float():
            return rng.choice(FLOATS)
        case bytes() if len(value) >= 8 and rng.random() < 0.4:
            at = 8 * rng.randrange(len(value) // 8)
            word = changed(rng, int.from_bytes(value[at : at + 8], "little", signed=True), []) or 0
            return value[:at] + (word % 2**64).to_bytes(8, "little") + value[at + 8 :]
        case bytes():
            at, piece = rng.randrange(len(value) + 1), rng.choice([b"", b"\0", b"\xff", b"\x7f", rng.randbytes(8)])
            return value[:at] + piece + value[at + rng.choice([1, len(piece), len(value)]) :]
        case str() if value.startswith("{"):
            request = changed(rng, json.loads(value), [json.loads(other) for other in others if other])
            # No made-up text may be taken for a cluster's address.
            return json.dumps(request | {"scheduler": None} if isinstance(request, dict) else request)
        case dict() if value:
            # A key of another call may be one that this function never sends.
            holders = [other for other in others if isinstance(other, dict)]
            key = rng.choice(list(value if rng.random() < 0.8 else rng.choice(holders or [value])))
            return value | {key: changed(rng, value.get(key), [other[key] for other in holders if other.get(key)])}
        case list() if value:
            return changed_list(rng, list(value))
    return rng.choice([*others, rng.choice(TEXTS)] if rng.random() < 0.4 else TEXTS)


def changed_list(rng, values):
    at = rng.randrange(len(values))
    match rng.randrange(8):
        case 0:
            return values[:at]
        case 1:
            return values + values[at:]
        case 2:
            return rng.sample(values, len(values))
        case 3:
            return [changed(rng, values[at], values)] * len(values)
    values[at] = changed(rng, values[at], values)
    return values


def make_case(rng, calls):
    udf, table = rng.choice(calls)
    columns = table.to_pydict()
    for _ in range(rng.choice([1, 1, 2, 3])):
        name = rng.choice([name for name, cells in columns.items() for _ in range(weight(cells[0]))])
        others = [other[name][0].as_py() for each, other in calls if each is udf]
        cells, row = list(columns[name]), rng.randrange(len(table))
        cells[row] = changed(rng, cells[row], others)
        try:
            pa.array(cells, table[name].type)
        except pa.ArrowException, OverflowError, TypeError:
            continue  # SQL could not send it.
        columns[name] = cells
    return udf.name, columns


def weight(cell):
    """A request holds many arguments."""
    return 12 if isinstance(cell, str) else 3 if cell else 1


def try_case(con, calls, udf_name, columns):
    udf, schema = next((udf, table.schema) for udf, table in calls if udf.name == udf_name)
    arguments = ", ".join(f"{name}::{type_}" for name, type_ in zip(columns, udf.parameters, strict=True))
    con.register("arguments", pa.table(columns, schema))
    # A changed request may be a fair one that takes hours. It must then obey Ctrl-C.
    ctrl_c = threading.Timer(1, os.kill, (os.getpid(), signal.SIGINT))
    ctrl_c.start()
    try:
        answer = con.sql(f"SELECT {udf.name}({arguments}) FROM arguments").to_arrow_table()
        answer.validate(full=True)
    except (duckdb.Error, OSError) as error:
        assert not DEFECTS.search(str(error)), error
        return False
    finally:
        ctrl_c.cancel()
    return not re.search(r"""['"]error['"]: ['"]""", str(answer.to_pylist()))


def main():
    signal.signal(signal.SIGINT, lambda *_: None)
    with sqlmine.connect(config={"threads": 2, "memory_limit": "256MB"}) as con:
        con.execute(TABLES)
        calls = record_calls(con)
        fuzz(lambda rng: make_case(rng, calls), lambda *case: try_case(con, calls, *case))


if __name__ == "__main__":
    main()
