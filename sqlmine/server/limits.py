"""What one client may take. docs/limits.md states each of these."""

from dataclasses import dataclass

MESSAGE_BYTES = 1 << 20
LOGIN_MESSAGE_BYTES = 10_000
LOGIN_SECONDS = 10
# Sockets beyond the clients', for logins and cancel requests.
SPARE_SOCKETS = 64
PREPARED_STATEMENTS = 1000
PORTALS = 16
# A dashboard's queries come in a burst, and share one opening of the file.
IDLE_SECONDS = 1.0


@dataclass(frozen=True)
class Limits:
    """Those that are options of the command."""

    time_limit: float = 60.0
    max_result_mb: int = 256
    max_connections: int = 32
    memory_limit: str = "4GB"
    threads: int | None = None
