"""The kinds of row that kernels write."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Shape:
    """A row is some lists of integers, then some integers."""

    name: str
    lists: tuple[str, ...]
    numbers: tuple[str, ...]

    @property
    def sql_type(self) -> str:
        fields = [name + " BIGINT[]" for name in self.lists] + [name + " BIGINT" for name in self.numbers]
        return "STRUCT(" + ", ".join(fields) + ")"


ITEMSETS = Shape("itemsets", ("items",), ("count",))
RULES = Shape("rules", ("antecedent", "consequent"), ("count", "antecedent_count", "consequent_count"))
