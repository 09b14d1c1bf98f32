"""Turns Arrow arguments into a miner's request, and its rows into Arrow."""

import json
from collections.abc import Iterator
from importlib import import_module

import numpy as np
import pyarrow as pa

from sqlmine.udfs import MINERS
from sqlmine.udfs.cluster import cluster_of
from sqlmine.udfs.core.errors import MiningError
from sqlmine.udfs.core.gathering import gather_baskets
from sqlmine.udfs.core.groups import Mined, mine_groups
from sqlmine.udfs.core.interrupt import catching_interrupts
from sqlmine.udfs.core.packs import pack_runs
from sqlmine.udfs.core.request import Request
from sqlmine.udfs.core.runner import Runner
from sqlmine.udfs.core.unpack import unpack_blobs
from sqlmine.udfs.shapes import Shape

_FIELDS = ("error", "totals", "scales", "groups", "blobs")


def pack(*lists: pa.ChunkedArray) -> pa.Array:
    """Pack each row's lists of words, degrees and utilities. DuckDB gives each as one chunk."""
    return pack_runs(*(chunk for (chunk,) in (column.chunks for column in lists)))


def mine(requests: pa.ChunkedArray, *columns: pa.ChunkedArray) -> pa.Array:
    """Run one miner for each row. A failure comes back as `error`, so that SQL raises it like any other of ours."""
    return pa.concat_arrays([_mine_row(*row) for row in zip(requests, *columns, strict=True)])


def _mine_row(text: pa.Scalar, packs: pa.ListScalar, labels: pa.ListScalar, is_numbered: pa.Scalar) -> pa.Array:
    try:
        request = Request(json.loads(text.as_py()))
        module, shape = MINERS[request.function]
        if not packs.values or not labels.values:
            return _result(None, [])
        with (
            catching_interrupts(request["connection"]) as interrupted,
            Runner(request, interrupted, cluster_of(request)) as runner,
        ):
            baskets = gather_baskets(packs.values, labels.values, bool(is_numbered.as_py()), runner)
            request.check_utilities(len(baskets.utilities) > 0)
            groups = mine_groups(import_module(module).mine, shape, request, baskets, runner)
    except MiningError as error:
        return _result(str(error), [])
    return _result(None, groups)


def _result(error: str | None, groups: list[Mined]) -> pa.Array:
    """Each list has an entry for each blob."""
    blocks = [_as_views(block) for group in groups for block in group.blobs]
    blobs = pa.concat_arrays(blocks or [pa.nulls(0, pa.binary_view())])
    facts = np.array([(group.total, group.count_scale, key) for key, group in enumerate(groups, 1)], np.int64)
    columns = facts.reshape(-1, 3).repeat([sum(map(len, group.blobs)) for group in groups], axis=0).T
    lists = [pa.ListArray.from_arrays([0, len(blobs)], values) for values in (*map(pa.array, columns), blobs)]
    return pa.StructArray.from_arrays([pa.array([error], pa.string()), *lists], _FIELDS)


def _as_views(block: pa.Array) -> pa.Array:
    """Views join blocks into one array without copying them."""
    views = block.cast(pa.binary_view())
    validity, *buffers = views.buffers()
    # Where all blobs are short, pyarrow before 25 leaves a null buffer, and crashes as it hands that to DuckDB.
    buffers = [buffer for buffer in buffers if buffer is not None]
    return pa.Array.from_buffers(views.type, len(views), [validity, *buffers], offset=views.offset)


def unpack(shape: Shape, blobs: pa.ChunkedArray) -> pa.Array:
    """Turn each blob into its list of rows."""
    table, first_rows = unpack_blobs(shape, blobs.chunks)
    offsets, list_fields = iter(table.offsets.reshape(len(shape.lists), -1)), shape.list_fields
    lists = [_list_column(np.asarray(table.values), offsets, fields) for fields in list_fields.values()]
    numbers = [pa.array(column) for column in table.numbers.reshape(len(shape.numbers), -1)]
    names = list(list_fields)
    if shape.is_nested:
        lists[-2:], names[-2:] = [_nested(*lists[-2:])], names[-1:]
    return pa.LargeListArray.from_arrays(
        first_rows, pa.StructArray.from_arrays(lists + numbers, [*names, *shape.numbers])
    )


def _nested(lengths: pa.Array, elements: pa.Array) -> pa.Array:
    starts = lengths.offsets.to_numpy()
    inner = pa.LargeListArray.from_arrays(np.append(0, np.cumsum(lengths.flatten().to_numpy())), elements.flatten())
    inner.validate(full=True)  # SQL can pass any bytes.
    return pa.LargeListArray.from_arrays(starts - starts[0], inner)


def _list_column(values: np.ndarray, offsets: Iterator[np.ndarray], fields: list[str]) -> pa.Array:
    """Takes the next list's offsets, or those of one list for each field."""
    if not fields:
        return pa.LargeListArray.from_arrays(next(offsets), values)
    parts = [next(offsets) for _ in fields]
    structs = pa.StructArray.from_arrays([values[part[0] : part[-1]] for part in parts], fields)
    return pa.LargeListArray.from_arrays(parts[0] - parts[0][0], structs)
