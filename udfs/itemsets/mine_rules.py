"""association_rules."""

from collections.abc import Callable
from functools import partial

import numpy as np
import pyarrow as pa

from sqlmine.udfs import shapes
from sqlmine.udfs.core.baskets import Baskets
from sqlmine.udfs.core.request import Request
from sqlmine.udfs.core.results import Results
from sqlmine.udfs.core.runner import Runner
from sqlmine.udfs.itemsets.ancestors import add_ancestors
from sqlmine.udfs.itemsets.conditions import RANKINGS, Conditions, Ratio
from sqlmine.udfs.itemsets.improvement import keep_improving
from sqlmine.udfs.itemsets.miner import Miner
from sqlmine.udfs.itemsets.nodes import FREQUENT, RULES
from sqlmine.udfs.itemsets.row_index import index_rows
from sqlmine.udfs.itemsets.splitting import split_itemsets

# Rows that are only a step towards the result may reach this many even when max_results is lower.
_LEAST_STEP_LIMIT = 25_000_000


def mine(request: Request, baskets: Baskets, runner: Runner) -> list[pa.Array]:
    add_ancestors(request, baskets)
    rules = _RuleMiner(request, baskets, runner)
    # A rule's count is at least its score over this. Leverage is at most a quarter, and is scaled by total squared.
    score_per_count = (
        {"leverage": baskets.total * baskets.count_scale, "count": 1}.get(request["rank_by"]) if request.top_k else None
    )
    highest = rules.miner.counts.max(initial=0) // (8 if request["rank_by"] == "leverage" else 2)

    def find(count: int) -> Results:
        is_last = count == rules.miner.min_count
        return rules.find(count, float(count * score_per_count) if score_per_count and not is_last else -np.inf)

    return rules.miner.find_best(int(highest) if score_per_count else 0, find)


class _RuleMiner:
    def __init__(self, request: Request, baskets: Baskets, runner: Runner) -> None:
        self._request, self._baskets, self._runner = request, baskets, runner
        self._may_precede, self._may_follow = self._allowed("antecedent_items"), self._allowed("consequent_items")
        self.miner = Miner(request, baskets, runner, self._may_precede | self._may_follow)
        baskets.items = np.empty(0, np.int32)  # The miner has its own copy.
        # Steps towards the result write items as they are, so that the next step can look up facts about them.
        self._plain_keys = np.arange(len(baskets.keys))

    def find(self, min_count: int, floor: float) -> Results:
        """The rules of at least this count. In a top-k search, only those that score `floor` or more."""
        request = self._request
        results = self.miner.new_results(request.max_results, request.too_many("rules"), request.top_k, floor)
        if request.has("min_improvement"):
            drafts = self._step_results("rules to test for improvement", request.top_k, floor)
            self._generate(drafts, self._conditions(is_draft=True), min_count)
            self._scan(results, keep_improving, self._conditions(is_draft=False), shapes.RULES, drafts)
        else:
            self._generate(results, self._conditions(is_draft=False), min_count)
        return results

    def _generate(self, results: Results, conditions: Conditions, min_count: int) -> None:
        search = partial(self.miner.search, min_count=min_count, max_length=self._request.whole("max_length"))
        # Counting degrees is dear, and a search for itemsets counts each once, not once for each consequent.
        is_narrowed = any(map(self._request.has, ("top_k", "antecedent_items", "consequent_items", "min_improvement")))
        if conditions.max_consequent_length == 1 and (self._baskets.scale == 1 or is_narrowed):
            search(results, goal=RULES, conditions=conditions)
            return
        itemsets = self._step_results("itemsets to split into rules")
        has_families = not self._request.has("max_length")
        search(itemsets, goal=FREQUENT, keys=self._plain_keys, min_length=1, has_families=has_families)
        self._scan(results, split_itemsets, conditions, shapes.ITEMSETS, itemsets)

    def _scan(
        self, results: Results, scan: Callable[..., None], conditions: Conditions, shape: shapes.Shape, step: Results
    ) -> None:
        """Runs a kernel over the rows of an earlier step."""
        with self._runner.holding(step.unpacked_size(shape)):
            index = index_rows(shape, step.written())
            self._runner.run(results, index.table.rows // 1024 + 1, lambda work: partial(scan, work, conditions, index))

    def _step_results(self, noun: str, top_k: int | None = None, floor: float = -np.inf) -> Results:
        limit = max(self._request.max_results, _LEAST_STEP_LIMIT)
        return self.miner.new_results(limit, self._request.too_many(noun), top_k, floor)

    def _allowed(self, parameter: str) -> np.ndarray:
        if not self._request.has(parameter):
            return np.ones(len(self._baskets.keys), bool)
        return np.isin(np.asarray(self._baskets.keys), self._request[parameter])

    def _conditions(self, is_draft: bool) -> Conditions:
        request = self._request
        slack = self.miner.slack
        thresholds = {
            "min_confidence": request.fraction("min_confidence", -slack),
            "min_lift": request.fraction("min_lift", -slack),
            "min_improvement": request.fraction("min_improvement", slack),
        }
        return Conditions(
            **{
                name: Ratio(numerator=value.numerator, denominator=value.denominator)
                for name, value in thresholds.items()
            },
            total=self._baskets.total * self._baskets.count_scale,
            max_consequent_length=request.whole("max_consequent_length"),
            rank_by=RANKINGS.index(request["rank_by"]),
            keys=self._plain_keys if is_draft else self._baskets.keys,
            counts=self.miner.counts,
            may_precede=self._may_precede.view(np.uint8),
            may_follow=self._may_follow.view(np.uint8),
            is_draft=is_draft,
        )
