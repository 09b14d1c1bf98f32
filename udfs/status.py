"""What a person at a terminal is told while they wait. Pipes and logs get nothing."""

import sys
import time
from functools import cache

_QUIET_SECONDS = 2.0
_REDRAW_SECONDS = 0.2
_CLEAR_LINE = "\r\x1b[K"


def redraw(text: str) -> None:
    """Puts the text in place of the terminal's current line."""
    if sys.stderr is not None and sys.stderr.isatty():
        print(_CLEAR_LINE + text, end="", file=sys.stderr, flush=True)


@cache
def announce_compiling() -> None:
    redraw("sqlmine is compiling its kernels. This happens once, and takes up to 20 seconds.\n")


class Progress:
    """One line that appears once a search has run for a while, and is wiped when it ends."""

    def __init__(self, label: str) -> None:
        self._label = label
        self._next_draw = time.monotonic() + _QUIET_SECONDS
        self._drawn = False

    def update(self, done: int, tasks: int, rows: int) -> None:
        if time.monotonic() >= self._next_draw:
            self._next_draw = time.monotonic() + _REDRAW_SECONDS
            self._drawn = True
            redraw(f"{self._label}: {done} of {tasks} branches searched, {rows:,} rows found")

    def close(self) -> None:
        if self._drawn:
            redraw("")
