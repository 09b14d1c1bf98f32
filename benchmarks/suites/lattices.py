"""Concepts, lattices and bases, beside In-Close4, fcaR and SPMF."""

from functools import cache, partial

import duckdb

import sqlmine
from benchmarks import spmf
from benchmarks.baselines import scaled
from benchmarks.baskets import fetch_baskets
from benchmarks.data import DATA, known_answers, short_name
from benchmarks.measure import Job, best_seconds, growth_mb, one_thread, to_arrow
from benchmarks.report import Report, agree

MUSHROOM, CHESS, RETAIL = (f"baskets/{name}.dat.gz" for name in ("mushroom", "chess", "retail"))
ABALONE, PIMA = "tables/abalone.csv.gz", "tables/pima.csv.gz"

# Stated seconds.
IN_CLOSE = {MUSHROOM: 0.15, "contexts/rand_2000x50_d30.cxt": 1.25}
FCAR = {MUSHROOM: 2.8, "contexts/rand_1000x30_d20.cxt": 0.46}
# A file and a min_count.
LATTICES = [(MUSHROOM, 1), (MUSHROOM, 81), (CHESS, 1600), (RETAIL, 20)]
OTHER_LATTICES = [("baskets/connect.dat.gz", 27023), ("baskets/BMS1.dat.gz", 36), (PIMA, 4), (ABALONE, 20)]
MNR = [(MUSHROOM, 1625), (MUSHROOM, 813), (CHESS, 2557), ("baskets/BMS1.dat.gz", 298)]
MNR_CONFIDENCE = 0.8
ICEBERGS = [MUSHROOM, PIMA]
SUPPORTS = [0, 0.001, 0.01, 0.1]
_BYTES_PER_CONCEPT = 600


@cache
def load(file: str) -> duckdb.DuckDBPyConnection:
    """A connection with the file as the item table `t`."""
    con, path = sqlmine.connect(), DATA / file
    readers = {"baskets": "read_fimi", "contexts": "read_cxt", "tables": "fuzzify"}
    con.execute(f"CREATE TABLE t AS FROM {readers[path.parent.name]}('{path}')")
    return con


def _rows(file: str, query: str) -> int:
    return to_arrow(load(file), query)().num_rows


def _times(report: Report, file: str, query: str, touch: int = 0) -> tuple[float, float | None]:
    """On all threads, then on one."""
    job = to_arrow(load(file), query)
    ours = best_seconds(job, touch=touch)
    if report.brief:
        return ours, None
    with one_thread(load(file)):
        return ours, best_seconds(job, touch=touch)


def _loaded_job(file: str, query: str) -> Job:
    load(file).sql(f"WITH t AS (SELECT range AS tid, range AS item FROM range(2)) {query}").to_arrow_table()
    return to_arrow(load(file), query)


def _megabytes(report: Report, file: str, query: str) -> float | None:
    return None if report.brief else growth_mb(partial(_loaded_job, file, query))


def _against_stated(report: Report, peer: str, stated: dict[str, float], query: str, known: str, target: float) -> None:
    answers = {row["file"]: row[known] for row in known_answers("lattices")}
    report.header("case", "rows", f"{peer} s", "sqlmine s", "ratio", "one thread", "sqlmine MB")
    for file, seconds in stated.items():
        if report.wants(name := f"{short_name(file)} {known}"):
            rows = _rows(file, query)
            agree(name, rows + (_unreported_concepts(file) if known == "concepts" else 0), int(answers[file]))
            theirs, (ours, alone) = scaled(seconds), _times(report, file, query, 100 * rows)
            ratio = report.at_least(theirs / ours, target)
            report.row(name, rows, theirs, ours, ratio, alone and theirs / alone, _megabytes(report, file, query))


def _unreported_concepts(file: str) -> int:
    """closed_itemsets leaves out a top with no items, and a bottom with no transactions."""
    baskets = [set(basket) for basket in fetch_baskets(load(file))]
    return (not set.intersection(*baskets)) + (set.union(*baskets) not in baskets)


def _against_closed(report: Report) -> None:
    report.header("case", "concepts", "generators", "links", "closed_itemsets s", "concept_lattice s", "times as long")
    for file, min_count in LATTICES + OTHER_LATTICES:
        if report.wants(name := f"{short_name(file)} lattice {min_count}"):
            closed, lattice = (
                f"FROM {function}('t', min_count := {min_count})" for function in ("closed_itemsets", "concept_lattice")
            )
            checksum = "SELECT count(*), bit_xor(hash({0}, count)) {1} WHERE len({0}) > 0"
            agree(
                name,
                *(load(file).sql(checksum.format(*of)).fetchall() for of in (("intent", lattice), ("items", closed))),
            )
            sizes = load(file).sql(f"SELECT count(*), sum(len(generators)), sum(len(parents)) {lattice}").fetchall()[0]
            touch = _BYTES_PER_CONCEPT * sizes[0]
            base, ours = (best_seconds(to_arrow(load(file), query), touch=touch) for query in (closed, lattice))
            is_judged = (file, min_count) in LATTICES
            report.row(name, *sizes, base, ours, report.at_most(ours / base, 5) if is_judged else ours / base)


def _against_spmf(report: Report) -> None:
    """SPMF's MNR rules are the basis that is not reduced, without the rules that have an empty antecedent."""
    report.header("case", "rules", "SPMF s", "sqlmine s", "ratio", "one thread")
    for file, min_count in MNR:
        if report.wants(name := f"{short_name(file)} basis {min_count}"):
            arguments = f"min_count := {min_count}, min_confidence := {MNR_CONFIDENCE}, reduced := false"
            query = f"FROM min_max_basis('t', {arguments})"
            baskets = fetch_baskets(load(file))
            with spmf.input_file(" ".join(map(str, sorted(basket))) for basket in baskets) as source:
                theirs = spmf.run("MNR", source, (min_count - 0.5) / len(baskets), MNR_CONFIDENCE, timeout=15)
            rules = load(file).sql(f"SELECT antecedent, consequent, count {query} WHERE len(antecedent) > 0").fetchall()
            if theirs.lines is not None:
                ours_alone = {(tuple(left), tuple(right), count) for left, right, count in rules}
                theirs_alone = set(map(_parse_rule, theirs.lines))
                agree(name, len(ours_alone - theirs_alone), 0)
                agree(name, len(theirs_alone - ours_alone), 0)
            ours, alone = _times(report, file, query)
            seconds = theirs.seconds if theirs.lines is not None else f"over {theirs.seconds:.0f}"
            ratio = report.at_least(theirs.seconds / ours, 20)
            report.row(name, len(rules), seconds, ours, ratio, alone and theirs.seconds / alone)


def _parse_rule(line: str) -> tuple[tuple[int, ...], tuple[int, ...], int]:
    rule, count, *_ = line.split("#")
    left, right = (tuple(sorted(map(int, side.split()))) for side in rule.split("==>"))
    return left, right, int(count.split()[1])


def _icebergs(report: Report) -> None:
    report.header("case", "min_support", "concepts", "seconds", "time saved", "MB", "memory saved")
    for file in (file for file in ICEBERGS if report.wants(f"{short_name(file)} iceberg")):
        whole = None
        for support in SUPPORTS:
            query = f"FROM concept_lattice('t', min_support := {support})"
            rows = _rows(file, query)
            seconds, megabytes = best_seconds(to_arrow(load(file), query)), _megabytes(report, file, query)
            whole = whole or (seconds, megabytes)
            time_saved, memory_saved = f"{1 - seconds / whole[0]:.0%}", megabytes and f"{1 - megabytes / whole[1]:.0%}"
            report.row(f"{short_name(file)} iceberg", str(support), rows, seconds, time_saved, megabytes, memory_saved)


def run(report: Report) -> None:
    _against_stated(report, "In-Close4", IN_CLOSE, "FROM closed_itemsets('t', min_count := 1)", "concepts", 2)
    _against_stated(report, "fcaR", FCAR, "FROM implication_basis('t')", "implications", 8)
    _against_closed(report)
    _against_spmf(report)
    _icebergs(report)
