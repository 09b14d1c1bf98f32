"""Makes one HTML page of a result. The page holds its rows, scripts and styles, and may load nothing else."""

import base64
import hashlib
from collections.abc import Sequence
from pathlib import Path

import duckdb
import jinja2
from jinja2.utils import htmlsafe_json_dumps

from sqlmine.results import Result
from sqlmine.templates import render

MAX_ROWS = 20_000
# With the chart library's 5 MB, a page stays under 10 MB however long its items are.
_BYTES_FOR_EACH_ROW = 200
_LONGEST_EXTENT = 40
_ASSETS = Path(__file__).parent / "assets"
# The scripts that draw each kind. Itemsets and models have bars in their table, and need no chart library.
_CHARTS = {"rules": ("graph_layout", "rules"), "concepts": ("lattice_layout", "lattice"), "terms": ("terms",)}
# The measures that rank each kind, as far as a result has them. Terms keep their order.
_RANKINGS = {
    "rules": ("utility", "leverage", "confidence", "count", "support"),
    "itemsets": ("utility", "count", "support"),
    "concepts": ("count",),
    "model": ("weight", "support"),
    "terms": (),
}
# What other columns, or the sentence of a rule, already tell.
_LEFT_OUT = ("consequent_count", "conditions", "shares", "format_version")


def measures(result: Result) -> list[str]:
    """The columns that can rank the rows. Leverage follows from support and lift."""
    has_leverage = result.kind == "rules" and {"support", "lift"} <= {*result.numbers}
    return result.numbers + (["leverage"] if has_leverage and "leverage" not in result.types else [])


def page(
    con: duckdb.DuckDBPyConnection, result: Result, title: str, rank_by: str | None = None, max_rows: int = MAX_ROWS
) -> tuple[str, int]:
    """The page, and the number of rows on it."""
    ranking = [name for name in (rank_by, *_RANKINGS[result.kind]) if name in measures(result)]
    forms = {name: _form(result, name) for name in (*result.types, *measures(result)) if name not in _LEFT_OUT}
    query = render(
        "report/rows.sql", result=result, forms=forms, ranking=ranking, limit=max_rows, longest_extent=_LONGEST_EXTENT
    )
    rows = _within(con.execute(query).fetchall(), max(max_rows, MAX_ROWS) * _BYTES_FOR_EACH_ROW)
    about = {
        "kind": result.kind,
        "size": result.size,
        "group": result.group,
        "rankedBy": ranking[0] if ranking else None,
        "columns": list(forms.items()),
        "longestExtent": _LONGEST_EXTENT,
    }
    data = f"const about = {_as_script(about)};\nconst savedRows = [\n" + ",\n".join(rows) + "\n];"
    scripts = _scripts(result.kind, data)
    html = jinja2.Template(_asset("page.html"), autoescape=True).render(
        title=title, style=_asset("page.css"), scripts=scripts, digests=map(_digest, scripts)
    )
    return html, len(rows)


def _form(result: Result, name: str) -> str:
    if name in measures(result):
        return "number"
    if name in ("intent", "extent") and result.types[name].startswith("STRUCT"):
        return "graded"
    return "items" if name in ("antecedent", "consequent", "items", "intent") and name != result.group else "text"


def _as_script(value: object) -> str:
    """A JavaScript value that no text can break out of."""
    return str(htmlsafe_json_dumps(value, separators=(",", ":")))


def _within(rows: Sequence[tuple[object, ...]], room: int) -> list[str]:
    """The first rows that fit in this many bytes, and at least one."""
    texts: list[str] = []
    for row in rows:
        text = _as_script([_shortened(value) if isinstance(value, float) else value for value in row])
        room -= len(text)
        if room < 0 and texts:
            break
        texts.append(text)
    return texts


def _shortened(number: float) -> float:
    return int(number) if number.is_integer() and abs(number) < 2**53 else float(f"{number:.12g}")


def _scripts(kind: str, data: str) -> list[str]:
    charts = ("charts", *_CHARTS[kind]) if kind in _CHARTS else ()
    ours = "\n".join(_asset(f"{name}.js") for name in ("words", "table", *charts, "page"))
    if not charts:
        return [data, ours]
    from plotly.offline import get_plotlyjs

    return [data, get_plotlyjs(), ours]


def _asset(name: str) -> str:
    return (_ASSETS / name).read_text("utf-8")


def _digest(script: str) -> str:
    return base64.b64encode(hashlib.sha256(script.encode()).digest()).decode()
