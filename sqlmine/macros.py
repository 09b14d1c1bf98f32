"""The SQL that creates the macros."""

from contextlib import suppress
from functools import cache

from sqlmine.cache import PACKAGE, cache_folder, digest, write_whole
from sqlmine.catalogue import FUNCTIONS
from sqlmine.declaration import Function
from sqlmine.templates import render


def create_macro(function: Function, temporary: bool = True, mark: str = "") -> str:
    """`mark` ends the macro's comment."""
    return render("core/create_macro.sql", function=function, temporary=temporary, mark=mark)


@cache
def macro_script(temporary: bool = True) -> str:
    """Creates every macro. Compiling the templates would take half of a start-up, so the text is kept on disk."""
    header = f"-- {_source_digest()}\n"
    name = "temporary_macros.sql" if temporary else "macros.sql"
    with suppress(OSError, RuntimeError, UnicodeError):
        if (script := (cache_folder() / name).read_bytes().decode()).startswith(header):
            return script
    script = header + "\n".join(create_macro(function, temporary) for function in FUNCTIONS.values())
    with suppress(OSError, RuntimeError):  # No home, or a read-only one.
        write_whole(cache_folder() / name, script.encode())
    return script


def _source_digest() -> str:
    code = [PACKAGE / name for name in ("declaration.py", "macros.py", "templates.py")]
    sources = *code, *sorted((PACKAGE / "catalogue").glob("*.py")), *sorted((PACKAGE / "sql").rglob("*.sql"))
    return digest([repr(FUNCTIONS).encode(), *(path.read_bytes() for path in sources)])
