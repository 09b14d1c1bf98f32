"""The form that this processor takes, and the portable one, copy the lanes that NumPy picks."""

import sys

import numpy as np

from sqlmine.udfs.itemsets.vectors import copy_chosen_bytes, copy_chosen_int32s, copy_chosen_masks
from sqlmine.udfs.native.compiler import entry_point
from sqlmine.udfs.native.spans import Bytes, Int32s, Int64s
from sqlmine.udfs.native.structs import Struct
from tests.client_helpers import ENVIRONMENT, output


class Lanes(Struct):
    masks: Int64s
    weights: Int32s
    keys: Bytes


@entry_point
def copy_in_place(lanes: Lanes, chosen: int) -> None:
    copy_chosen_masks(lanes.masks, 1, chosen & 255, lanes.masks, 0)
    copy_chosen_int32s(lanes.weights, 1, chosen & 255, lanes.weights, 0)
    copy_chosen_bytes(lanes.keys, 1, chosen, lanes.keys, 0)


def test_on_this_processor():
    random = np.random.default_rng(0)
    for chosen in [*range(-256, 256), *random.integers(-(2**63), 2**63, 500).tolist()]:
        spans = {
            name: np.frombuffer(random.bytes(np.dtype(kind).itemsize * size), kind).copy()
            for name, kind, size in [("masks", np.int64, 9), ("weights", np.int32, 9), ("keys", np.uint8, 65)]
        }
        expected = [[lane for i, lane in enumerate(span[1:]) if chosen >> i & 1] for span in spans.values()]
        copy_in_place(Lanes(**spans), chosen)
        for span, lanes in zip(spans.values(), expected, strict=True):
            assert list(span[: len(lanes)]) == lanes


def test_on_a_generic_processor():
    script = "from tests.test_compress import test_on_this_processor as test; test(); print('passed')"
    assert output(sys.executable, "-c", script, env=ENVIRONMENT | {"NUMBA_CPU_NAME": "generic"}) == "passed\n"
