"""concept_lattice."""

from functools import partial

import numpy as np
import pyarrow as pa

from sqlmine.udfs.core.baskets import Baskets, largest_element
from sqlmine.udfs.core.errors import MiningError
from sqlmine.udfs.core.request import Request
from sqlmine.udfs.core.results import Results
from sqlmine.udfs.core.runner import Runner
from sqlmine.udfs.core.tidying import tidy
from sqlmine.udfs.core.unpack import unpack_blobs
from sqlmine.udfs.itemsets.miner import Miner
from sqlmine.udfs.lattices.bottom import GENERATORS, fewest_generators, find_generators
from sqlmine.udfs.lattices.extents import list_holders
from sqlmine.udfs.lattices.faces import new_links
from sqlmine.udfs.lattices.lattice import Lattice, building, for_all_paths, threshold
from sqlmine.udfs.lattices.limits import search_limit, too_large, too_many
from sqlmine.udfs.lattices.report_concepts import Report, Row, report_bottom, report_concepts

# A row must fit a blob of 2 GiB, at up to 8 bytes an element.
_LONGEST_ROW = 2**28 - 2**10


def mine(request: Request, baskets: Baskets, runner: Runner) -> list[pa.Array]:
    is_present = tidy(baskets)
    miner = Miner(request, baskets, runner, is_present)
    min_count = threshold(request, baskets, miner)
    if min_count > baskets.total * baskets.scale:
        return []
    generators = Results(len(is_present), 0, search_limit(request), too_large(request))
    if _reaches_count_0(request, 0) and not request.has("top_concepts"):
        generators.expect(fewest_generators(baskets, int(np.count_nonzero(miner.counts))))
    with building(request, runner, miner, min_count, request.max_results) as lattice:
        concepts, with_extent = len(lattice.counts), request.flag("with_extent")
        has_bottom = (
            _reaches_count_0(request, concepts) and np.diff(np.asarray(baskets.starts)).max() < is_present.sum()
        )
        results = _new_results(request, baskets, lattice)
        results.expect(concepts + has_bottom)
        report = Report(
            baskets=baskets,
            with_extent=with_extent,
            has_bottom=has_bottom,
            is_minimal=np.zeros(lattice.paths.rows, np.uint8),
            has_child=np.zeros(concepts, np.uint8),
        )
        if with_extent:
            report.holders = list_holders(baskets)
        for_all_paths(
            runner, results, lattice, lambda work: partial(report_concepts, report, new_links(work, lattice), Row())
        )
        if has_bottom:
            with runner.holding(results.size):
                unheld_items = np.flatnonzero(is_present & (miner.counts == 0))
                find_generators(runner, generators, lattice, np.asarray(report.is_minimal), unheld_items)
            _add_bottom(runner, results, report, generators, is_present)
    return results.final()


def _reaches_count_0(request: Request, concepts: int) -> bool:
    has_threshold = request.fraction("min_support") or request.fraction("min_count")
    return not has_threshold and concepts < request.whole("top_concepts")


def _new_results(request: Request, baskets: Baskets, lattice: Lattice) -> Results:
    largest = max(baskets.total * baskets.scale, len(lattice.counts) + 1)
    if request.flag("with_extent"):
        largest = max(largest, abs(int(baskets.tid_keys[0])), int(baskets.tid_keys[-1]))
    return Results(largest_element(baskets), largest, request.max_results, too_many(request, "concepts"))


def _add_bottom(runner: Runner, results: Results, report: Report, generators: Results, is_present: np.ndarray) -> None:
    """Its intent is every item, and its parents are the concepts that have no other child."""
    with runner.holding(generators.unpacked_size(GENERATORS)), runner.workspace(results) as work:
        table, _ = unpack_blobs(GENERATORS, generators.written())
        row = Row(
            concept=len(report.has_child),
            intent=np.flatnonzero(is_present),
            parents=np.flatnonzero(np.asarray(report.has_child) == 0),
            generators=np.arange(table.rows),
            table=table,
        )
        if len(table.values) + table.rows + len(row.parents) + len(row.intent) > _LONGEST_ROW:
            raise MiningError(
                f"the bottom concept has {table.rows:,} generators, too many for one row. "
                "Leave it out with a min_count or min_support above 0."
            )
        report_bottom(work, report.baskets, row)
