"""min_max_basis."""

from functools import partial

import numpy as np
import pyarrow as pa

from sqlmine.udfs.core.baskets import Baskets
from sqlmine.udfs.core.request import Request
from sqlmine.udfs.core.results import Results
from sqlmine.udfs.core.runner import Runner, Task
from sqlmine.udfs.core.unpack import unpack_blobs
from sqlmine.udfs.core.workspace import Workspace
from sqlmine.udfs.itemsets.miner import Miner
from sqlmine.udfs.lattices.faces import new_links
from sqlmine.udfs.lattices.lattice import NONE, building, for_all_paths, threshold
from sqlmine.udfs.lattices.limits import search_limit, too_many
from sqlmine.udfs.lattices.report_basis import LINKS, Basis, report_basis, report_links

_REMEDY = "Ask for fewer with a higher min_support, min_count or min_confidence, or raise max_results."
_HINTS = 1 << 16


def mine(request: Request, baskets: Baskets, runner: Runner) -> list[pa.Array]:
    miner = Miner(request, baskets, runner, np.ones(len(baskets.keys), bool))
    min_count, confidence = threshold(request, baskets, miner), request.fraction("min_confidence")
    if min_count > baskets.total * baskets.scale:
        return []
    results = miner.new_results(request.max_results, too_many(request, "rules", _REMEDY))
    with building(request, runner, miner, min_count, search_limit(request)) as lattice:
        concepts, items = len(lattice.counts), len(baskets.keys)
        linked = Results(np.iinfo(np.int32).max, concepts, concepts, "")
        for_all_paths(runner, linked, lattice, lambda work: partial(report_links, new_links(work, lattice)))
        with runner.holding(linked.unpacked_size(LINKS)):
            links, _ = unpack_blobs(LINKS, linked.written())
            link_rows = np.empty(concepts, np.int64)
            link_rows[np.asarray(links.numbers)] = np.arange(concepts)

            def prepare(work: Workspace) -> Task:
                basis = Basis(
                    work=work,
                    lattice=lattice,
                    links=links,
                    link_rows=link_rows,
                    keys=baskets.keys,
                    item_counts=miner.counts,
                    is_reduced=request.flag("reduced"),
                    confidence_numerator=confidence.numerator,
                    confidence_denominator=confidence.denominator,
                    ancestors=np.empty(concepts, np.int32),
                    last_descendants=np.full(concepts, NONE, np.int32),
                    consequent=np.empty(items + 1, np.int64),
                    is_marked=np.zeros(items, np.uint8),
                    closures=np.zeros(_HINTS, np.int32),
                )
                return partial(report_basis, basis)

            for_all_paths(runner, results, lattice, prepare)
    return results.final()
