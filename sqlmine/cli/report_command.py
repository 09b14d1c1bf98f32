"""`sqlmine report`: one HTML page for a saved result."""

from pathlib import Path
from typing import Any

import click

from sqlmine import report as pages
from sqlmine.cli import options
from sqlmine.cli.console import note
from sqlmine.cli.csv_layout import CsvOptions, KnownColumns
from sqlmine.cli.database import RESULT, Database, run, sql_text
from sqlmine.cli.errors import Failure, explaining
from sqlmine.cli.output import Output
from sqlmine.cli.source import extension
from sqlmine.cli.sources import filtered, open_source
from sqlmine.cli.view import View
from sqlmine.results import KINDS

_COLUMNS = KnownColumns(
    required={name for marks in KINDS.values() for name in marks}, holding_names=("attribute", "label", "class")
)


@click.command(params=[*options.SOURCE_OPTIONS, *options.DATABASE_OPTIONS])
@click.argument("result")
@click.option("-o", "--output", required=True, type=click.Path(dir_okay=False, path_type=Path), help="The .html file.")
@click.option("--title", help="The page's heading. Default: the name of RESULT.")
@click.option(
    "--rank-by",
    metavar="COLUMN",
    help="The measure that picks and orders the rows. Default: utility, leverage, count or weight.",
)
@click.option(
    "--max-rows",
    type=click.IntRange(1),
    default=pages.MAX_ROWS,
    metavar="N",
    help=f"The most rows on the page. Default: {pages.MAX_ROWS}.",
)
def report(
    result: str, output: Path, title: str | None, rank_by: str | None, max_rows: int, where: str | None, **typed: Any
) -> None:
    """Make one HTML page of rules, itemsets, concepts, terms or a model.

    RESULT is a file that another command wrote, - for CSV on standard input, a query, or a table of --db. The page
    works offline.
    """
    database, file = options.gather(Database, typed), Output(output, "html")
    if extension(output) not in (".html", ".htm", ""):
        raise Failure(f"-o {output} is not the name of a web page. End it in .html.")
    file.check(inputs=[database.db, result])
    with explaining(), database.open(functions=()) as con:
        source = open_source(con, "result", result, options.gather(CsvOptions, typed), _COLUMNS)
        source = filtered(con, source, where) if where else source
        run(con, "load", table=RESULT, query=sql_text("kept_rows", source=source))
        for text in source.notes:
            note(text)
        heading = title or source.label + (f" where {where}" if where else "")
        file.write(con, View(title=heading, rank_by=rank_by, max_rows=max_rows))
