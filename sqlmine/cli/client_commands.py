"""`sqlmine shell`, `install` and `serve`: the functions for clients that do not run Python."""

import os
import secrets
from pathlib import Path
from typing import Any

import click

from sqlmine import stored
from sqlmine.cli.console import counted, note
from sqlmine.cli.database import connect_file
from sqlmine.cli.errors import Failure, explaining
from sqlmine.cli.options import THREADS
from sqlmine.cli.signals import scratch_folder
from sqlmine.server.limits import Limits
from sqlmine.shell.launch import Unavailable, launch, read_command

_FILE = click.Path(exists=True, dir_okay=False, path_type=Path)
_SECONDS = click.FloatRange(0, min_open=True)
_POSITIVE = click.IntRange(min=1)


@click.command(context_settings={"ignore_unknown_options": True, "help_option_names": ["--help"]})
@click.option("--setup", is_flag=True, help="Only print the command that readies a running `duckdb -unsigned`.")
@click.argument("arguments", nargs=-1, type=click.UNPROCESSED, metavar="[DB] [ARGS]...")
def shell(setup: bool, arguments: tuple[str, ...]) -> None:
    """Start DuckDB's own shell with the functions ready.

    The arguments are the shell's: `sqlmine shell -help` lists them.
    """
    try:
        with explaining("cannot write to the cache folder. Set XDG_CACHE_HOME to a folder of yours: "):
            if not setup:
                launch(arguments)
            click.echo(read_command())
    except Unavailable as error:
        raise Failure(str(error)) from None


@click.command()
@click.argument("db", type=_FILE)
@click.option("--remove", is_flag=True, help="Take them out again.")
def install(db: Path, remove: bool) -> None:
    """Store in DB the functions that need no Python.

    Any DuckDB client then has them, from a read-only file too. Run it again after upgrading sqlmine.
    """
    with explaining(), connect_file(db, writable=True) as con:
        changes = stored.remove(con) if remove else stored.install(con)
    for verb, names in (("Stored", changes.stored), ("Removed", changes.removed)):
        if names:
            note(f"{verb} {counted(len(names), 'function')}: {', '.join(names)}.")
    for name in changes.kept:
        note(f"Skipped {name}, since {db} has a macro of its own by that name. Drop it to get sqlmine's.")
    if remove and not changes.removed:
        note(f"{db} holds none of sqlmine's functions.")


@click.command(context_settings={"show_default": True})
@click.argument("db", type=_FILE)
@click.option("--host", default="127.0.0.1", help="The address to listen on. Any but loopback needs TLS.")
@click.option("--port", default=5433, type=click.IntRange(0, 65535), help="0 takes a free port.")
@click.option("--tls-cert", type=_FILE, help="A PEM certificate. Clients must then use TLS.")
@click.option("--tls-key", type=_FILE, help="Its private key, unless the certificate's file holds it.")
@click.option("--allow-unencrypted", is_flag=True, help="Listen beyond loopback without TLS.")
@click.option("--time-limit", default=Limits.time_limit, type=_SECONDS, help="The most seconds that a query may take.")
@click.option("--max-result-mb", default=Limits.max_result_mb, type=_POSITIVE, help="The largest result.")
@click.option("--max-connections", default=Limits.max_connections, type=_POSITIVE, help="Clients at once.")
@click.option("--memory-limit", default=Limits.memory_limit, help="For DuckDB, and again for each running search.")
@click.option("--threads", type=THREADS, help="For DuckDB and each search. The default is all cores.")
def serve(
    db: Path, host: str, port: int, tls_cert: Path | None, tls_key: Path | None, allow_unencrypted: bool, **limits: Any
) -> None:
    """Serve DB read-only to PostgreSQL clients, with the functions ready.

    The user is `sqlmine`. The password is SQLMINE_PASSWORD; without that, one is made and shown.
    """
    from sqlmine.server import listener  # Slow to import.
    from sqlmine.server.database import USER, Database

    if tls_key and not tls_cert:
        raise Failure("--tls-key needs --tls-cert, its certificate.")
    with explaining("--tls-cert and --tls-key must be a PEM certificate and its key: "):
        tls = listener.tls_context(tls_cert, tls_key) if tls_cert else None
    with explaining(f"cannot listen on --host {host} --port {port}: "):
        if not (tls or allow_unencrypted or listener.is_loopback(host)):
            raise Failure(
                f"--host {host!r} is open to other machines, and results would travel in the clear. "
                "Give --tls-cert and --tls-key, or --allow-unencrypted."
            )
    given = os.environ.get("SQLMINE_PASSWORD")
    if given == "":
        raise Failure("SQLMINE_PASSWORD is empty. Set a password, or unset it to have one made.")
    password = given or secrets.token_urlsafe(18)

    def announce(bound_port: int) -> None:
        note(f"Serving {db} read-only on host {host}, port {bound_port}, as database {database.name}.")
        note(f"User: {USER}. Password: {'as in SQLMINE_PASSWORD' if given else password}")

    with scratch_folder() as spill:
        with explaining(f"cannot serve {db}: "):
            database = Database(db, Limits(**limits), spill)
        with explaining(f"cannot listen on --host {host} --port {port}: "):
            listener.Listener(database, password, tls).run(host, port, announce)


CLIENT_COMMANDS = (shell, install, serve)
