"""Respells the few pieces of PostgreSQL's dialect that drivers send and DuckDB does not know."""

import re
from collections.abc import Mapping
from functools import partial

from pg_mimic.arrays import parse_array_literal

from sqlmine.catalogue import FUNCTIONS
from sqlmine.declaration import ListOf
from sqlmine.server.text import Masked, unquoted
from sqlmine.templates import literal, render

_pattern = partial(re.compile, flags=re.IGNORECASE)
_LIST_PARAMETERS = "|".join(
    {each.name for function in FUNCTIONS.values() for each in function.parameters if isinstance(each.kind, ListOf)}
)
# Strings in places where only an array makes sense.
_ARRAY = _pattern(
    rf"(?P<before>\b(?:ANY|ALL)\s*\(\s*|\bpolroles = |\b(?:{_LIST_PARAMETERS})\s*(?::=|=>)\s*)(?P<argument>'\d+')"
    r"|(?P<cast>'\d+')(?=\s*::\s*[\w.]+\[\])"
)
_SETTING = _pattern(r"\b(?:pg_catalog\.)?(?:current_setting\(\s*('\d+')(?:::\w+)?\s*\)|pg_backend_pid\(\))")
_PARSED_TIME = _pattern(r"\bto_(date|timestamp)\(([^(),]+),\s*('\d+')\s*\)")
_TIME_FIELDS = {"YYYY": "%Y", "MM": "%m", "DD": "%d", "HH24": "%H", "MI": "%M", "SS": "%S", "MS": "%g", "US": "%f"}
_CATALOGUE = _pattern(r"\b(?:pg_\w+|information_schema|to_regtype|regclass|regtype)\b")
_CATALOGUE_SPELLINGS = [
    (_pattern(pattern), replacement)
    for pattern, replacement in (
        (r"\bpg_catalog\.", ""),
        (r"\binformation_schema\.(?=_pg_)", ""),
        (r"\binformation_schema\.(?=(?:schemata|tables|columns|views)\b)", "memory.information."),
        (r"\bOPERATOR\((\S{1,4})\)", r"\1"),
        (r"""\bCOLLATE\s+(?:default|"\d+")""", ""),
        (r"('\d+')::(regclass|regtype)\b", r"to_\2(\1)"),
        (r"\bCAST\(('\d+') AS (regclass|regtype)\)", r"to_\2(\1)"),
        (r"(?<![\w.])([\w.]++)::regtype\b", r"format_type(\1, NULL)"),
        (r"(?<![\w.])([\w.]++)::regclass\b", r"__relation_name(\1)"),
        # SQLAlchemy reads these vectors as numbers between spaces.
        (r"\b(ix\.ind(?:key|option))::varchar\b", r"array_to_string(\1, ' ')"),
        (r"\bpg_index\.indoption(?=,)", r"array_to_string(\g<0>, ' ') AS indoption"),
        (r"\bjson_build_object\(", "json_object("),
    )
]
_LIKE = _pattern(r"\bI?LIKE\s+'\d+'(?!\s*(?:ESCAPE\b|\|\||::))")


def reads_catalogue(sql: str) -> bool:
    return bool(_CATALOGUE.search(Masked(sql).code))


def translate(sql: str, settings: Mapping[str, str], pid: int) -> str:
    masked = Masked(sql)

    def as_list(match: re.Match[str]) -> str:
        text = unquoted(masked.unmask(match["argument"] or match["cast"]))
        try:
            return (match["before"] or "") + masked.mask(literal(parse_array_literal(text)))
        except ValueError:
            return match[0]

    def as_value(match: re.Match[str]) -> str:
        value = settings.get(unquoted(masked.unmask(match[1])).lower()) if match[1] else pid
        return match[0] if value is None else masked.mask(literal(value))

    def as_strptime(match: re.Match[str]) -> str:
        layout = re.sub("|".join(_TIME_FIELDS), lambda field: _TIME_FIELDS[field[0]], masked.unmask(match[3]))
        return render("server/parse_time.sql", kind=match[1].lower(), text=match[2], layout=masked.mask(layout))

    if _CATALOGUE.search(masked.code):
        for pattern, replacement in _CATALOGUE_SPELLINGS:
            masked.replace(pattern, replacement)
        # Drivers escape the underscores in names, and DuckDB has no escape by default.
        escape = masked.mask(" ESCAPE '\\'")
        masked.replace(_LIKE, lambda match: match[0] + escape)
    masked.replace(_ARRAY, as_list)
    masked.replace(_PARSED_TIME, as_strptime)
    masked.replace(_SETTING, as_value)
    return str(masked)
