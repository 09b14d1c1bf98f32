"""A declared parameter as a command-line option, and the options that commands share."""

import re
from collections.abc import Mapping
from dataclasses import fields
from decimal import Decimal
from pathlib import Path
from typing import Any

import click

from sqlmine.declaration import Choice, ColumnName, FilePath, Flag, Function, ListOf, Number, Parameter, Relation

_DECIMAL = re.compile(r"[+-]?([0-9]+\.?[0-9]*|\.[0-9]+)([eE][+-]?[0-9]{1,3})?")
_METAVARS = {Relation: "SOURCE", FilePath: "FILE", ColumnName: "COLUMN", Number: "NUMBER", ListOf: "VALUE"}
FORMATS = ("table", "csv", "tsv", "json", "jsonl", "markdown", "pmml", "dot", "html")
# DuckDB aborts the process if it cannot make as many as it is told to.
THREADS = click.IntRange(1, 1024)

OUTPUT_OPTIONS = (
    click.Option(
        ["-o", "--output"],
        type=click.Path(dir_okay=False, readable=False, path_type=Path),
        help="Write a file, by its extension: .csv, .tsv, .json, .jsonl, .md, .pmml, .dot, .html "
        "(each may add .gz) or .parquet.",
    ),
    click.Option(["--format"], type=click.Choice(FORMATS), help="Default: table on a terminal, csv in a pipe."),
    click.Option(
        ["--formulas"],
        type=click.Choice(["escape", "keep"]),
        help="In CSV and TSV, whether text such as =A1 gets a ' before it. Default: escape in a file, keep in a pipe.",
    ),
)
DATABASE_OPTIONS = (
    click.Option(
        ["--db"],
        type=click.Path(dir_okay=False, path_type=Path),
        help="A DuckDB file whose tables can be read. It is opened read-only unless told otherwise.",
    ),
    click.Option(["--threads"], type=THREADS, metavar="N", help="Default: one for each core."),
    click.Option(["--memory-limit"], metavar="SIZE", help="Such as 4GB. Default: 80% of the memory."),
    click.Option(["--scheduler"], metavar="ADDRESS", help="Search on this Dask cluster, such as tcp://host:8786."),
)
RESULT_OPTIONS = (
    click.Option(["--into"], metavar="TABLE", help="Store the result as a new table of --db."),
    click.Option(["--replace"], is_flag=True, help="Let --into replace an existing table."),
    click.Option(["--show-sql"], is_flag=True, help="Print the query instead of its rows."),
)
SOURCE_OPTIONS = (
    click.Option(["--where"], metavar="CONDITION", help="Read only the rows that meet this SQL condition."),
    click.Option(["--delimiter"], metavar="TEXT", help="What separates a CSV's columns. Default: detected."),
    click.Option(["--decimal"], type=click.Choice([".", ","]), help="A CSV's decimal mark. Default: detected."),
    click.Option(
        ["--skip"],
        type=click.IntRange(0),
        metavar="N",
        help="The lines above a CSV's header. Default: found from the column names.",
    ),
    click.Option(["--encoding"], default="utf-8", metavar="NAME", help="utf-8 (the default), utf-16 or latin-1."),
    click.Option(["--sheet"], metavar="NAME", help="A workbook's sheet. Default: the first."),
)


def command_name(name: str) -> str:
    return name.replace("_", "-")


def option_name(name: str) -> str:
    return "--" + command_name(name)


def as_options(values: Mapping[str, object]) -> str:
    return " ".join(f"{option_name(name)} {value}" for name, value in values.items())


def declared_options(function: Function) -> list[click.Parameter]:
    """The data is the argument, and every other parameter an option."""
    data, *others = function.parameters
    return [click.Argument([data.name], metavar=_metavar(data)), *map(option, others)]


def given_arguments(function: Function, typed: dict[str, str | tuple[str, ...] | None]) -> dict[str, object]:
    """The SQL value of each option that the user gave. Judging the values is left to the function."""
    return {
        parameter.name: _value(parameter, text)
        for parameter in function.parameters
        if (text := typed[parameter.name]) is not None and text != ()
    }


def option(parameter: Parameter) -> click.Option:
    if isinstance(parameter.kind, Flag):
        name = command_name(parameter.name)
        default = f"Default: {'on' if parameter.default else 'off'}."
        return click.Option([f"--{name}/--no-{name}"], default=None, help=f"{parameter.help} {default}")
    is_list = isinstance(parameter.kind, ListOf)
    remarks = ["Repeat it for each value."] if is_list else []
    if isinstance(parameter.kind, ColumnName) and parameter.kind.takes_expression:
        remarks.append('It may be a SQL expression, such as "quantity * price".')
    if isinstance(parameter.default, tuple):
        remarks += [f"Default: {', '.join(parameter.default)}."] if parameter.default else []
    elif parameter.default is not None:
        remarks.append(f"Default: {parameter.default}.")
    return click.Option(
        [option_name(parameter.name)],
        metavar=_metavar(parameter),
        multiple=is_list,
        required=parameter.required,
        help=" ".join([parameter.help, *remarks]),
    )


def _metavar(parameter: Parameter) -> str:
    if isinstance(parameter.kind, Choice):
        return f"[{'|'.join(parameter.kind.values)}]"
    return _METAVARS.get(type(parameter.kind), "VALUE")


def _value(parameter: Parameter, text: str | tuple[str, ...]) -> object:
    if text in ("NULL", ("NULL",)) and not parameter.required:
        return None
    if isinstance(parameter.kind, Number) and isinstance(text, str) and _DECIMAL.fullmatch(text):
        return Decimal(text)  # A float would move a threshold off the decimal that was typed.
    return text


def gather(group: type[Any], typed: dict[str, Any]) -> Any:
    """Build a dataclass from the options that are named like its fields."""
    return group(**{field.name: typed[field.name] for field in fields(group) if field.name in typed})
