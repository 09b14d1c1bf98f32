"""The `sqlmine` command."""

import sys

import click

from sqlmine.catalogue import FUNCTIONS
from sqlmine.cli.client_commands import CLIENT_COMMANDS
from sqlmine.cli.console import open_missing_streams, printing
from sqlmine.cli.demo import demo
from sqlmine.cli.function_command import function_command
from sqlmine.cli.report_command import report
from sqlmine.cli.signals import exit_on_signals
from sqlmine.cli.sql_command import sql


@click.group(
    commands=[*map(function_command, FUNCTIONS.values()), report, sql, *CLIENT_COMMANDS, demo],
    context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 110},
)
@click.version_option(package_name="sqlmine")
def cli() -> None:
    """Mine patterns from files, queries and DuckDB tables. Start with `sqlmine demo`."""


def main() -> None:
    exit_on_signals()
    open_missing_streams()
    try:
        with printing(sys.stdout):
            cli(prog_name="sqlmine")
    except OSError as error:  # From --help, since each command explains its own.
        sys.exit(f"Error: {error.strerror}")
