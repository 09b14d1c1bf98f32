"""Turns Arrow arguments into a miner's request, and its rows into Arrow."""

import json
from importlib import import_module
from typing import Any

import pyarrow as pa

from sqlmine.udfs.core.baskets import gather_baskets
from sqlmine.udfs.core.errors import MiningError
from sqlmine.udfs.core.interrupt import catching_interrupts
from sqlmine.udfs.core.request import Request
from sqlmine.udfs.core.runner import Runner
from sqlmine.udfs.core.unpack import unpack_blobs
from sqlmine.udfs.shapes import Shape

# Each module has `mine(request, baskets, runner)`, which returns the result's blobs.
_MINERS = {
    "frequent_itemsets": ".itemsets.mine_itemsets",
    "closed_itemsets": ".itemsets.mine_itemsets",
    "maximal_itemsets": ".itemsets.mine_itemsets",
    "association_rules": ".itemsets.mine_rules",
}

_FIELDS = ("error", "total", "blobs")


def mine(requests: pa.ChunkedArray, *columns: pa.ChunkedArray) -> pa.Array:
    """Run one miner for each row. A failure comes back as `error`, so that SQL raises it like any other of ours."""
    return pa.concat_arrays([_mine_row(*row) for row in zip(requests, *columns, strict=True)])


def _mine_row(text: pa.Scalar, *lists: pa.ListScalar) -> pa.Array:
    try:
        request = Request(json.loads(text.as_py()))
        miner = import_module(_MINERS[request.function], __package__)
        baskets = gather_baskets(*(column.values for column in lists))
        with catching_interrupts() as interrupted, Runner(request, interrupted) as runner:
            blobs = miner.mine(request, baskets, runner) if baskets else []
    except MiningError as error:
        return _result(str(error), 0, [])
    return _result(None, baskets.total if baskets else 0, blobs)


def _result(error: str | None, total: int, blobs: list[pa.Array]) -> pa.Array:
    # Views join the blocks into one array without copying them.
    joined = pa.concat_arrays([block.cast(pa.binary_view()) for block in blobs] or [pa.nulls(0, pa.binary_view())])
    fields: list[Any] = [
        pa.array([error], pa.string()),
        pa.array([total]),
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
