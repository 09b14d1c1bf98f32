"""The kinds of row that kernels write."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Shape:
    """A row is some lists of integers, then some integers."""

    name: str
    lists: tuple[str, ...]
    numbers: tuple[str, ...]
    # If so, the last list reaches SQL as a list of lists, in place of the one before it, which holds their lengths.
    is_nested: bool = False

    @property
    def sql_type(self) -> str:
        lists = [name + " BIGINT[]" for name in self.lists]
        if self.is_nested:
            lists[-2:] = [lists[-1] + "[]"]
        return "STRUCT(" + ", ".join(lists + [name + " BIGINT" for name in self.numbers]) + ")"


ITEMSETS = Shape("itemsets", ("items",), ("count",))
RULES = Shape("rules", ("antecedent", "consequent"), ("count", "antecedent_count", "consequent_count"))
