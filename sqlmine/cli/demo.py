"""`sqlmine demo`: a short tour of a made-up shop."""

import sys
from pathlib import Path
from textwrap import indent

import click

from sqlmine.cli.console import printing
from sqlmine.cli.database import RESULT, Connection, Database, run, sql_text
from sqlmine.cli.errors import Failure, explaining
from sqlmine.cli.output import Output
from sqlmine.cli.view import View

_ROWS_SHOWN = 6
_TABLES = ("orders", "sales", "products")
# Each step's query is in sql/cli/demo.
_TOUR = {
    "orders": "A grocer's order lines. Mining needs only a transaction (tid) and an item.",
    "itemsets": "What sells together?",
    "rules": "What leads to what? No threshold is needed. Lift is how many times likelier than chance a rule is.",
    "targeted": "Who buys scones? Results are tables, so the rest is plain SQL.",
    "coherent": "Which shelves go together, or replace each other, though none of their products do?",
}
_NEXT_STEPS = """Try it from the command line, then on a file of your own:

  sqlmine demo --save orders.csv
  sqlmine association-rules orders.csv --tid-col tid --item-col item"""


@click.command()
@click.option(
    "--save",
    type=click.Path(dir_okay=False, path_type=Path),
    help="Write the shop's order lines to a new file instead, such as orders.csv.",
)
@click.option(
    "--table",
    type=click.Choice(_TABLES),
    default="orders",
    help="What --save writes: sales has quantities and more products, and products is their taxonomy. Default: orders.",
)
def demo(save: Path | None, table: str) -> None:
    """Take a short tour on built-in example data."""
    from sqlmine import shop  # pyarrow is slow to import.

    output = Output(save)
    output.check(inputs=())
    if save and save.exists():
        raise Failure(f"--save {save} already exists. Choose another name.")
    with explaining(), Database().open() as con:
        for name in (table,) if save else _TABLES:
            con.register(name, getattr(shop, name)())
        if save:
            run(con, "load", table=RESULT, query=sql_text("table", name=table))
            output.write(con)
            return
        with printing(sys.stdout):
            for step, caption in _TOUR.items():
                _show_step(con, caption, sql_text(f"demo/{step}"))
            click.echo(_NEXT_STEPS)


def _show_step(con: Connection, caption: str, query: str) -> None:
    from sqlmine.cli.table import print_table  # rich is slow to import.

    click.secho(caption + "\n", bold=True)
    click.secho(indent(query, "  ") + "\n", fg="cyan")
    run(con, "load", table=RESULT, query=query)
    print_table(con, View(), limit=_ROWS_SHOWN, advice="")
    click.echo()
