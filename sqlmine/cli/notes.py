"""What standard error says about the data: what was read and skipped, what looks wrong, and what was filled in."""

import shlex
from collections.abc import Iterator

from sqlmine.cli.call import Call
from sqlmine.cli.console import counted
from sqlmine.cli.database import Connection, column_types, first_row
from sqlmine.cli.options import as_options
from sqlmine.cli.source import Source
from sqlmine.templates import identifier

_QUANTITY_NAMES = ("quantity", "qty")


def source_notes(con: Connection, call: Call, source: Source) -> Iterator[str]:
    tid, item = call.values.get("tid_col"), call.values.get("item_col")
    summary = first_row(con, "summary", source=source, tid=tid, item=item, group=call.group)
    rows, left_out, no_tid, no_item, transactions, items, groups = summary
    contents = f": {counted(transactions, 'transaction')}, {counted(items, 'item')}" if tid and item else ""
    contents += f", {counted(groups, 'group')} by {call.group}" if call.group else ""
    yield f"Read {counted(rows, 'row')} of {source.label}{contents}."
    yield from source.notes
    skipped = {"by --where": left_out, f"with no {tid}": no_tid, f"with no {item}": no_item}
    if any(skipped.values()):
        yield "Skipped " + ", ".join(f"{counted(count, 'row')} {why}" for why, count in skipped.items() if count) + "."
    if tid and item:
        if call.function.takes("max_results") and 1 < transactions == rows - left_out - no_tid:
            yield f"No two rows have the same {tid}, so no items occur together. Is --tid-col the right column?"
        yield from _negative_amounts(con, call, source)
    if fills := call.first_look_fills(transactions):
        yield f"No threshold was given, so this is a first look: {as_options(fills)}"


def _negative_amounts(con: Connection, call: Call, source: Source) -> Iterator[str]:
    """Returns and refunds, which are easily taken for sales."""
    columns = {name.lower(): name for name in column_types(con, source.loaded)}
    amount = str(call.values.get("utility_col") or call.values.get("quantity_col")).lower()
    is_used = amount in columns
    column = columns[amount] if is_used else next((columns[name] for name in _QUANTITY_NAMES if name in columns), None)
    if column and (count := first_row(con, "count_negative", source=source, column=column)[0]):
        condition = f"{column if column.isidentifier() else identifier(column)} >= 0"
        remedy = f"add AND {condition} to --where" if source.where else f"add --where {shlex.quote(condition)}"
        effect = "are subtracted" if is_used else "count as purchases"
        yield f"{column} is negative in {counted(count, 'row')}. Such rows {effect}. To leave out returns, {remedy}"
