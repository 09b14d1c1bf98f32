"""Writes the function reference from the declarations: `python -m sqlmine.reference > docs/reference.md`."""

from collections.abc import Iterable, Sequence

from sqlmine.catalogue import FUNCTIONS
from sqlmine.cli.options import command_name
from sqlmine.declaration import FirstLook, Function, Parameter
from sqlmine.templates import literal

_INTRODUCTION = """# Function reference

<!-- Generated: python -m sqlmine.reference > docs/reference.md -->

Each function is a table function in SQL, and a [command](cli.md) whose options are its parameters. The data comes
first, and the other arguments are given by name. Thresholds are inclusive. In SQL, the order of rows is not promised.
The examples use the `orders` table of [Getting started](getting-started.md)."""


def reference_page() -> str:
    index = [(f"[`{name}`](#{name})", function.summary) for name, function in FUNCTIONS.items()]
    parts = [_INTRODUCTION, _table(("Function", "Purpose"), index), *map(_section, FUNCTIONS.values())]
    return "\n\n".join(parts) + "\n"


def _section(function: Function) -> str:
    parts = [
        f"## {function.name}",
        f"{function.summary} {function.details} The command is `sqlmine {command_name(function.name)}`.",
        f"```sql\n{function.example};\n```",
        _table(("Parameter", "Default", "Takes", "Meaning"), map(_parameter_row, function.parameters)),
        *([_first_look(function.first_look)] if function.first_look else []),
        _table(("Column", "Meaning"), ((f"`{name}`", meaning) for name, meaning in function.columns.items())),
    ]
    return "\n\n".join(parts)


def _parameter_row(parameter: Parameter) -> tuple[str, ...]:
    default = "required" if parameter.required else f"`{literal(parameter.default)}`"
    return f"`{parameter.name}`", default, parameter.kind.expects, parameter.help


def _first_look(first_look: FirstLook) -> str:
    unless = ", ".join(f"`{name}`" for name in first_look.unless)
    fills = ", ".join(
        f"{name} := {value if name in first_look.from_total else literal(value)}"
        for name, value in first_look.fills.items()
    )
    return f"With none of {unless}, the call is a first look, which fills in `{fills}`. Values that you give win."


def _table(header: Sequence[str], rows: Iterable[Sequence[str]]) -> str:
    lines = (header, ["---"] * len(header), *rows)
    return "\n".join("| " + " | ".join(cell.replace("|", "\\|") for cell in line) + " |" for line in lines)


if __name__ == "__main__":
    print(reference_page(), end="")
