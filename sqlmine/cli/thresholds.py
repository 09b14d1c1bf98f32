"""Finds, for an empty result, the highest thresholds that give rows, by trying them."""

import threading
from bisect import bisect_left
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from decimal import Decimal

import duckdb

from sqlmine.cli.call import Call
from sqlmine.cli.console import activity
from sqlmine.cli.database import Connection, first_row
from sqlmine.cli.options import as_options
from sqlmine.cli.source import Source
from sqlmine.udfs.core.cancelled import cancelled_connections

_SECONDS = 5
# Lowering one of these widens the search, maybe without end. The other thresholds only filter it.
_WIDENING = ("min_support", "min_count", "min_utility", "min_share", "min_transactions")
_WHOLE = ("min_count", "min_transactions", "min_length")
_LEAST = {"min_confidence": "0.01", "min_lift": "0.01", "min_improvement": "0.001"}


def empty_result_notes(con: Connection, call: Call, sources: Mapping[str, Source]) -> Iterator[str]:
    given = {name: value for name, value in call.values.items() if name.startswith("min_") and value}
    limits = {name: Decimal(str(value)) for name, value in given.items() if (name, value) != ("min_length", 1)}
    yield f"Nothing was found with {as_options(given)}" if given else "Nothing was found."
    if not limits:
        return
    found, is_finished = [], False
    with activity("Trying lower thresholds"), _time_limit(con), suppress(duckdb.Error):
        for remedy in _Trials(con, call, sources).remedies(limits):
            found.append(remedy)
        is_finished = True
    yield from (f"It gives rows with {as_options(remedy)}" for remedy in found)
    if not found and is_finished:
        yield "No lower threshold gives rows. Check the source, its columns and the other options."
    elif not found:
        yield "A quick search found no threshold that gives rows. Try lower ones, or none for a first look."


@dataclass(frozen=True)
class _Trials:
    con: Connection
    call: Call
    sources: Mapping[str, Source]

    def remedies(self, limits: Mapping[str, Decimal]) -> Iterator[Mapping[str, object]]:
        """Each threshold that is enough alone. If none is, all filters off and the search widened."""
        filters = {name: 1 if name == "min_length" else 0 for name in limits if name not in _WIDENING}
        widening = [name for name in limits if name in _WIDENING]
        is_found = False
        for name in (*filters, *widening):
            if (value := self._highest(name, limits[name], {})) is not None:
                is_found = True
                yield {name: value}
        if is_found:
            return
        if len(filters) > 1 and self._gives_rows(filters):
            yield filters
        elif filters and widening and (value := self._highest(widening[0], limits[widening[0]], filters)) is not None:
            yield {widening[0]: value, **filters}
        elif not widening and self.call.function.takes("min_count") and self._gives_rows({"min_count": 1, **filters}):
            yield {"min_count": 1, **filters}  # It ends a first look, and so what that filled in.

    def _highest(self, name: str, limit: Decimal, others: Mapping[str, object]) -> Decimal | None:
        values = _round_numbers_below(name, limit)

        def gives_rows(place: int) -> bool:
            return self._gives_rows({name: values[place], **others})

        # A widening threshold comes down by thirds, so that no trial is much wider than it has to be.
        step, start = 45 if name in _WIDENING else len(values), 0
        while start < len(values):
            last = min(start + step, len(values)) - 1
            if gives_rows(last):
                return values[bisect_left(range(last), True, lo=start, key=gives_rows)]
            start = last + 1
        return None

    def _gives_rows(self, changes: Mapping[str, object]) -> bool:
        arguments = {**self.call.given, **changes}
        # With top_k, a first look would no longer fill in its values.
        first_look = self.call.function.first_look
        if first_look and "top_k" in first_look.unless and any(map(arguments.get, first_look.unless)):
            arguments["top_k"] = 1
        return bool(first_row(self.con, "any_row", query=Call(self.call.function, arguments).query(self.sources)))


def _round_numbers_below(name: str, limit: Decimal) -> list[Decimal]:
    """Those of two digits, from the highest down."""
    least = Decimal(1 if name in _WHOLE else _LEAST.get(name, "0.000001"))
    powers = range(limit.adjusted() - 1, least.adjusted() - 2, -1)
    values = (Decimal(digits).scaleb(power) for power in powers for digits in range(99, 9, -1))
    lower = [
        Decimal(f"{value.normalize():f}")
        for value in values
        if least <= value < limit and (name not in _WHOLE or value == int(value))
    ]
    return [*lower, Decimal(0)] if name in _LEAST else lower


@contextmanager
def _time_limit(con: Connection) -> Iterator[None]:
    """Stops the connection's queries once the time is up."""
    (connection,) = first_row(con, "connection_id")
    is_over = threading.Event()

    def stop() -> None:
        cancelled_connections.add(connection)
        while not is_over.wait(0.02):  # DuckDB forgets an interrupt when its next statement starts.
            con.interrupt()

    timer = threading.Timer(_SECONDS, stop)
    timer.start()
    try:
        yield
    finally:
        is_over.set()
        timer.cancel()
        timer.join()
        cancelled_connections.discard(connection)
