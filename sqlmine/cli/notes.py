"""What standard error says about a run: what was read and skipped, and what was filled in."""

from collections.abc import Iterator, Mapping

from sqlmine.cli.call import Call
from sqlmine.cli.console import counted
from sqlmine.cli.database import Connection, first_row
from sqlmine.cli.options import option_name
from sqlmine.cli.sources import Source


def source_notes(con: Connection, call: Call, source: Source) -> Iterator[str]:
    tid, item = call.values.get("tid_col"), call.values.get("item_col")
    rows, left_out, no_tid, no_item, transactions, items = first_row(con, "summary", source=source, tid=tid, item=item)
    contents = f": {counted(transactions, 'transaction')}, {counted(items, 'item')}" if tid and item else ""
    yield f"Read {counted(rows, 'row')} of {source.label}{contents}."
    yield from source.notes
    skipped = {"by --where": left_out, f"with no {tid}": no_tid, f"with no {item}": no_item}
    if any(skipped.values()):
        yield "Skipped " + ", ".join(f"{counted(count, 'row')} {why}" for why, count in skipped.items() if count) + "."


def result_notes(call: Call, rows: int) -> Iterator[str]:
    if fills := call.first_look_fills:
        yield f"No threshold was given, so this is a first look: {_as_options(fills)}"
    if rows == 0:
        limits = {name: value for name, value in call.values.items() if name.startswith("min_") and value}
        yield f"Nothing was found with {_as_options(limits)}" if limits else "Nothing was found."


def _as_options(values: Mapping[str, object]) -> str:
    return " ".join(f"{option_name(name)} {value}" for name, value in values.items())
