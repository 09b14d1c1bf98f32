"""Ends the command at once on Ctrl-C, and leaves no scratch files behind.

A handler would have to wait for DuckDB or the compiler to return to Python, which can take many seconds. So a thread
takes the signal instead and ends the process. That is safe: an open transaction is never committed, and an output
file gets its name only once it is whole.
"""

import os
import shutil
import signal
import tempfile
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

_scratch_folders: set[str] = set()


@contextmanager
def scratch_folder(parent: Path | None = None) -> Iterator[Path]:
    """A folder that is removed after the block, or when a signal ends the command."""
    with tempfile.TemporaryDirectory(prefix=".sqlmine-", dir=parent) as folder:
        _scratch_folders.add(folder)
        yield Path(folder)


def exit_on_signals() -> None:
    """Call this before any other thread starts, so that they all inherit the mask."""
    if not hasattr(signal, "sigwait"):
        return  # On Windows, Ctrl-C arrives as a KeyboardInterrupt.
    endings = (signal.SIGINT, signal.SIGTERM, signal.SIGHUP)
    signals = {number for number in endings if signal.getsignal(number) != signal.SIG_IGN}
    signal.pthread_sigmask(signal.SIG_BLOCK, signals)
    threading.Thread(target=_exit_on, args=(signals,), daemon=True).start()


def _exit_on(signals: set[signal.Signals]) -> None:
    number = signal.sigwait(signals)
    for folder in _scratch_folders.copy():
        shutil.rmtree(folder, ignore_errors=True)
    if os.isatty(2):
        os.write(2, b"\n")
    os._exit(128 + number)
