"""Finds the statements and parameters in a client's text. What may run is decided later, by DuckDB's own parser."""

import re
from collections.abc import Callable
from decimal import Decimal
from typing import Any

from pg_mimic.arrays import ELEMENT_OID
from pg_mimic.errors import SYNTAX_ERROR, PgError
from pg_mimic.types import NUMERIC

from sqlmine.server.types import BY_OID
from sqlmine.templates import render

_QUOTED = re.compile(
    r"""(?P<comment>--[^\n\r]*|/\*.*?(?:\*/|\Z))
    | (?<![\w$])[eE]'(?:[^'\\]|\\.|'')*+'? | '(?:[^']|'')*+'? | "(?:[^"]|"")*+"?
    | (?<![\w$])\$(?P<tag>(?:[^\W\d]\w*+)?)\$.*?(?:\$(?P=tag)\$|\Z)""",
    re.DOTALL | re.VERBOSE,
)
_PLACEHOLDER = re.compile(r"""['"](\d+)['"]""")
_PARAMETER = re.compile(r"(?<![\w$])\$(\d{1,5})\b")
_DECIMAL = re.compile(r"-?[0-9]+(\.[0-9]+)?([eE][-+]?[0-9]{1,2})?")


class Masked:
    """SQL whose strings read '0', '1' and so on, and quoted names "2", so that patterns match only code."""

    def __init__(self, sql: str) -> None:
        self._quoted: list[str] = []
        self.code = self.mask(sql)

    def mask(self, sql: str) -> str:
        return _QUOTED.sub(self._hide, sql)

    def unmask(self, code: str) -> str:
        return _PLACEHOLDER.sub(lambda match: self._quoted[int(match[1])], code)

    def replace(self, pattern: re.Pattern[str], replacement: str | Callable[[re.Match[str]], str]) -> None:
        self.code = pattern.sub(replacement, self.code)

    def __str__(self) -> str:
        return self.unmask(self.code)

    def _hide(self, match: re.Match[str]) -> str:
        if match["comment"]:
            return " "
        self._quoted.append(match[0])
        quote = '"' if match[0].startswith('"') else "'"
        return f"{quote}{len(self._quoted) - 1}{quote}"


def unquoted(text: str) -> str:
    """The value of a plain string or quoted name, and any other text as it is."""
    quote = text[:1]
    return text[1:-1].replace(quote * 2, quote) if quote in ("'", '"') else text


def statements(sql: str) -> list[str]:
    masked = Masked(sql)
    return [masked.unmask(code.strip()) for code in masked.code.split(";") if code.strip()]


def parameter_count(sql: str) -> int:
    return max(map(int, _PARAMETER.findall(Masked(sql).code)), default=0)


def with_parameters(sql: str, values: list[Any], oids: list[int | None]) -> str:
    """Writes the values in as constants, since a function needs its table and column names while it is bound."""
    masked = Masked(sql)

    def constant(match: re.Match[str]) -> str:
        if not 0 < (number := int(match[1])) <= len(values):
            raise PgError(SYNTAX_ERROR, f"there is no parameter ${number}.")
        return masked.mask(_constant(values[number - 1], oids[number - 1] or 0))

    masked.replace(_PARAMETER, constant)
    return str(masked)


def _constant(value: Any, oid: int) -> str:
    scalar = BY_OID.get(ELEMENT_OID.get(oid, oid))
    is_decimal = oid == NUMERIC and bool(_DECIMAL.fullmatch(value or ""))
    if is_decimal:
        value = format(Decimal(value), "f")  # With an exponent, DuckDB would read a double.
    return render("server/constant.sql", value=value, type=scalar, is_array=oid in ELEMENT_OID, is_decimal=is_decimal)
