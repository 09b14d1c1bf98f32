"""One call of a declared function, with the arguments that the user gave."""

from collections.abc import Mapping
from dataclasses import dataclass

from sqlmine.cli.csv_layout import KnownColumns
from sqlmine.cli.database import sql_text
from sqlmine.cli.source import Source
from sqlmine.declaration import ColumnName, Function, Kind, Relation
from sqlmine.results import KINDS


@dataclass(frozen=True)
class Call:
    function: Function
    given: Mapping[str, object]

    @property
    def values(self) -> dict[str, object]:
        """Every argument, defaults included."""
        return {parameter.name: parameter.default for parameter in self.function.parameters} | dict(self.given)

    @property
    def relations(self) -> dict[str, str]:
        """The text given for each relation, the data first."""
        return {name: str(value) for name, _, value in self._arguments_of(Relation)}

    @property
    def other_relations(self) -> dict[str, str]:
        return {name: text for name, text in self.relations.items() if name != self.function.parameters[0].name}

    @property
    def known_columns(self) -> KnownColumns:
        columns = [(kind, str(value).lower()) for _, kind, value in self._arguments_of(ColumnName)]
        data = self.function.parameters[0].name
        id_columns = {str(self.given["id_col"]).lower()} if self.given.get("id_col") else set()
        categories = {str(name).lower() for name in self.listed("category_cols")}
        target = {str(self.given["target"]).lower()} if self.given.get("target") else set()
        return KnownColumns(
            required={name for kind, name in columns if not kind.optional} | {*KINDS.get(data, ()), *id_columns},
            holding_names={name for kind, name in columns if kind.holds_names} | categories | target,
            holding_classes=target - categories,
            # A model must be given its rows as they were read for its training.
            is_wide=self.function.takes("labels") or self.function.takes("model"),
        )

    def known_columns_of(self, relation: str) -> KnownColumns:
        """The same for a relation other than the data."""
        levels = {str(name).lower() for name in self.listed("levels")}
        required = {
            "terms": KINDS["terms"],
            "rules": KINDS["rules"],
            "taxonomy": (str(self.values.get("item_col")).lower(), *levels),
        }
        names = {*self.known_columns.holding_names, *levels, "attribute", "label", "antecedent", "consequent"}
        return KnownColumns(required.get(relation, ()), names, sheet=relation)

    @property
    def expressions(self) -> dict[str, str]:
        """The column arguments that may be SQL expressions, and are not plain names."""
        columns = {name: str(value) for name, kind, value in self._arguments_of(ColumnName) if kind.takes_expression}
        return {name: text for name, text in columns.items() if not text.isidentifier()}

    def first_look_fills(self, total: int) -> dict[str, object]:
        first_look, values = self.function.first_look, self.values
        if first_look is None or any(values[name] is not None for name in first_look.unless):
            return {}
        fills = {**first_look.fills, **{name: value_at(total) for name, value_at in first_look.from_total.items()}}
        return {name: value for name, value in fills.items() if values[name] is None}

    @property
    def group(self) -> str | None:
        return None if (name := self.values.get("group_col")) is None else str(name)

    @property
    def order(self) -> str:
        """The ORDER BY clause that puts the best rows first, group by group, or nothing."""
        measures = [self.values.get(name, name) for name in self.function.best_first]
        lists, listed_by = self.function.tie_lists, self.function.listed_by
        return sql_text("best_first", group=self.group, measures=measures, lists=lists, listed_by=listed_by)

    def listed(self, name: str) -> tuple[object, ...]:
        """The values of a list argument; none if it is NULL, or if the function has no such parameter."""
        values = self.values.get(name)
        return values if isinstance(values, tuple) else ()

    def query(self, sources: Mapping[str, Source], standalone: bool = False) -> str:
        """A standalone query reads the sources itself, and sorts its rows."""
        arguments = {**self.given, **{name: name for name in sources}}
        order = self.order if standalone else ""
        return sql_text(
            "call", function=self.function, arguments=arguments, sources=sources, standalone=standalone, order=order
        )

    def _arguments_of[K: Kind](self, kind: type[K]) -> list[tuple[str, K, object]]:
        return [
            (parameter.name, parameter.kind, value)
            for parameter in self.function.parameters
            if isinstance(parameter.kind, kind) and (value := self.values[parameter.name]) is not None
        ]
