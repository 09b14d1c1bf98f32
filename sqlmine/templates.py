"""Renders the Jinja SQL in sql/. Values reach SQL only through the `literal` and `identifier` filters."""

from functools import cache
from pathlib import Path

import jinja2


def literal(value: object) -> str:
    """Write a Python value as a SQL constant."""
    match value:
        case None:
            return "NULL"
        case bool() | int() | float():
            return repr(value)
        case list() | tuple():
            return "[" + ", ".join(map(literal, value)) + "]"
    return "'" + str(value).replace("'", "''") + "'"


def identifier(name: str) -> str:
    return '"' + name.replace('"', '""') + '"'


@cache
def _environment() -> jinja2.Environment:
    environment = jinja2.Environment(
        loader=jinja2.FileSystemLoader(Path(__file__).parent / "sql"),
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        auto_reload=False,
    )
    environment.filters.update(literal=literal, identifier=identifier)
    return environment


def render(template: str, **values: object) -> str:
    return _environment().get_template(template).render(values)
