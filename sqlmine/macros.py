"""The SQL that creates the macros."""

import re
from contextlib import suppress
from functools import cache

from sqlmine.cache import PACKAGE, cache_folder, digest, write_whole
from sqlmine.catalogue import FUNCTIONS
from sqlmine.declaration import Function
from sqlmine.templates import render


def create_macro(function: Function, temporary: bool = True, mark: str = "") -> str:
    """`mark` ends the macro's comment."""
    return render("core/create_macro.sql", function=function, temporary=temporary, mark=mark)


def macro_script(temporary: bool = True) -> str:
    """Creates every macro."""
    return "\n".join(cached_macro(name, temporary) for name in FUNCTIONS)


@cache
def cached_macro(name: str, temporary: bool = True) -> str:
    """Creates one. Compiling the templates would take half of a start-up, so the text is kept on disk."""
    header = f"-- {_source_digest()}\n"
    file = f"temporary_{name}.sql" if temporary else f"{name}.sql"
    with suppress(OSError, RuntimeError, UnicodeError):
        if (script := (cache_folder() / file).read_bytes().decode()).startswith(header):
            return script
    script = header + create_macro(FUNCTIONS[name], temporary)
    with suppress(OSError, RuntimeError):  # No home, or a read-only one.
        write_whole(cache_folder() / file, script.encode())
    return script


@cache
def _source_digest() -> str:
    code = [PACKAGE / name for name in ("declaration.py", "macros.py", "templates.py")]
    sources = *code, *sorted((PACKAGE / "catalogue").glob("*.py")), *sorted((PACKAGE / "sql").rglob("*.sql"))
    # A declaration may hold a function, whose address differs in each process.
    declared = re.sub(r" at 0x\w+", "", repr(FUNCTIONS))
    return digest([declared.encode(), *(path.read_bytes() for path in sources)])
