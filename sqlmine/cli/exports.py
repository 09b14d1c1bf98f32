"""The formats that hold one kind of result only: PMML, DOT and the report's page."""

from collections.abc import Collection
from dataclasses import replace

from sqlmine.catalogue.common import RULE_SHAPE
from sqlmine.cli.database import RESULT, Connection, result_types, run, sql_text
from sqlmine.cli.errors import Failure, explaining
from sqlmine.results import KINDS, Result, examine, kind_of
from sqlmine.templates import render

# For each format, the kinds that it holds, and the columns that it needs beyond those that mark the kind.
_NEEDS: dict[str, dict[str, Collection[str]]] = {
    "pmml": {"rules": [name for name in RULE_SHAPE if name != "count"], "itemsets": ("count", "support")},
    "dot": {"rules": (), "concepts": ("parents",)},
    "html": dict.fromkeys(KINDS, ()),
}
_NAMES = {"pmml": "PMML", "dot": "DOT", "html": "a report"}
_RETYPED = "__sqlmine_retyped"
EXPORTS = tuple(_NEEDS)


def check_columns(form: str, columns: Collection[str]) -> None:
    needs, kind = _NEEDS[form], kind_of(columns)
    if kind is None or kind not in needs:
        *others, last = (f"{'a ' * (kind == 'model')}{kind} ({', '.join(KINDS[kind])})" for kind in needs)
        raise Failure(
            f"{_NAMES[form]} is made of {', '.join(others)} or {last}, but the columns here are {', '.join(columns)}. "
            "Use the result of a command that gives those."
        )
    if missing := [name for name in needs[kind] if name not in map(str.lower, columns)]:
        raise Failure(
            f"{_NAMES[form]} needs the columns {', '.join(missing)}, which these {kind} lack. Choose another format."
        )


def exportable(con: Connection, form: str) -> Result:
    check_columns(form, result_types(con))
    result = examine(con, sql_text("table", name=RESULT))
    assert result
    if result.query == sql_text("table", name=RESULT):
        return result
    with explaining(f"a column of the {result.kind} does not hold what its name says, such as a list [tea, jam]: "):
        run(con, "load", table=_RETYPED, query=result.query)
    return replace(result, query=sql_text("table", name=_RETYPED))


def export_lines(con: Connection, form: str, order: str) -> str:
    """The query that gives the lines of a PMML or DOT file."""
    result = exportable(con, form)
    if form == "pmml":
        _check_pmml(con, result)
        return render("exports/pmml.sql", result=result, order=order)
    if result.kind == "concepts" and con.execute(render("exports/lacks_parents.sql", result=result)).fetchall()[0][0]:
        raise Failure("DOT needs each concept's parents, which are NULL here. Mine with --with-parents.")
    return render(f"exports/dot_{result.kind}.sql", result=result, order=order)


def _check_pmml(con: Connection, result: Result) -> None:
    if result.group:
        raise Failure(
            f"a PMML model is of one set of transactions, but these {result.kind} are of several values of "
            f"{result.group}. Export one at a time, with --where."
        )
    negative_rules, item = con.execute(render("exports/pmml_obstacles.sql", result=result)).fetchall()[0]
    if negative_rules:
        raise Failure(
            f"PMML has no negative rules, and this result has {negative_rules:,}. Save it, and export the others with "
            "sqlmine sql \"FROM 'rules.parquet' WHERE sign = 'positive'\" -o rules.pmml"
        )
    if item is not None:
        raise Failure(f"the item '{item}' holds a control character, which XML cannot. Rename it in the source.")
