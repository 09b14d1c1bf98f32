"""Compiles the loader on first use, and writes the script that makes the functions ready in a shell."""

import os
import platform
import shlex
import shutil
import subprocess
import sys
import sysconfig
import tempfile
from pathlib import Path

from sqlmine.cache import PACKAGE, cache_folder, digest, write_whole
from sqlmine.macros import macro_script
from sqlmine.templates import render

_SOURCE = Path(__file__).with_name("loader.c")
_API_VERSION = "v1.5.6"
_SYSTEMS = {"Linux": "linux", "Darwin": "osx"}
_MACHINES = {"x86_64": "amd64", "aarch64": "arm64", "arm64": "arm64"}


class Unavailable(Exception):
    """Says what this machine lacks, and how to get it."""


def setup_script() -> Path:
    """Macros must be made by the shell's own connection, which an extension cannot reach."""
    script = cache_folder() / "shell.sql"
    write_whole(script, render("shell/setup.sql", extension=_extension(), macros=macro_script()).encode())
    return script


def _extension() -> Path:
    # A checkout may be on the path only as the working folder, which an embedded Python does not search.
    bootstrap = f"import sys\nsys.path.append({str(PACKAGE.parent)!a})\nfrom sqlmine.shell import extension"
    values = {"LIBPYTHON": _libpython(), "PYTHON": sys.executable, "BOOTSTRAP": bootstrap, "API_VERSION": _API_VERSION}
    defines = [f"-D{name}={_c_string(value)}" for name, value in values.items()]
    footer = _footer()
    # DuckDB takes the entry point's name from the file's, so the folder carries the digest.
    folder = cache_folder() / digest([_SOURCE.read_bytes(), footer, *map(str.encode, defines)])
    extension = folder / "sqlmine.duckdb_extension"
    if not extension.exists():
        folder.mkdir(exist_ok=True)
        write_whole(extension, _compile(defines) + footer)
    return extension


def _c_string(text: str) -> str:
    return '"' + "".join(f"\\{byte:03o}" for byte in os.fsencode(text)) + '"'


def _libpython() -> str:
    setting = sysconfig.get_config_var
    folders = [setting("LIBDIR"), setting("PYTHONFRAMEWORKPREFIX"), Path(sys.base_prefix, "lib")]
    names = [setting("INSTSONAME"), *(f"libpython{setting('LDVERSION')}{end}" for end in (".so.1.0", ".dylib"))]
    for path in (Path(folder, name) for folder in folders if folder for name in names if name):
        if path.suffix != ".a" and path.is_file():
            return str(path)
    raise Unavailable(
        f"the shell needs a shared libpython, and {sys.executable} has none. On Debian or Ubuntu, run: apt install "
        f"libpython{sysconfig.get_python_version()}. With conda, install libpython. Elsewhere, use a Python that was "
        "built with --enable-shared."
    )


def _compile(defines: list[str]) -> bytes:
    compiler = shlex.split(os.environ.get("CC") or "cc")
    if not shutil.which(compiler[0]):
        raise Unavailable(
            f"the shell's first start needs a C compiler, and {compiler[0]} is not one on this machine. "
            "On Debian or Ubuntu, run: apt install gcc libc6-dev. Or set CC to another compiler."
        )
    with tempfile.TemporaryDirectory() as folder:
        library = Path(folder, "loader.so")
        command = [*compiler, "-shared", "-fPIC", *defines, str(_SOURCE), "-o", str(library), "-ldl"]
        compiled = subprocess.run(command, capture_output=True, text=True, stdin=subprocess.DEVNULL)
        if compiled.returncode:
            raise Unavailable(f"{compiler[0]} could not compile the shell's loader:\n{compiled.stderr.strip()}")
        return library.read_bytes()


def _footer() -> bytes:
    """DuckDB reads eight fields of 32 bytes, last first, before a signature of 256."""
    system, machine = platform.system(), platform.machine()
    if system not in _SYSTEMS or machine not in _MACHINES:
        raise Unavailable(f"the shell's loader is not made for {system} on {machine}. Use sqlmine sql instead.")
    fields = ["4", f"{_SYSTEMS[system]}_{_MACHINES[machine]}", _API_VERSION, "v1", "C_STRUCT", "", "", ""]
    return b"".join(field.encode().ljust(32, b"\0") for field in reversed(fields)) + bytes(256)
