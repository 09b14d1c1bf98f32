"""Runs the search over one call's baskets."""

from collections.abc import Callable
from fractions import Fraction
from functools import partial
from typing import Any

import numpy as np
import pyarrow as pa

from sqlmine.udfs.core.baskets import Baskets, largest_element
from sqlmine.udfs.core.products import SLACK, product_scale
from sqlmine.udfs.core.request import Request
from sqlmine.udfs.core.results import Results
from sqlmine.udfs.core.runner import Runner
from sqlmine.udfs.core.tidying import tidy
from sqlmine.udfs.itemsets.ground import lay_ground, rivalry_of
from sqlmine.udfs.itemsets.nodes import Degrees
from sqlmine.udfs.itemsets.root_lists import build_root_lists, may_share_root
from sqlmine.udfs.itemsets.roots import open_root

_NEARLY_FULL = 0.3


def _prepare_degrees(baskets: Baskets, t_norm: str | None) -> Degrees:
    if len(baskets.degrees):
        tidy(baskets)
    is_product = t_norm == "product" and baskets.scale > 1
    if is_product:
        baskets.count_scale = product_scale(baskets)
    return Degrees(
        is_product=is_product,
        scale=baskets.scale,
        width=np.min_scalar_type(baskets.scale).itemsize,
        count_scale=baskets.count_scale,
        spare_bits=max(0, (baskets.total * baskets.count_scale).bit_length() - 31),
    )


class Miner:
    def __init__(self, request: Request, baskets: Baskets, runner: Runner, is_used: np.ndarray) -> None:
        self._runner, self._degrees = runner, _prepare_degrees(baskets, request["t_norm"])
        self._ground, self._shares, self.counts = lay_ground(baskets, is_used, runner)
        self._shares_root = runner.is_local and may_share_root(baskets, self._shares)
        self._rivalry = rivalry_of(self._ground, request.for_each_item("attributes", baskets.keys))
        leaves = ("first_leaves", "last_leaves")
        self._kinship = {name: request.for_each_item(name, baskets.keys) for name in leaves if request.has(name)}
        self.slack = SLACK if self._degrees.is_product else Fraction()
        self.min_count = request.min_count(baskets.total, baskets.count_scale, self.slack)
        self.new_results = partial(Results, largest_element(baskets), baskets.total * baskets.count_scale)

    def search(self, results: Results, **settings: Any) -> None:
        """Fills the results. The settings are fields of `Search`."""
        settings |= {"rivalry": self._rivalry, "degrees": self._degrees, **self._kinship}
        if self._shares_root:
            settings["build_lists"] = partial(build_root_lists, self._runner, results, self._shares)
        self._runner.search(results, open_root, self._ground, **settings)

    def find_best(self, highest: int, find: Callable[[int], Results]) -> list[pa.Array]:
        """Searches at falling count thresholds until one gives top_k rows. The last is min_count.

        Depth first from a low threshold, a search could spend for ever among rare items before its bar rose.
        """
        while highest > self.min_count:
            results = find(highest)
            if results.fullness == 1:
                return results.final()
            highest = highest * 3 // 4 if results.fullness > _NEARLY_FULL else highest // 2
            del results  # The memory limit no longer counts them.
        return find(self.min_count).final()
