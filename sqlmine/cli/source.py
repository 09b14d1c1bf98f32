"""A relation that a command has opened."""

from dataclasses import dataclass, field
from pathlib import Path

from sqlmine.cli.database import Connection, run, sql_text


@dataclass(frozen=True)
class Source:
    label: str
    # Gives the rows on any sqlmine connection.
    query: str
    # Gives them on this one, without reading a slow source a second time.
    loaded: str
    notes: list[str] = field(default_factory=list)
    where: str | None = None


def loaded_query(con: Connection, label: str, query: str, table: str) -> Source:
    run(con, "load", table=table, query=query)
    return Source(label, query, sql_text("table", name=table))


def extension(path: Path) -> str:
    """The extension that tells the format, whether or not the file is compressed."""
    return Path(path.name.lower().removesuffix(".gz")).suffix
