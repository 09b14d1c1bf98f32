"""What standard error says about a taxonomy, and about a run that found few coherent rules."""

from collections.abc import Iterator, Mapping

from sqlmine.cli.call import Call
from sqlmine.cli.console import counted
from sqlmine.cli.database import Connection, column_types, first_row, result_size
from sqlmine.cli.source import Source

_FEW_RULES = 10


def coherent_notes(con: Connection, call: Call, sources: Mapping[str, Source]) -> Iterator[str]:
    if "taxonomy" in sources:
        missing, example = first_row(con, "unlisted_items", sources=sources, item=call.values["item_col"])
        if missing:
            yield f"The taxonomy lacks {counted(missing, 'item')}, such as '{example}'. Those fall under (unknown)."
    if call.function.name == "coherent_rules" and result_size(con) < _FEW_RULES:
        yield (
            "Few rules are coherent in sparse data: each side of a positive rule must be in over half of the other's "
            "transactions, and the two sides of a negative rule in over half of all."
        )
        yield "Try " + "; or ".join(_remedies(con, call, sources["src"])) + "."


def _remedies(con: Connection, call: Call, source: Source) -> Iterator[str]:
    values = call.values
    if values["taxonomy"] is None:
        yield "--taxonomy with --levels, to roll items up into categories"
    if str(values["quantity_col"]).lower() in map(str.lower, column_types(con, source.loaded)):
        yield "--quantity-col NULL, since labels split each item's transactions"
    if values["consequent_items"] is not None:
        yield "leaving out --consequent-items"
    yield "sqlmine association-rules, whose rules need hold only one way"
