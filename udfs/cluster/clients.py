"""One Dask client for each scheduler, shared by all connections of the process."""

import asyncio
import concurrent.futures
import pkgutil
import threading
from collections.abc import Callable, Coroutine, Iterator
from contextlib import contextmanager
from typing import Any

from distributed import Client

from sqlmine.udfs.cluster import release
from sqlmine.udfs.core.errors import MiningError

POLL_SECONDS = 0.05
_CONNECT_SECONDS = 5

_lock = threading.Lock()
_clients: dict[str, Client] = {}


@contextmanager
def explaining(scheduler: str) -> Iterator[None]:
    """Dask's errors have no common base."""
    try:
        yield
    except MiningError, MemoryError:
        raise
    except Exception as error:
        raise MiningError(
            f"cannot use the scheduler {scheduler!r}: {str(error).rstrip('.') or type(error).__name__}. "
            "Check that it runs at this address, such as tcp://host:8786, with the same sqlmine and Dask."
        ) from None


def start(client: Client, call: Coroutine[Any, Any, Any]) -> concurrent.futures.Future[Any]:
    """Takes a client's call with `asynchronous=True`."""
    return asyncio.run_coroutine_threadsafe(call, client.loop.asyncio_loop)  # type: ignore[union-attr]


def finish(client: Client, call: Coroutine[Any, Any, Any], check_in: Callable[[], None]) -> Any:
    """Unlike the blocking call, this can be stopped while a worker hangs."""
    answer = start(client, call)
    try:
        while not concurrent.futures.wait([answer], POLL_SECONDS).done:
            check_in()
        return answer.result()
    finally:
        answer.cancel()


def checked_client(scheduler: str, check_in: Callable[[], None] = lambda: None) -> Client:
    """Its workers all have this release of sqlmine."""
    with explaining(scheduler):
        with _lock:
            if scheduler not in _clients or _clients[scheduler].status != "running":
                _clients[scheduler] = Client(scheduler, timeout=_CONNECT_SECONDS, set_as_default=False)
            client = _clients[scheduler]
        # The function is the standard library's, so that a worker with any sqlmine, or none, can answer.
        question = client.run(pkgutil.resolve_name, f"{release.__name__}:RELEASE", on_error="return", asynchronous=True)
        answers = finish(client, question, check_in)
    for worker, theirs in answers.items():
        if theirs != release.RELEASE and not isinstance(theirs, OSError):  # That one has just died.
            described = theirs if isinstance(theirs, str) else f"missing ({theirs})"
            raise release.other_release(worker, described, release.RELEASE)
    return client
