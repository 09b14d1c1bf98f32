"""Points out an item that is in most of the results, as postage is when it is billed like a product."""

from collections.abc import Iterator

from sqlmine.cli.call import Call
from sqlmine.cli.database import Connection, first_row, result_size

_ITEM_LISTS = ("items", "antecedent", "consequent")
# In a shorter result, one item is often in most rows by chance, and is plain to see.
_FEWEST_ROWS = 20


def dominance_notes(con: Connection, call: Call) -> Iterator[str]:
    # A side that the user restricted is meant to repeat its items.
    lists = [name for name in _ITEM_LISTS if name in call.function.columns and not call.values.get(f"{name}_items")]
    if not lists or not call.function.takes("item_col") or (rows := result_size(con)) < _FEWEST_ROWS:
        return
    item, holding = first_row(con, "commonest_item", lists=lists) or (None, 0)
    if 2 * holding > rows:
        yield (
            f"'{item}' is in {holding:,} of the {rows:,} results. "
            "If it says little, as postage or a carrier bag does, leave it out with --where."
        )
