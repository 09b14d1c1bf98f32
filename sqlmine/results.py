"""Tells by its columns what a result holds, so that it can be drawn or exported wherever it was saved."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass

import duckdb

from sqlmine.templates import render

# The columns that mark each kind of result. A miner's result starts with the first, unless it is grouped.
KINDS = {
    "rules": ("antecedent", "consequent"),
    "concepts": ("concept_id", "intent", "count"),
    "itemsets": ("items",),
    "terms": ("attribute", "label", "a", "b", "c", "d"),
    "model": ("rule_id", "stage", "description", "class", "weight"),
}
GRADED_INTENT = "STRUCT(item VARCHAR, degree DOUBLE)[]"
# CSV turns lists into text, and JSON does so to infinity. These are the types that they had.
_SAVED_AS_TEXT = {
    **dict.fromkeys(("antecedent", "consequent", "items", "intent"), "VARCHAR[]"),
    **dict.fromkeys(("support", "confidence", "lift", "count", "total", "utility", "share", "weight"), "DOUBLE"),
    **dict.fromkeys(("antecedent_count", "consequent_count", "conviction", "odds_ratio"), "DOUBLE"),
    **dict.fromkeys("abcd", "DOUBLE"),
    "parents": "BIGINT[]",
    "extent": "STRUCT(tid VARCHAR, degree DOUBLE)[]",
}
_NUMBERS = ("INT", "INTEGER", "FLOAT", "DOUBLE")


@dataclass(frozen=True)
class Result:
    kind: str
    # Gives the rows, with their types restored.
    query: str
    # The type of each column, by its name in lower case.
    types: Mapping[str, str]
    size: int
    # The column of group_col, if there is more than one group.
    group: str | None

    @property
    def numbers(self) -> list[str]:
        return [name for name, type_ in self.types.items() if is_number(type_) and name != self.group]


def is_number(type_: str) -> bool:
    return type_.endswith(_NUMBERS) or (type_.startswith("DECIMAL") and not type_.endswith("]"))


def kind_of(columns: Collection[str]) -> str | None:
    names = {name.lower() for name in columns}
    return next((kind for kind, marks in KINDS.items() if names.issuperset(marks)), None)


def examine(con: duckdb.DuckDBPyConnection, query: str) -> Result | None:
    """None if the rows are of no known kind."""
    types = _types(con, query)
    if not (kind := kind_of(types)):
        return None
    first, *others = types
    group = first if kind in ("rules", "itemsets") and others[:1] == [KINDS[kind][0]] else None
    facts = render("results/facts.sql", query=query, types=types, group=group)
    size, groups, is_graded = con.execute(facts).fetchall()[0]
    saved = _SAVED_AS_TEXT | ({"intent": GRADED_INTENT} if is_graded else {})
    casts = {name: saved[name] for name in saved if name != group and types.get(name) in ("VARCHAR", "JSON")}
    query = render("results/retyped.sql", query=query, casts=casts).strip()
    # A first column that numbers the rows is no group.
    is_numbering = groups == size and first in ("id", "rule_id", "index", "column0", "column00")
    return Result(kind, query, _types(con, query), size, group if groups > 1 and not is_numbering else None)


def _types(con: duckdb.DuckDBPyConnection, query: str) -> dict[str, str]:
    return {name.lower(): type_ for name, type_ in con.execute(render("cli/describe.sql", query=query)).fetchall()}
