"""fuzzify to Arrow, beside reading its stored result to Arrow."""

import sqlmine
from benchmarks.measure import best_seconds, to_arrow
from benchmarks.report import Report, agree

_SMOOTH = "hash(i, {column}) / 2 ** 64"
# Rows, columns, the values of a column, and the highest ratio that is allowed.
_CASES = {
    "measurements": (1_000_000, 20, _SMOOTH, 2),
    "whole numbers": (250_000, 20, "(hash(i, {column}) % 100)::INTEGER", None),
    "mostly zeros": (250_000, 20, f"greatest({_SMOOTH} - 0.9, 0)", None),
    "categories": (250_000, 20, "'kind ' || hash(i, {column}) % 8", None),
    "wide": (5_000, 1_000, _SMOOTH, None),
}
_TOUCHED_BYTES_PER_ROW = 120


def run(report: Report) -> None:
    report.header("case", "rows", "columns", "result rows", "reading s", "fuzzify s", "ratio")
    for case, (rows, columns, value, target) in _CASES.items():
        if not report.wants(case):
            continue
        with sqlmine.connect() as con:
            values = ", ".join(f"{value.format(column=column)} AS c{column}" for column in range(columns))
            con.execute(f"CREATE TABLE t AS SELECT {values} FROM range({rows}) AS r(i)")
            con.execute("CREATE TABLE stored AS FROM fuzzify('t')")
            size, degrees = con.sql("SELECT count(*), round(fsum(degree)) FROM stored").fetchall()[0]
            agree(case, degrees, rows * columns)
            reading, ours = (
                best_seconds(to_arrow(con, query), touch=size * _TOUCHED_BYTES_PER_ROW)
                for query in ("FROM stored", "FROM fuzzify('t')")
            )
        ratio = report.at_most(ours / reading, target) if target else ours / reading
        report.row(case, rows, columns, size, reading, ours, ratio)
