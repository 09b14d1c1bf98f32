"""Makes a command out of a function's declaration."""

import os
from collections.abc import Mapping
from contextlib import nullcontext
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from typing import Any

import click

from sqlmine.catalogue import FUNCTIONS
from sqlmine.cli import options
from sqlmine.cli.call import Call
from sqlmine.cli.coherent_notes import coherent_notes
from sqlmine.cli.console import activity, counted, note, show_text
from sqlmine.cli.csv_layout import CsvOptions
from sqlmine.cli.database import RESULT, Connection, Database, first_row, result_size, run
from sqlmine.cli.dominance import dominance_notes
from sqlmine.cli.errors import Failure, explaining
from sqlmine.cli.files import FILE_KINDS, STANDARD_INPUT
from sqlmine.cli.notes import source_notes
from sqlmine.cli.output import Output
from sqlmine.cli.preparation import chosen_preparation, preparation_options, prepared
from sqlmine.cli.source import Source
from sqlmine.cli.sources import filtered, open_source, with_expression, with_model_codes
from sqlmine.cli.term_notes import term_notes
from sqlmine.cli.thresholds import empty_result_notes
from sqlmine.cli.view import View
from sqlmine.declaration import Function, Relation

_SOURCE_HELP = (
    f"SOURCE is a {FILE_KINDS} file, - for CSV on standard input, a query that starts with SELECT, FROM or WITH, "
    "or a table of --db."
)


@dataclass(frozen=True)
class _Storage:
    into: str | None
    replace: bool

    def check(self, con: Connection) -> None:
        if self.into and not self.replace and first_row(con, "find_table", name=self.into):
            raise Failure(f"--into {self.into} already exists. Choose another name, or add --replace.")


def function_command(function: Function) -> click.Command:
    has_source = isinstance(function.parameters[0].kind, Relation)
    return click.Command(
        options.command_name(function.name),
        callback=partial(_run, function),
        params=[
            *options.declared_options(function),
            *preparation_options(function),
            *(options.SOURCE_OPTIONS if has_source else ()),
            *options.OUTPUT_OPTIONS,
            *options.RESULT_OPTIONS,
            *options.DATABASE_OPTIONS,
        ],
        short_help=function.summary,
        help="\n\n".join([function.summary, function.details, _SOURCE_HELP if has_source else ""]),
        epilog="The value NULL turns an option off." if len(function.parameters) > 1 else None,
    )


def _run(function: Function, show_sql: bool, where: str | None = None, **typed: Any) -> None:
    call = Call(function, options.given_arguments(function, typed))
    step = chosen_preparation(call, typed)
    database, storage, output, csv = (
        options.gather(group, typed) for group in (Database, _Storage, Output, CsvOptions)
    )
    if storage.into and not database.db:
        raise Failure("--into needs --db, the DuckDB file to store the table in.")
    calls = (call, step) if step else (call,)
    paths = [typed[function.parameters[0].name], *(path for each in calls for path in each.other_relations.values())]
    _check_files(function, output, [database.db, *paths])
    csv = replace(csv, is_one_of_several=len(paths) > 1)

    needed = FUNCTIONS.keys() & {each.function.name for each in calls}
    with explaining(function=function), database.open(bool(storage.into), needed) as con:
        storage.check(con)
        if step:
            data = prepared(con, step, _open_sources(con, step, csv, where))
            sources = {function.parameters[0].name: data, **_open_other_relations(con, call, csv)}
        else:
            sources = _open_sources(con, call, csv, where)
        for name, expression in call.expressions.items():
            sources["src"] = with_expression(con, sources["src"], options.option_name(name), expression)
        if show_sql:
            show_text(call.query(sources, standalone=True) + ";")
            if not (storage.into or output.output):
                return
        _mine(con, call, sources)
        _deliver(con, call, storage, output, _view(call, typed))


def _check_files(function: Function, output: Output, inputs: list[str | Path | None]) -> None:
    output.check(inputs)
    if function.keeps_types:
        output.check_keeps_types()
    if function.parameters[0].name != "rules":  # Otherwise the result has that table's columns too.
        output.check_columns(function.columns)
    if inputs.count(STANDARD_INPUT) > 1:
        raise Failure("standard input can be read only once. Give the other table as a file.")


def _open_sources(con: Connection, call: Call, csv: CsvOptions, where: str | None) -> dict[str, Source]:
    name = call.function.parameters[0].name
    if name not in call.relations:
        return {}
    others = _open_other_relations(con, call, csv)
    known = with_model_codes(con, call.known_columns, others["model"]) if "model" in others else call.known_columns
    data = open_source(con, name, call.relations[name], csv, known)
    return {name: filtered(con, data, where) if where else data, **others}


def _open_other_relations(con: Connection, call: Call, csv: CsvOptions) -> dict[str, Source]:
    """--where, --delimiter, --skip and --sheet are about the data, not about a second relation."""
    shared = replace(csv, delimiter=None, skip=None, sheet=None)
    return {
        name: open_source(con, name, text, shared, call.known_columns_of(name))
        for name, text in call.other_relations.items()
    }


def _mine(con: Connection, call: Call, sources: Mapping[str, Source]) -> None:
    with activity("Mining"):
        run(con, "load", table=RESULT, query=call.query(sources))
    data = sources.get(call.function.parameters[0].name)
    about_data = (*source_notes(con, call, data), *term_notes(con, call, sources)) if data else ()
    for text in about_data:
        note(text)
    for text in dominance_notes(con, call) if result_size(con) else empty_result_notes(con, call, sources):
        note(text)
    for text in coherent_notes(con, call, sources):
        note(text)


def _view(call: Call, typed: Mapping[str, Any]) -> View:
    title = call.function.name.replace("_", " ").capitalize()
    if os.path.exists(data := typed[call.function.parameters[0].name]):
        title += f": {os.path.basename(data)}"
    return View(call.order, call.group, title, typed.get("rank_by"))


def _deliver(con: Connection, call: Call, storage: _Storage, output: Output, view: View) -> None:
    if not storage.into:
        output.write(con, view)
        if call.function.keeps_types and not output.output:
            note(
                "This output is only for reading. To use the model, write it with -o model.parquet, or --into a table."
            )
        return
    con.begin()
    run(con, "store", table=storage.into, replace=storage.replace, order=call.order)
    with output.writing(con, view) if output.output or output.format else nullcontext():
        con.commit()
    note(f"Stored {counted(result_size(con), 'row')} in the table {storage.into}.")
