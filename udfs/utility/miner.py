"""utility_itemsets and utility_rules."""

import math
from fractions import Fraction
from typing import Any

import numpy as np
import pyarrow as pa

from sqlmine.udfs.core.baskets import Baskets
from sqlmine.udfs.core.products import SLACK, product_scale
from sqlmine.udfs.core.request import Request
from sqlmine.udfs.core.results import Results
from sqlmine.udfs.core.runner import Runner
from sqlmine.udfs.core.workspace import Workspace
from sqlmine.udfs.utility import FIRST_LOOK_TRANSACTIONS, first_look_transactions
from sqlmine.udfs.utility.census import UNIT, Census, take_census
from sqlmine.udfs.utility.holders import index_holders
from sqlmine.udfs.utility.limits import LimitedResults
from sqlmine.udfs.utility.nodes import ALGORITHMS, GAIN, LOSS, TARGET, WORD, Node
from sqlmine.udfs.utility.roots import open_baskets
from sqlmine.udfs.utility.rules import Rules

# A top-k search first mines this many of the most valuable items alone, to start from a high bar.
_SEED_SIZES = (20, 64)
_SHORT = 4


def mine(request: Request, baskets: Baskets, runner: Runner) -> list[pa.Array]:
    miner = _Miner(request, baskets, runner)
    least = miner.least if request.top_k is None else miner.seeded_least(request.top_k)
    return miner.search(miner.is_usable, least, owns_baskets=runner.is_local).final()


def _min_transactions(request: Request, total: int) -> int:
    if request["min_transactions"] == FIRST_LOOK_TRANSACTIONS:
        return first_look_transactions(total)
    return max(1, math.ceil(request.fraction("min_transactions")))


def _shared_only(attributes: np.ndarray) -> np.ndarray:
    """Numbers the attributes that two or more items have from 1, and gives the other items 0."""
    _, numbers, sizes = np.unique(attributes, return_inverse=True, return_counts=True)
    return np.where((attributes != 0) & (sizes[numbers] > 1), numbers + 1, 0).astype(np.int32)


class _Miner:
    def __init__(self, request: Request, baskets: Baskets, runner: Runner) -> None:
        self._request, self._baskets, self._runner = request, baskets, runner
        census = take_census(baskets)
        gains, losses, lines = np.asarray(census.gains), np.asarray(census.losses), np.asarray(census.lines)
        self._all_gains, self._earnings = int(gains.sum()), gains + losses
        self._finds_rules = request.function == "utility_rules"
        self._min_length = max(request.whole("min_length", 1), 1 + self._finds_rules)
        self._min_transactions = _min_transactions(request, baskets.total)
        self.is_usable = (gains != losses) & (lines >= self._min_transactions)

        asked = max(Fraction(request["min_utility"] or 0) * UNIT, request.fraction("min_share") * self._all_gains)
        self.least = min(max(1, math.ceil(asked)), self._all_gains + 1)
        self._kinds = np.where(self._earnings > 0, GAIN, LOSS).astype(np.uint8)
        attributes = request.for_each_item("attributes", baskets.keys)
        self._attributes = _shared_only(np.zeros_like(lines) if attributes is None else attributes)
        self._rules = _rules(request, baskets, census, runner) if self._finds_rules else Rules()
        if self._rules.is_targeted:
            self._kinds[np.asarray(self._rules.may_follow) != 0] = TARGET
        if not self._finds_rules:
            baskets.count_scale = max(1, self._all_gains)  # An itemset's share is its utility in this unit.
        node = Node(items=np.arange(len(lines)), starts=baskets.starts, cells=baskets.items, values=baskets.utilities)
        self._data = node, self._rules

    def seeded_least(self, top_k: int) -> int:
        """A utility that at least `top_k` rows reach, or the one asked for."""
        least, singles = self.least, np.sort(self._earnings[self.is_usable])
        if self._min_length == 1 and len(singles) >= top_k:
            least = max(least, int(singles[-top_k]))
        best_first = np.lexsort((-self._earnings, self._kinds != TARGET, ~self.is_usable))
        for size in _SEED_SIZES[self._request.whole("max_length") <= _SHORT :]:
            if 4 * size < 3 * len(singles):
                is_seed = np.zeros_like(self.is_usable)
                is_seed[best_first[:size]] = True
                bar = Workspace()
                self.search(is_seed, least).update_bar(bar)
                least = max(least, int(np.nextafter(bar.bar_score, 0)))
        return least

    def search(self, is_live: np.ndarray, least: int, owns_baskets: bool = False) -> Results:
        """The rows that are made of these items, and earn `least` or more."""
        baskets, noun = self._baskets, "rules" if self._finds_rules else "itemsets"
        results = LimitedResults(self._request, baskets, self._all_gains, noun)
        settings = self._settings() | {"min_utility": least, "owns_baskets": owns_baskets}
        self._runner.search(results, open_baskets, self._data, is_live=is_live, **settings)
        return results

    def _settings(self) -> dict[str, Any]:
        request, items = self._request, len(self._kinds)
        max_length = min(request.whole("max_length"), items + WORD)
        is_limited = request.top_k or self._min_length > 1 or max_length < items or np.any(self._attributes)
        return {
            "algorithm": ALGORITHMS.index(request["algorithm"]),
            "min_transactions": self._min_transactions,
            "min_length": self._min_length,
            "max_length": max_length,
            "finds_rules": self._finds_rules,
            "writes_all": not is_limited,
            "keys": self._baskets.keys,
            "kinds": self._kinds,
            "attributes": self._attributes,
            "has_rivals": np.any(self._attributes),
        }


def _rules(request: Request, baskets: Baskets, census: Census, runner: Runner) -> Rules:
    counts, items, slack = np.asarray(census.lines), np.asarray(baskets.items), Fraction()
    holders = index_holders(baskets, counts, runner.keep)
    if baskets.scale > 1:
        baskets.count_scale = product_scale(baskets)
        slack = SLACK
        counts = np.zeros_like(counts)
        np.add.at(counts, items, np.asarray(baskets.degrees, np.int64) * (baskets.count_scale // baskets.scale))
    keys, confidence = np.asarray(baskets.keys), request.fraction("min_confidence", -slack)
    may_follow = np.isin(keys, request["consequent_items"] if request.has("consequent_items") else keys)
    return Rules(
        holders=holders,
        degree_scale=baskets.scale,
        count_scale=baskets.count_scale,
        confidence_numerator=confidence.numerator,
        confidence_denominator=confidence.denominator,
        is_targeted=request.has("consequent_items"),
        may_follow=may_follow.view(np.uint8),
        counts=counts,
        keys=keys,
    )
