"""The kinds of row that kernels write."""

from collections.abc import Iterable
from dataclasses import dataclass


@dataclass(frozen=True)
class Shape:
    """A row is some lists of integers, then some integers.

    Lists named like `extent.key` and `extent.degree` are equally long, and reach SQL as one list of structs.
    """

    name: str
    lists: tuple[str, ...]
    numbers: tuple[str, ...]
    # If so, the last list reaches SQL as a list of lists, in place of the one before it, which holds their lengths.
    is_nested: bool = False
    # This many of the first lists are written as numbers are, so that their large values leave the others narrow.
    wide_lists: int = 0

    @property
    def list_fields(self) -> dict[str, list[str]]:
        """Each list that SQL sees, with its struct's fields, or none if it holds integers."""
        names = [name.split(".") for name in self.lists]
        return {name: [field for other, *fields in names if other == name for field in fields] for name, *_ in names}

    @property
    def sql_type(self) -> str:
        lists = [f"{name} {_struct([], fields) if fields else 'BIGINT'}[]" for name, fields in self.list_fields.items()]
        if self.is_nested:
            lists[-2:] = [lists[-1] + "[]"]
        return _struct(lists, self.numbers)


def _struct(typed_fields: list[str], integers: Iterable[str]) -> str:
    return "STRUCT(" + ", ".join(typed_fields + [name + " BIGINT" for name in integers]) + ")"


ITEMSETS = Shape("itemsets", ("items",), ("count",))
RULES = Shape("rules", ("antecedent", "consequent"), ("count", "antecedent_count", "consequent_count"))
