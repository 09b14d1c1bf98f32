"""--fuzzify and --matrix, which turn a wide table into the item table that a command reads."""

from dataclasses import replace
from typing import Any

import click

from sqlmine.catalogue.fuzzy import FUZZIFY, MATRIX_ITEMS
from sqlmine.cli import options
from sqlmine.cli.call import Call
from sqlmine.cli.console import activity, note
from sqlmine.cli.database import Connection, run, sql_text
from sqlmine.cli.errors import Failure, explaining
from sqlmine.cli.notes import source_notes
from sqlmine.cli.source import Source
from sqlmine.cli.term_notes import term_notes
from sqlmine.declaration import Function, Parameter

_STEPS = {"fuzzify": FUZZIFY, "matrix": MATRIX_ITEMS}
_ITEMS = "__sqlmine_prepared"


def preparation_options(function: Function) -> list[click.Parameter]:
    if not function.takes("item_col"):
        return []
    flags = [click.Option([f"--{flag}"], is_flag=True, help=step.summary) for flag, step in _STEPS.items()]
    return [*flags, *(options.option(_as_option(function, parameter)) for parameter in FUZZIFY.parameters[1:])]


def chosen_preparation(call: Call, typed: dict[str, Any]) -> Call | None:
    """The call that --fuzzify or --matrix stands for."""
    function = call.function
    if not function.takes("item_col"):
        return None
    flags = [flag for flag in _STEPS if typed[flag]]
    if len(flags) > 1:
        raise Failure("--fuzzify and --matrix are both given. Keep --matrix if the table holds degrees already.")
    names = {parameter.name: _as_option(function, parameter).name for parameter in FUZZIFY.parameters[1:]}
    texts = {name: typed[option] for name, option in names.items()} | {"src": typed[function.parameters[0].name]}
    given = options.given_arguments(FUZZIFY, texts)
    for name, option in names.items():
        if name in given and not any(_STEPS[flag].takes(name) for flag in flags):
            raise Failure(f"{options.option_name(option)} needs {_flags_for(name)}.")
    if flags and call.given.keys() & {"tid_col", "item_col"}:
        raise Failure(f"--{flags[0]} names the items itself. Give --id-col, not --tid-col or --item-col.")
    return Call(replace(_STEPS[flags[0]], listed_by=()), given) if flags else None


def prepared(con: Connection, step: Call, sources: dict[str, Source]) -> Source:
    """The item table that the step makes of its sources."""
    data = sources["src"]
    with activity("Preparing"), explaining(function=step.function):
        run(con, "load", table=_ITEMS, query=step.query(sources))
        notes = [*source_notes(con, step, data), *term_notes(con, step, sources)]
    for text in notes:
        note(text)
    return Source("items made from it", step.query(sources, standalone=True), sql_text("table", name=_ITEMS))


def _as_option(function: Function, parameter: Parameter) -> Parameter:
    """Where the command has an option of that name already, fuzzify's is told apart."""
    name = f"fuzzify_{parameter.name}" if function.takes(parameter.name) else parameter.name
    return replace(parameter, name=name, help=f"With {_flags_for(parameter.name)}: {parameter.help}")


def _flags_for(name: str) -> str:
    return " or ".join(f"--{flag}" for flag, step in _STEPS.items() if step.takes(name))
