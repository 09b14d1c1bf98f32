"""The part of DuckDB's C API that the extension calls. The shell exports no symbols, only a table of functions."""

import ctypes
from collections.abc import Callable
from ctypes import c_char_p, c_int, c_void_p
from typing import Any

# The place in the stable table of duckdb_extension.h, and the result. Every parameter is a pointer or as wide as one.
_FUNCTIONS: dict[str, tuple[int, Any]] = {
    "open": (0, c_int),
    "connect": (3, c_int),
    "disconnect": (6, None),
    "query": (13, c_int),
    "destroy_result": (14, None),
    "column_logical_type": (18, c_void_p),
    "result_error": (21, c_char_p),
    "destroy_data_chunk": (187, None),
    "data_chunk_get_vector": (190, c_void_p),
    "create_scalar_function": (209, c_void_p),
    "destroy_scalar_function": (210, None),
    "scalar_function_set_name": (211, None),
    "scalar_function_set_special_handling": (213, None),
    "scalar_function_set_volatile": (214, None),
    "scalar_function_add_parameter": (215, None),
    "scalar_function_set_return_type": (216, None),
    "scalar_function_set_function": (218, None),
    "register_scalar_function": (219, c_int),
    "scalar_function_set_error": (221, None),
    "to_arrow_schema": (411, c_void_p),
    "data_chunk_to_arrow": (412, c_void_p),
    "schema_from_arrow": (413, c_void_p),
    "data_chunk_from_arrow": (414, c_void_p),
    "destroy_arrow_converted_schema": (415, None),
    "destroy_error_data": (469, None),
    "error_data_message": (471, c_char_p),
    "connection_get_arrow_options": (504, None),
    "destroy_arrow_options": (505, None),
    "vector_reference_vector": (540, None),
}

ScalarFunction = ctypes.CFUNCTYPE(None, c_void_p, c_void_p, c_void_p)
# Room for a duckdb_result, an ArrowSchema or an ArrowArray.
Record = c_void_p * 10


class Api:
    """Has each of the functions above as a method."""

    def __init__(self, table: int) -> None:
        addresses = ctypes.cast(table, ctypes.POINTER(c_void_p))
        self._addresses = {name: addresses[place] for name, (place, _) in _FUNCTIONS.items()}

    def __getattr__(self, name: str) -> Callable[..., Any]:
        def call(*arguments: Any) -> Any:
            signature = ctypes.CFUNCTYPE(_FUNCTIONS[name][1], *[c_void_p] * len(arguments))
            return signature(self._addresses[name])(*arguments)

        return call

    def check(self, error: int | None) -> None:
        """Raises a duckdb_error_data."""
        if error:
            message = self.error_data_message(error).decode(errors="replace")
            self.destroy_error_data(ctypes.byref(c_void_p(error)))
            raise RuntimeError(message)
