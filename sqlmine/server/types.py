"""The PostgreSQL type that stands for each of DuckDB's."""

from dataclasses import dataclass

from duckdb.sqltypes import DuckDBPyType
from pg_mimic.arrays import ARRAY_OID


@dataclass(frozen=True)
class Scalar:
    name: str
    oid: int
    sql_name: str
    category: str
    # DuckDB's types that it stands for. The first can hold them all, except for numeric.
    sources: tuple[str, ...] = ()

    @property
    def array_oid(self) -> int:
        return ARRAY_OID[self.oid]


TEXT = Scalar("text", 25, "text", "S", ("VARCHAR",))
JSON = Scalar("json", 114, "json", "U", ("JSON", "STRUCT", "MAP", "UNION", "VARIANT", "TUPLE"))
SCALARS = (
    Scalar("bool", 16, "boolean", "B", ("BOOLEAN",)),
    Scalar("bytea", 17, "bytea", "U", ("BLOB",)),
    Scalar("int2", 21, "smallint", "N", ("SMALLINT", "TINYINT", "UTINYINT")),
    Scalar("int4", 23, "integer", "N", ("INTEGER", "USMALLINT")),
    Scalar("int8", 20, "bigint", "N", ("BIGINT", "UINTEGER")),
    Scalar("float4", 700, "real", "N", ("FLOAT",)),
    Scalar("float8", 701, "double precision", "N", ("DOUBLE",)),
    Scalar("numeric", 1700, "numeric", "N", ("DECIMAL", "UBIGINT", "HUGEINT", "UHUGEINT", "BIGNUM")),
    Scalar("date", 1082, "date", "D", ("DATE",)),
    Scalar("time", 1083, "time without time zone", "D", ("TIME", "TIME_NS")),
    Scalar(
        "timestamp",
        1114,
        "timestamp without time zone",
        "D",
        ("TIMESTAMP", "TIMESTAMP_S", "TIMESTAMP_MS", "TIMESTAMP_NS"),
    ),
    Scalar("timestamptz", 1184, "timestamp with time zone", "D", ("TIMESTAMP WITH TIME ZONE",)),
    Scalar("interval", 1186, "interval", "T", ("INTERVAL",)),
    Scalar("uuid", 2950, "uuid", "U", ("UUID",)),
    Scalar("varchar", 1043, "character varying", "S"),
    Scalar("name", 19, "name", "S"),
    Scalar("oid", 26, "oid", "N"),
    TEXT,
    JSON,
)
BY_OID = {scalar.oid: scalar for scalar in SCALARS}
_BY_SOURCE = {source: scalar for scalar in SCALARS for source in scalar.sources}


@dataclass(frozen=True)
class Column:
    name: str
    scalar: Scalar
    is_array: bool = False

    @property
    def oid(self) -> int:
        return self.scalar.array_oid if self.is_array else self.scalar.oid


def column_for(name: str, source: DuckDBPyType) -> Column:
    """The view `pg_attribute` makes the same choice. Lists of lists may be ragged, which arrays cannot be."""
    if not _is_list(source):
        return Column(name, _scalar_for(source))
    element = source.children[0][1]
    assert isinstance(element, DuckDBPyType)
    if _is_list(element) or _scalar_for(element) is JSON:
        return Column(name, JSON)
    return Column(name, _scalar_for(element), is_array=True)


def _is_list(source: DuckDBPyType) -> bool:
    return source.id in ("list", "array")


def _scalar_for(source: DuckDBPyType) -> Scalar:
    return _BY_SOURCE.get(str(source).partition("(")[0], TEXT)
