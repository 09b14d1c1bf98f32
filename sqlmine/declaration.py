"""The vocabulary in which each function is declared once.

A declaration yields the macro's signature and argument checks, its comment, its command and its reference page.
"""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace
from typing import ClassVar


@dataclass(frozen=True)
class Kind:
    """What a parameter accepts. `check` names the macro in sql/core/checks.sql that enforces it."""

    check: ClassVar[str] = ""

    @property
    def expects(self) -> str:
        raise NotImplementedError


@dataclass(frozen=True)
class Relation(Kind):
    expects = "the name of a table, view, CTE, data frame or file"


@dataclass(frozen=True)
class FilePath(Kind):
    expects = "the path of a file"


@dataclass(frozen=True)
class ColumnName(Kind):
    """A column of `src`. An optional one may be NULL, and may be absent under its default name."""

    optional: bool = False
    # Its values are names, so a CSV's 1.10 and 1.1 must stay two.
    holds_names: bool = False
    # On the command line, it may be a SQL expression such as "Quantity * UnitPrice".
    takes_expression: bool = False
    check = "column"
    expects = "a column name"


@dataclass(frozen=True)
class Number(Kind):
    low: float = 0
    high: float | None = None
    whole: bool = False
    above_low: bool = False  # `low` itself is refused.
    check = "number"

    @property
    def expects(self) -> str:
        if (self.low, self.high) == (0, 1):
            return f"a fraction {'above 0, up' if self.above_low else 'from 0'} to 1 (0.05 is 5%)"
        noun = "a whole number" if self.whole else "a number"
        if self.above_low:
            return f"{noun} above {self.low}" + ("" if self.high is None else f", up to {self.high}")
        return f"{noun} of {self.low} or more" if self.high is None else f"{noun} from {self.low} to {self.high}"


@dataclass(frozen=True)
class Choice(Kind):
    values: tuple[str, ...]
    check = "choice"

    @property
    def expects(self) -> str:
        return "one of " + ", ".join(f"'{value}'" for value in self.values)


@dataclass(frozen=True)
class Flag(Kind):
    check = "flag"
    expects = "true or false"


@dataclass(frozen=True)
class ListOf(Kind):
    noun: str
    check = "list"

    @property
    def expects(self) -> str:
        return f"a list of {self.noun}, such as ['a', 'b']"


@dataclass(frozen=True)
class Parameter:
    name: str
    kind: Kind
    help: str
    default: object = None
    required: bool = False
    # Its SQL is slow to bind, so calls that do not give it get a macro without it. Its default must be NULL.
    rare: bool = False
    # The rare parameters that have a SQL type share one more macro, without the other rare ones.
    sql_type: str = ""


@dataclass(frozen=True)
class FirstLook:
    """The values that stand in for NULL arguments when none of `unless` is given."""

    unless: tuple[str, ...]
    fills: Mapping[str, object]
    # For a fill that is a formula: its value, given the number of transactions.
    from_total: Mapping[str, Callable[[int], object]] = field(default_factory=dict)


@dataclass(frozen=True)
class Function:
    name: str
    summary: str
    details: str
    template: str
    parameters: tuple[Parameter, ...]
    columns: Mapping[str, str]
    example: str
    # Its result is read back with its types, so the command line stores it only where they last.
    keeps_types: bool = False
    first_look: FirstLook | None = None
    # The command line's order: the highest of each measure first, where a parameter stands for the measure it names.
    best_first: tuple[str, ...] = ()
    # Ties go to the row with the fewest items in these lists, then by their items.
    tie_lists: tuple[str, ...] = ()
    # For rows that have no best: the columns that the command line sorts by, ascending.
    listed_by: tuple[str, ...] = ()
    # Values that the template reads, where several functions share one.
    variant: Mapping[str, object] = field(default_factory=dict)
    # Calls that give no rare parameter get a form of the macro for plain integer tables. See sql/core/plain.sql.
    has_plain_form: bool = False
    is_plain: bool = False  # Set only in `plain_form`.

    @property
    def plain_form(self) -> Function | None:
        is_lean = not any(parameter.rare for parameter in self.parameters)
        return replace(self, is_plain=True) if self.has_plain_form and is_lean else None

    @property
    def overloads(self) -> list[Function]:
        """Leanest first. Of those that take a call's arguments, DuckDB picks the one that gives most a type."""
        source, *others = self.parameters
        usual = (replace(source, sql_type="VARCHAR"), *(other for other in others if not other.rare))
        typed = (source, *(other for other in others if other.sql_type or not other.rare))
        whole = tuple(replace(parameter, sql_type="") for parameter in self.parameters)
        needed = [usual] * (len(usual) < len(whole)) + [typed] * (len(usual) < len(typed) < len(whole)) + [whole]
        return [replace(self, parameters=parameters) for parameters in needed]

    def takes(self, name: str) -> bool:
        return any(parameter.name == name for parameter in self.parameters)
