"""From 10 to 100 million order lines in Parquet, at a memory_limit of 3 GB."""

import tempfile
from functools import partial
from pathlib import Path

import duckdb

import sqlmine
from benchmarks.measure import in_new_process, peak_mb, seconds, to_arrow
from benchmarks.report import Report

SIZES = 10_000_000, 100_000_000
_PEAK_MB, _GROWTH = 4000, 12

# Ten lines an order, over 50,000 products whose share falls with their number. A quarter of the lines follow a theme.
_ORDERS = """
    SELECT tid, item, 'Product number ' || item AS name, md5(tid::VARCHAR)::UUID AS uuid,
        (hash(line, 3) % 1000 + 1) / 100 AS utility
    FROM (
        SELECT line, line // 10 AS tid,
            CASE WHEN hash(line, 2) % 4 = 0 THEN tid % 997 * 10 + line % 10 ELSE -line END AS seed,
            (pow(hash(seed, 1) % 1000003 / 1000003, 2.5) * 50000)::BIGINT AS item
        FROM range($lines) AS _(line)
    )
"""
# Ten columns give about sixteen items a row.
_READINGS = (
    "SELECT " + ", ".join(f"hash(range, {i}) % 10000 / 100 AS c{i}" for i in range(10)) + " FROM range($lines // 16)"
)

CASES = {
    "rules, integer items": (_ORDERS, "FROM association_rules('{}', min_support := 0.0001)"),
    "rules, text items": (_ORDERS, "FROM association_rules('{}', min_support := 0.0001, item_col := 'name')"),
    "rules, UUID orders": (_ORDERS, "FROM association_rules('{}', min_support := 0.0001, tid_col := 'uuid')"),
    "utility": (_ORDERS, "FROM utility_itemsets('{}', min_share := 0.0001)"),
    "fuzzify": (_READINGS, "SELECT count(*), sum(degree), max(item), max(tid) FROM fuzzify('{}')"),
}


def run(report: Report) -> None:
    report.header("case", "10M s", "100M s", "growth", "10M peak MB", "100M peak MB")
    with tempfile.TemporaryDirectory() as folder:
        files: dict[str, list[Path]] = {}
        for name, (source, query) in CASES.items():
            if report.wants(name):
                if source not in files:
                    files[source] = [
                        _write(source, size, Path(folder, f"{len(files)}_{size}.parquet")) for size in SIZES
                    ]
                # Some kernels compile only when a large input needs them, which would flatter the growth.
                in_new_process(partial(_measure, query, files[source][0]))
                small, large = (in_new_process(partial(_measure, query, file)) for file in files[source])
                growth, peak = report.at_most(large[0] / small[0], _GROWTH), report.at_most(large[1], _PEAK_MB)
                report.row(name, small[0], large[0], growth, small[1], peak)


def _write(source: str, lines: int, path: Path) -> Path:
    duckdb.connect().execute(f"COPY ({source}) TO '{path}'", {"lines": lines})
    return path


def _measure(query: str, file: Path) -> tuple[float, float]:
    """The seconds of one call after a small one, and the peak of the whole process."""
    con = sqlmine.connect(config={"memory_limit": "3GB", "temp_directory": str(file.with_suffix(".tmp"))})
    con.execute(f"CREATE TABLE sample AS FROM '{file}' LIMIT 20")
    to_arrow(con, query.format("sample"))()
    return seconds(to_arrow(con, query.format(file))), peak_mb()
