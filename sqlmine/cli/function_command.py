"""Makes a command out of a function's declaration."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import partial
from typing import Any

import click

from sqlmine.catalogue import FUNCTIONS
from sqlmine.cli import options
from sqlmine.cli.call import Call
from sqlmine.cli.coherent_notes import coherent_notes
from sqlmine.cli.console import activity, counted, note
from sqlmine.cli.csv_source import CsvOptions, KnownColumns
from sqlmine.cli.database import RESULT, Connection, Database, first_row, result_size, run
from sqlmine.cli.errors import Failure, explaining
from sqlmine.cli.notes import result_notes, source_notes
from sqlmine.cli.output import Output
from sqlmine.cli.preparation import chosen_preparation, preparation_options, prepared
from sqlmine.cli.sources import FILE_KINDS, Source, filtered, open_source, with_expression
from sqlmine.cli.term_notes import term_notes
from sqlmine.declaration import Function, Relation

_SOURCE_HELP = f"SOURCE is a {FILE_KINDS} file, a query that starts with SELECT, FROM or WITH, or a table of --db."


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
    paths = [path for each in calls for path in each.relations.values()]
    output.check(inputs=[database.db, typed[function.parameters[0].name], *paths])
    if function.keeps_types:
        output.check_keeps_types()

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
            click.echo(call.query(sources, standalone=True) + ";")
            if not (storage.into or output.output):
                return
        _mine(con, call, sources)
        _deliver(con, call, storage, output)


def _open_sources(con: Connection, call: Call, csv: CsvOptions, where: str | None) -> dict[str, Source]:
    name = call.function.parameters[0].name
    if name not in call.relations:
        return {}
    data = open_source(con, name, call.relations[name], csv, call.known_columns)
    return {name: filtered(con, data, where) if where else data, **_open_other_relations(con, call, csv)}


def _open_other_relations(con: Connection, call: Call, csv: CsvOptions) -> dict[str, Source]:
    """--where, --skip and the required columns are about the data, not about a second relation."""
    known = KnownColumns(holding_names={*call.known_columns.holding_names, "attribute", "label"})
    return {
        name: open_source(con, name, text, CsvOptions(decimal=csv.decimal, encoding=csv.encoding), known)
        for name, text in call.relations.items()
        if name != call.function.parameters[0].name
    }


def _mine(con: Connection, call: Call, sources: Mapping[str, Source]) -> None:
    with activity("Mining"):
        run(con, "load", table=RESULT, query=call.query(sources))
    data = sources.get(call.function.parameters[0].name)
    about_data = (*source_notes(con, call, data), *term_notes(con, call, sources)) if data else ()
    for text in (*about_data, *result_notes(call, result_size(con))):
        note(text)
    for text in coherent_notes(con, call, sources):
        note(text)


def _deliver(con: Connection, call: Call, storage: _Storage, output: Output) -> None:
    if not storage.into:
        output.write(con, call.order)
        if call.function.keeps_types and not output.output:
            note(
                "This output is only for reading. To use the model, write it with -o model.parquet, or --into a table."
            )
        return
    # The table is committed last, so that a file that cannot be written changes nothing.
    con.begin()
    run(con, "store", table=storage.into, replace=storage.replace, order=call.order)
    if output.output or output.format:
        output.write(con, call.order)
    con.commit()
    note(f"Stored {counted(result_size(con), 'row')} in the table {storage.into}.")
