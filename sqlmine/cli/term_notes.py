"""What standard error says about fuzzified columns: the cut points that were chosen, and zeros that look wrong."""

from collections.abc import Iterator, Mapping
from itertools import pairwise

from sqlmine.catalogue.fuzzy import FUZZIFY, FUZZY_TERMS
from sqlmine.cli.call import Call
from sqlmine.cli.console import counted
from sqlmine.cli.database import Connection, run
from sqlmine.cli.source import Source
from sqlmine.templates import identifier

_COLUMNS_SHOWN = 20


def term_notes(con: Connection, call: Call, sources: Mapping[str, Source]) -> Iterator[str]:
    if call.function.name not in (FUZZIFY.name, FUZZY_TERMS.name):
        return
    query = _suggesting(call).query({"src": sources["src"]})
    columns = run(con, "terms/peaks", suggested=query, terms=sources.get("terms")).fetchall()
    chosen = [(name, labels, peaks) for name, labels, peaks, is_replaced in columns if not is_replaced]
    if chosen and call.function.name == FUZZIFY.name:
        yield "Chose these cut points. To change them, edit what `sqlmine fuzzy-terms` gives, and pass it as --terms."
        describe = _crisp_cuts if call.values["crisp"] else _fuzzy_cuts
        yield from (f"  {name}: {describe(labels, peaks)}" for name, labels, peaks in chosen[:_COLUMNS_SHOWN])
        if len(chosen) > _COLUMNS_SHOWN:
            yield f"  and {counted(len(chosen) - _COLUMNS_SHOWN, 'more column')}"
    if columns:
        yield from _zero_spikes(con, sources["src"], [name for name, *_ in columns])


def _suggesting(call: Call) -> Call:
    """The call of fuzzy_terms that suggests what this call does."""
    given = {name: value for name, value in call.given.items() if FUZZY_TERMS.takes(name)}
    return Call(FUZZY_TERMS, given | {"exclude_cols": call.listed("exclude_cols") + call.listed("category_cols")})


def _fuzzy_cuts(labels: list[str], peaks: list[float]) -> str:
    words = ["up to", *["at"] * (len(peaks) - 2), "from"]
    return ", ".join(f"{label} {word} {_number(peak)}" for label, word, peak in zip(labels, words, peaks, strict=True))


def _crisp_cuts(labels: list[str], peaks: list[float]) -> str:
    cuts = [(low + high) / 2 for low, high in pairwise(peaks)]
    lower = [f"{label} up to {_number(cut)}" for label, cut in zip(labels, cuts, strict=False)]
    return ", ".join([*lower, f"{labels[-1]} above"])


def _zero_spikes(con: Connection, source: Source, columns: list[str]) -> Iterator[str]:
    spikes = run(con, "terms/zero_spikes", source=source, columns=columns).fetchall()
    for place, zeros, lowest in spikes[:_COLUMNS_SHOWN]:
        yield f"{columns[place]} is 0 in {counted(zeros, 'row')}, and otherwise at least {_number(lowest)}."
    if spikes:
        name = identifier(columns[spikes[0][0]])
        query = f"SELECT * REPLACE (nullif({name}, 0) AS {name}) FROM ..."
        yield f'If 0 means "missing", give a query as the source: {query}'


def _number(value: float) -> str:
    return f"{value:.0f}" if 1e5 <= abs(value) < 1e18 else f"{value:.6g}"
