"""Turns Arrow arguments into a miner's request, and its rows into Arrow."""

import json
from importlib import import_module
from typing import Any

import pyarrow as pa

from sqlmine.udfs import MINERS
from sqlmine.udfs.core.baskets import Baskets, Encoded, gather_baskets
from sqlmine.udfs.core.errors import MiningError
from sqlmine.udfs.core.interrupt import catching_interrupts
from sqlmine.udfs.core.request import Request
from sqlmine.udfs.core.runner import Runner
from sqlmine.udfs.core.unpack import unpack_blobs
from sqlmine.udfs.shapes import Shape

_FIELDS = ("error", "total", "scale", "blobs")


def mine(requests: pa.ChunkedArray, *columns: pa.ChunkedArray) -> pa.Array:
    """Run one miner for each row. A failure comes back as `error`, so that SQL raises it like any other of ours."""
    return pa.concat_arrays([_mine_row(*row) for row in zip(requests, *columns, strict=True)])


def _mine_row(text: pa.Scalar, *lists: pa.ListScalar) -> pa.Array:
    try:
        request = Request(json.loads(text.as_py()))
        miner = import_module(MINERS[request.function][0])
        baskets = gather_baskets(Encoded(*(column.values for column in lists)))
        with catching_interrupts() as interrupted, Runner(request, interrupted) as runner:
            blobs = miner.mine(request, baskets, runner) if baskets else []
    except MiningError as error:
        return _result(str(error), None, [])
    return _result(None, baskets, blobs)


def _result(error: str | None, baskets: Baskets | None, blobs: list[pa.Array]) -> pa.Array:
    # Views join the blocks into one array without copying them.
    joined = pa.concat_arrays([block.cast(pa.binary_view()) for block in blobs] or [pa.nulls(0, pa.binary_view())])
    fields: list[Any] = [
        pa.array([error], pa.string()),
        pa.array([baskets.total if baskets else 0]),
        pa.array([baskets.count_scale if baskets else 1]),
        pa.ListArray.from_arrays([0, len(joined)], joined),
    ]
    return pa.StructArray.from_arrays(fields, _FIELDS)


def unpack(shape: Shape, blobs: pa.ChunkedArray) -> pa.Array:
    """Turn each blob into its list of rows."""
    table, first_rows = unpack_blobs(shape, blobs.chunks)
    lists = [
        pa.LargeListArray.from_arrays(offsets, table.values) for offsets in table.offsets.reshape(len(shape.lists), -1)
    ]
    numbers = [pa.array(column) for column in table.numbers.reshape(len(shape.numbers), -1)]
    return pa.LargeListArray.from_arrays(
        first_rows, pa.StructArray.from_arrays(lists + numbers, shape.lists + shape.numbers)
    )
