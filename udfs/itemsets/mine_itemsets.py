"""frequent_itemsets, closed_itemsets and maximal_itemsets."""

import numpy as np
import pyarrow as pa

from sqlmine.udfs.core.baskets import Baskets
from sqlmine.udfs.core.request import Request
from sqlmine.udfs.core.results import Results
from sqlmine.udfs.core.runner import Runner
from sqlmine.udfs.itemsets.miner import Miner
from sqlmine.udfs.itemsets.nodes import CLOSED, FREQUENT, MAXIMAL

_GOALS = {"frequent_itemsets": FREQUENT, "closed_itemsets": CLOSED, "maximal_itemsets": MAXIMAL}


def mine(request: Request, baskets: Baskets, runner: Runner) -> list[pa.Array]:
    miner = Miner(request, baskets, runner, np.ones(len(baskets.keys), bool))
    baskets.items = np.empty(0, np.int32)  # The miner has its own copy.
    goal, min_length = _GOALS[request.function], request.whole("min_length", 1)
    floor = {}
    if goal == FREQUENT and min_length == baskets.scale == 1 and request.top_k and request.top_k <= len(miner.counts):
        # The single items alone set a bar, which spares the search the subsets of many items that tie.
        floor = {"floor": int(np.sort(miner.counts)[-request.top_k]), "longest_at_floor": 1}

    def find(min_count: int) -> Results:
        results = miner.new_results(request.max_results, request.too_many("itemsets"), request.top_k, **floor)
        miner.search(
            results,
            goal=goal,
            keys=baskets.keys,
            min_count=min_count,
            min_length=min_length,
            max_length=request.whole("max_length"),
            has_families=request.top_k is None and min_length == 1 and not request.has("max_length"),
        )
        return results

    # What is maximal depends on the threshold, so that search cannot try a higher one first.
    tries_higher = request.top_k is not None and goal != MAXIMAL
    return miner.find_best(int(miner.counts.max(initial=0)) // 2 if tries_higher else 0, find)
