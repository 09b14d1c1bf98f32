"""The Arrow-in, Arrow-out functions that the macros call. Importing this package does not import numba."""

from collections.abc import Callable
from dataclasses import dataclass
from importlib import import_module
from inspect import Parameter, Signature
from pkgutil import iter_modules
from typing import Any

from sqlmine.udfs.shapes import Shape

_TOPICS = [import_module(f".{module.name}", __name__) for module in iter_modules(__path__) if module.ispkg]
# A topic's __init__.py gives, for each of its functions, the module with its `mine` and the shape of its rows.
MINERS: dict[str, tuple[str, Shape]] = {
    function: (f"{topic.__name__}.{module}", shape)
    for topic in _TOPICS
    for function, (module, shape) in getattr(topic, "MINERS", {}).items()
}
_SHAPES = [shape for _, shape in MINERS.values()]
_SHAPES += [shape for topic in _TOPICS for shape in getattr(topic, "OTHER_SHAPES", ())]


@dataclass(frozen=True)
class Udf:
    """Stands in for `module.function`, which is imported on the first call."""

    name: str
    parameters: tuple[str, ...]
    returns: str
    module: str
    function: str
    bound: tuple[object, ...] = ()

    def __call__(self, *columns: Any) -> Any:
        function: Callable[..., Any] = getattr(import_module(self.module, __name__), self.function)
        return function(*self.bound, *columns)

    @property
    def __signature__(self) -> Signature:
        # DuckDB counts a callable's parameters.
        return Signature([Parameter(f"column{i}", Parameter.POSITIONAL_ONLY) for i in range(len(self.parameters))])


# At module level, because DuckDB holds no reference to the callables.
UDFS = (
    Udf("__sqlmine_pack", ("BIGINT[]", "INTEGER[]", "BIGINT[]"), "BLOB", ".adapters", "pack"),
    Udf(
        "__sqlmine_mine",
        ("VARCHAR", "BLOB[]", "BIGINT[]", "BOOLEAN"),
        "STRUCT(error VARCHAR, totals BIGINT[], scales BIGINT[], groups BIGINT[], blobs BLOB[])",
        ".adapters",
        "mine",
    ),
    Udf(
        "__sqlmine_train",
        ("VARCHAR", "VARCHAR[]", "DOUBLE[][]", "VARCHAR[][]"),
        "VARCHAR",
        ".classifier.train",
        "train",
    ),
    *(
        Udf(f"__sqlmine_unpack_{shape.name}", ("BLOB",), shape.sql_type + "[]", ".adapters", "unpack", (shape,))
        for shape in dict.fromkeys(_SHAPES)
    ),
)
