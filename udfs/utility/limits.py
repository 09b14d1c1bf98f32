"""A result buffer that also limits the items in its rows: a few large invoices can give millions of very long ones."""

from sqlmine.udfs.core.baskets import Baskets, largest_element
from sqlmine.udfs.core.errors import MiningError
from sqlmine.udfs.core.request import Request
from sqlmine.udfs.core.results import Results

_ITEMS_PER_ROW = 20
_LEAST_ITEM_LIMIT = 500_000_000


class LimitedResults(Results):
    def __init__(self, request: Request, baskets: Baskets, largest_utility: int, noun: str) -> None:
        largest_number = max(largest_utility, baskets.total * baskets.count_scale * (noun == "rules"), baskets.total)
        super().__init__(
            largest_element(baskets), largest_number, request.max_results, request.too_many(noun), request.top_k, 0
        )
        self._noun, self._most_items = noun, max(_ITEMS_PER_ROW * request.max_results, _LEAST_ITEM_LIMIT)

    def expect(self, rows: int) -> None:
        super().expect(rows)
        element_width, number_width = self._widths
        numbers = 4 if self._noun == "rules" else 2
        if self._top_k is None and (self.size - self.rows * numbers * number_width) // element_width > self._most_items:
            raise MiningError(
                f"the {self._noun} hold more than {self._most_items:,} items in all, which is the most that "
                f"max_results := {self._max_rows} allows. Ask for fewer with a higher threshold, min_transactions, "
                "max_length or top_k, or raise max_results."
            )
