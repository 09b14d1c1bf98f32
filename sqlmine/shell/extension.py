"""Runs inside the shell. Registers each UDF through the C API, and carries its columns to Arrow and back."""

from ctypes import addressof, byref, c_char_p, c_void_p
from functools import cache, partial
from typing import Any

from sqlmine.shell.c_api import Api, Record, ScalarFunction
from sqlmine.templates import render
from sqlmine.udfs import UDFS, Udf

_callbacks: list[Any] = []  # DuckDB holds only their addresses.


def load(table: int, database: int) -> None:
    api, connection = Api(table), c_void_p()
    if api.connect(database, byref(connection)):
        raise RuntimeError("could not connect to the shell's database")
    try:
        for udf in UDFS:
            _register(api, connection, udf)
    finally:
        api.disconnect(byref(connection))


def _register(api: Api, connection: c_void_p, udf: Udf) -> None:
    *parameters, returns = _logical_types(api, connection, (*udf.parameters, udf.returns))
    function = c_void_p(api.create_scalar_function())
    api.scalar_function_set_name(function, udf.name.encode())
    for parameter in parameters:
        api.scalar_function_add_parameter(function, parameter)
    api.scalar_function_set_return_type(function, returns)
    api.scalar_function_set_special_handling(function)
    api.scalar_function_set_volatile(function)
    _callbacks.append(ScalarFunction(partial(_call, api, udf, parameters)))
    api.scalar_function_set_function(function, _callbacks[-1])
    failed = api.register_scalar_function(connection, function)
    api.destroy_scalar_function(byref(function))
    if failed:
        raise RuntimeError(f"could not register {udf.name}")


def _logical_types(api: Api, connection: c_void_p, types: tuple[str, ...]) -> list[int]:
    """The C API has no parser for types, so they are taken from a query's columns."""
    result = Record()
    try:
        if api.query(connection, render("shell/types.sql", types=types).encode(), result):
            raise RuntimeError(api.result_error(result).decode())
        return [api.column_logical_type(result, column) for column in range(len(types))]
    finally:
        api.destroy_result(result)


@cache
def _converter(api: Api) -> c_void_p:
    """Conversions need a connection. One to the shell's database would keep the file from ever being closed."""
    database, connection = c_void_p(), c_void_p()
    if api.open(None, byref(database)) or api.connect(database, byref(connection)):
        raise RuntimeError("could not open a database in memory")
    return connection


def _call(api: Api, udf: Udf, types: list[int], info: int, chunk: int, output: int) -> None:
    try:
        connection = _converter(api)
        _write(api, connection, udf(*_read(api, connection, types, chunk)), output)
    except BaseException as error:
        api.scalar_function_set_error(info, f"{type(error).__name__}: {error}".encode(errors="replace"))


def _read(api: Api, connection: c_void_p, types: list[int], chunk: int) -> list[Any]:
    import pyarrow as pa  # Not at the top, so that the shell starts without it.

    options, schema, array = c_void_p(), Record(), Record()
    names = (c_char_p * len(types))(*(b"column%d" % number for number in range(len(types))))
    api.connection_get_arrow_options(connection, byref(options))
    try:
        api.check(api.to_arrow_schema(options, (c_void_p * len(types))(*types), names, len(types), schema))
        api.check(api.data_chunk_to_arrow(options, chunk, array))
    finally:
        api.destroy_arrow_options(byref(options))
    batch = pa.RecordBatch._import_from_c(addressof(array), addressof(schema))
    return [pa.chunked_array([column]) for column in batch.columns]


def _write(api: Api, connection: c_void_p, column: Any, output: int) -> None:
    import pyarrow as pa

    schema, array, converted, chunk = Record(), Record(), c_void_p(), c_void_p()
    whole = column.combine_chunks() if isinstance(column, pa.ChunkedArray) else column
    pa.record_batch([whole], ["result"])._export_to_c(addressof(array), addressof(schema))
    try:
        api.check(api.schema_from_arrow(connection, schema, byref(converted)))
        api.check(api.data_chunk_from_arrow(connection, array, converted, byref(chunk)))
        api.vector_reference_vector(output, api.data_chunk_get_vector(chunk, 0))
    finally:
        api.destroy_data_chunk(byref(chunk))
        api.destroy_arrow_converted_schema(byref(converted))
        pa.Schema._import_from_c(addressof(schema))  # Releases it.
