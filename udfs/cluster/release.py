"""Names this code. Two processes number a root's branches alike only if they run the same."""

from pathlib import Path

from sqlmine.cache import digest
from sqlmine.udfs.core.errors import MiningError

_SOURCES = sorted(Path(__file__).parents[1].rglob("*.py"))
RELEASE = digest(path.read_text("utf-8").encode() for path in _SOURCES)


def other_release(worker: str, theirs: str, ours: str) -> MiningError:
    return MiningError(
        f"the worker {worker} has another version of sqlmine: its kernels are {theirs}, and the caller's are {ours}. "
        "Install the same version on every machine, and restart the workers."
    )
