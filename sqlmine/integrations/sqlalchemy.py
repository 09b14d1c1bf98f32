"""The functions on every connection of a SQLAlchemy engine."""

from sqlalchemy import Engine, event

from sqlmine.registration import register


def register_engine(engine: Engine) -> Engine:
    """Call it before the engine's first connection. Returns the engine."""
    event.listen(engine, "connect", lambda connection, _: register(connection))
    return engine
