"""Starts our server and PostgreSQL's, each on a free loopback port."""

import os
import re
import secrets
import shutil
import socket
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path

import psycopg


@contextmanager
def sqlmine_server(db: Path) -> Iterator[psycopg.Connection]:
    password = secrets.token_hex()
    command = [sys.executable, "-m", "sqlmine", "serve", str(db), "--port", "0"]
    environment = os.environ | {"SQLMINE_PASSWORD": password}
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True, env=environment) as server:
        try:
            (port,) = re.findall(r"port (\d+)", server.stderr.readline())
            with _connect(port, password) as connection:
                yield connection
        finally:
            server.terminate()


@contextmanager
def postgresql_server() -> Iterator[psycopg.Connection]:
    programs = (
        Path(shutil.which("postgres") or max(Path("/usr/lib/postgresql").glob("*/bin/postgres"))).resolve().parent
    )
    user = "postgres" if os.geteuid() == 0 else None  # It refuses to run as root.
    password = secrets.token_hex()
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    with tempfile.TemporaryDirectory() as folder:
        if user:
            shutil.chown(folder, user)
        Path(folder, "password").write_text(password)
        run = partial(subprocess.run, check=True, stdout=subprocess.DEVNULL, user=user, cwd=folder)
        run(
            [
                programs / "initdb",
                "data",
                "-N",
                "-E",
                "UTF8",
                "-U",
                "sqlmine",
                "-A",
                "scram-sha-256",
                "--pwfile=password",
            ]
        )
        run([programs / "pg_ctl", "start", "-D", "data", "-l", "log", "-o", f"-h 127.0.0.1 -p {port} -k {folder}"])
        try:
            with _connect(port, password) as connection:
                yield connection
        finally:
            run([programs / "pg_ctl", "stop", "-D", "data", "-m", "immediate"])


def _connect(port: object, password: str) -> psycopg.Connection:
    return psycopg.connect(f"postgresql://sqlmine:{password}@127.0.0.1:{port}/postgres", autocommit=True)
