"""The session settings that drivers set and show. None of them reaches the database's own settings."""

import re

from pg_mimic.errors import PgError

from sqlmine.server.database import USER, VERSION
from sqlmine.server.read_only import FORBIDDEN
from sqlmine.server.text import Masked, unquoted

DEFAULTS = {
    "application_name": "",
    "bytea_output": "hex",
    "client_encoding": "UTF8",
    "client_min_messages": "notice",
    "datestyle": "ISO, MDY",
    "default_table_access_method": "heap",
    "default_transaction_read_only": "on",
    "extra_float_digits": "1",
    "integer_datetimes": "on",
    "intervalstyle": "postgres",
    "lc_collate": "C",
    "max_identifier_length": "63",
    "max_index_keys": "32",
    "search_path": "main",
    "server_encoding": "UTF8",
    "server_version": VERSION,
    "server_version_num": "150000",
    "session_authorization": USER,
    "standard_conforming_strings": "on",
    "timezone": "UTC",
    "transaction_isolation": "read committed",
    "transaction_read_only": "on",
}
# What a session may set each to. The rest can only be set to what they are.
_ALLOWED = {
    "application_name": ".*",
    "client_encoding": "utf-?8|unicode",
    "client_min_messages": r"\w+",
    "datestyle": r"iso(, ?\w+)?",
    "extra_float_digits": r"-?\d+",
    "search_path": ".*",
    "timezone": ".+",
}
_SPELLINGS = {"time zone": "timezone", "transaction isolation level": "transaction_isolation", "schema": "search_path"}


def setting_name(words: str) -> str:
    name = " ".join(unquoted(words).lower().split())
    return _SPELLINGS.get(name, name)


class Settings:
    def __init__(self, pid: int, startup: dict[str, str]) -> None:
        self.pid = pid
        given = {name.lower(): value for name, value in startup.items()}
        given |= dict(re.findall(r"(?:-c ?|--)(\w+)=(\S+)", given.get("options", "")))
        own = {name: given[name] for name in ("application_name", "search_path", "timezone") if name in given}
        self._initial = DEFAULTS | own
        self.values = dict(self._initial)

    @property
    def schemas(self) -> list[str]:
        """PostgreSQL's default schemas stand for DuckDB's."""
        masked = Masked(self.values["search_path"])
        names = [unquoted(masked.unmask(name.strip())) for name in masked.code.split(",")]
        return [*(name for name in names if name not in ("", "$user", "public", "pg_catalog", "main")), "main"]

    def set(self, name: str, text: str) -> None:
        is_default = text.lower() in ("default", "local")
        value = text if name == "search_path" else unquoted(text)
        allowed = _ALLOWED.get(name) or re.escape(DEFAULTS.get(name, ""))
        if name not in DEFAULTS or not (is_default or re.fullmatch(allowed, value, re.IGNORECASE)):
            raise PgError(FORBIDDEN, f"{name} cannot be set to {text}: this server's settings are fixed.")
        self.values[name] = self._initial[name] if is_default else value

    def reset(self) -> None:
        self.values = dict(self._initial)
