"""Draws the first rows of the result for a person to read."""

import math

from rich import box
from rich.cells import cell_len
from rich.console import Console
from rich.table import Table
from rich.text import Text

from sqlmine.catalogue.common import RULE_SHAPE
from sqlmine.cli.console import counted, printable
from sqlmine.cli.database import Connection, first_row, result_size, result_types, run
from sqlmine.cli.view import View

_ROWS_SHOWN = 20
_LEAST_OF_A_GROUP = 2
_ADVICE = " For all of them, add -o FILE or use a pipe."
_SIDES = ("antecedent", "consequent")
# A rule's text, support, confidence and lift already tell these.
_RULE_DETAILS = ("antecedent_count", "consequent_count", "total")
_COHERENT_DETAILS = ("sign", "level", "q1", "q2", "q3", "q4")
# A concept has NULL in these unless they were asked for.
_ON_REQUEST = ("extent", "parents")
# One concept can have thousands of each.
_MOST_LISTED = {"extent": 9, "parents": 9, "generators": 4}
# Text wraps, but is hard to read in less.
_NARROWEST_TEXT = 14
_GAP = 2
_MOST_NAMED = 20
# They come after all of the source's columns, and are what was asked for.
_LEFT_OUT_LAST = ("predicted", "probability")


class _Console(Console):
    def on_broken_pipe(self) -> None:
        """Rich would exit with status 1."""
        raise BrokenPipeError


def print_table(con: Connection, view: View, limit: int = _ROWS_SHOWN, advice: str = _ADVICE) -> None:
    types = result_types(con)
    (groups,) = first_row(con, "count_groups", group=view.group) if view.group else (1,)
    each = max(limit // max(groups, 1), _LEAST_OF_A_GROUP)
    rows = run(con, "preview", columns=types, view=view, each=each, limit=limit).fetchall()
    columns = {name: [row[place] for row in rows] for place, name in enumerate(types)}
    for name in _ON_REQUEST:
        if "concept_id" in columns and name in columns and all(value is None for value in columns[name]):
            del columns[name]
    table = Table(box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False, collapse_padding=True)
    cells = _as_rules(columns) if all(types.get(side, "").endswith("[]") for side in _SIDES) else columns
    numbers = {name for name, values in cells.items() if any(isinstance(value, int | float) for value in values)}
    console = _Console(highlight=False)
    texts = _fitting({name: _column_text(name, values) for name, values in cells.items()}, numbers, console.width)
    for name in texts:
        is_number = name in numbers
        table.add_column(
            Text(printable(name)), justify="right" if is_number else "left", no_wrap=is_number, overflow="fold"
        )
    for row in zip(*texts.values(), strict=True):
        table.add_row(*map(Text, row))
    console.print(table)
    size = result_size(con)
    shown = f"The first {len(rows)} of {size:,} rows"
    if groups > 1:
        shown = f"{len(rows)} of {size:,} rows in {groups:,} groups: at most the best {each} of each"
    footer = f"{shown}." if len(rows) < size else counted(size, "row") + "."
    if left_out := [name for name in cells if name not in texts]:
        footer += f" No room for {counted(len(left_out), 'column')}: {printable(_list_text(left_out, _MOST_NAMED))}."
    console.print(Text(footer + (advice if left_out or len(rows) < size else ""), style="dim"))


def _fitting(texts: dict[str, list[str]], numbers: set[str], width: int) -> dict[str, list[str]]:
    """The first columns that fit. Given too many, rich would hide the text and cut digits off the numbers."""
    kept: set[str] = set()
    for name in sorted(texts, key=lambda name: name not in _LEFT_OUT_LAST):
        widest = max(map(cell_len, [printable(name), *texts[name]]))
        width -= widest if name in numbers else min(widest, _NARROWEST_TEXT)
        if width < 0 and kept:
            break
        kept.add(name)
        width -= _GAP
    return {name: column for name, column in texts.items() if name in kept}


def _as_rules(columns: dict[str, list]) -> dict[str, list]:
    hidden = ("consequent", *(_RULE_DETAILS if columns.keys() >= RULE_SHAPE.keys() else ()))
    hidden += _COHERENT_DETAILS if columns.keys() >= set(_COHERENT_DETAILS) else ()
    signs = columns.get("sign", [None] * len(columns["consequent"]))
    rules = [
        f"{_items(left)} → {'not ' if sign == 'negative' else ''}{_items(right)}".strip()
        for left, right, sign in zip(*(columns[side] for side in _SIDES), signs, strict=True)
    ]
    title = "antecedent → consequent" if "rule" in columns else "rule"
    shown = columns | {"antecedent": rules}
    return {title if name == "antecedent" else name: values for name, values in shown.items() if name not in hidden}


def _items(items: list[str | None] | None) -> str:
    """Quotes keep an item such as "salt, coarse" in one piece."""
    texts = ("NULL" if item is None else item for item in items or ())
    return ", ".join(f'"{text}"' if "," in text or "→" in text or not text else text for text in texts)


def _list_text(values: list, most: int | None) -> str:
    shown = values[:most]
    is_nested = any(isinstance(value, list) for value in shown)
    text = " ".join(f"{{{_items(items)}}}" for items in shown) if is_nested else _items(shown)
    return text if len(shown) == len(values) else f"{text} and {len(values) - len(shown):,} more"


def _column_text(name: str, values: list) -> list[str]:
    places = _decimal_places([value for value in values if isinstance(value, float)])
    is_count = name == "total" or name.endswith("count")  # Other integers may be years or ids.
    if is_count and all(isinstance(value, float) and value.is_integer() for value in values):
        places = 0  # Degrees of 0 and 1 give whole counts.

    def text(value: object) -> str:
        match value:
            case None:
                return "NULL"
            case float():
                return f"{value:,.{places}f}"
            case int() if is_count:
                return f"{value:,}"
            case list():
                return printable(_list_text(value, _MOST_LISTED.get(name)))
        return printable(str(value))

    return list(map(text, values))


def _decimal_places(numbers: list[float]) -> int:
    """Enough for the smallest to show three digits, and at least two."""
    smallest = min((abs(number) for number in numbers if number and math.isfinite(number)), default=1)
    return min(max(2, 2 - math.floor(math.log10(smallest))), 12)
