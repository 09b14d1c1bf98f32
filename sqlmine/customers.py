"""Made-up customers with a credit class, after the experiment of Huang and Yao (2012).

The same seed always gives the same customers.
"""

import math
import random
from collections.abc import Sequence
from string import ascii_uppercase

import pyarrow as pa

_BANDS = ("under 15K", "15K-20K", "20K-25K", "25K-30K", "30K-35K", "over 35K")
VALUES = {
    "gender": ("female", "male"),
    "income": _BANDS,
    "loan": ("none", "15K", "20K", "25K", "30K"),
    "saving": _BANDS,
    "housing": ("owns", "rents"),
    "area": ("east", "west", "south", "north", "central"),
}

# Each planted rule's values, its class, and how many of 33,000 customers are made for it.
PLANTED = (
    (("female", "25K-30K", "none", "under 15K", "rents", "north"), "A", 1800),
    (("female", "over 35K", "20K", "25K-30K", "owns", "east"), "D", 1500),
    (("male", "20K-25K", "15K", "20K-25K", "owns", "east"), "B", 1200),
    (("male", "30K-35K", "25K", "30K-35K", "owns", "west"), "E", 2000),
    (("female", "under 15K", "30K", "under 15K", "rents", "south"), "T", 1000),
    (("male", "15K-20K", "none", "15K-20K", "rents", "central"), "G", 500),
    (("male", "over 35K", "none", "over 35K", "owns", "north"), "C", 450),
    (("female", "20K-25K", "25K", "over 35K", "rents", "west"), "K", 400),
    (("male", "under 15K", "20K", "20K-25K", "rents", "south"), "P", 350),
    (("female", "30K-35K", "15K", "15K-20K", "owns", "central"), "M", 300),
)
_PAPER_SIZE = 33_000
# How far, at most, the point that decides a class lies from the scores on record.
_BLUR = 0.05


def customers(count: int = _PAPER_SIZE, classes: int = 21, seed: int = 1) -> pa.Table:
    """Six crisp columns, `loyalty` and `satisfaction` from 0 to 1, and `class`, of 20 or more classes.

    Customers who follow no planted rule get their class from the patch of the two scores' square that they lie in.
    """
    generator = random.Random(seed)
    names = [ascii_uppercase[number % 26] * (1 + number // 26) for number in range(classes)]
    rows = [_customer(generator, names) for _ in range(count)]
    return pa.table(list(map(list, zip(*rows, strict=True))), [*VALUES, "loyalty", "satisfaction", "class"])


def _customer(generator: random.Random, classes: list[str]) -> tuple[object, ...]:
    scores = [round(generator.random(), 2) for _ in range(2)]
    ticket = generator.random() * _PAPER_SIZE
    for values, class_, size in PLANTED:
        if (ticket := ticket - size) < 0:
            return *values, *scores, class_
    across, up = (score + _BLUR * (2 * generator.random() - 1) for score in scores)
    strips = math.isqrt(len(classes))
    strip = _pick(range(strips), across)
    return (
        *(_pick(values, generator.random()) for values in VALUES.values()),
        *scores,
        _pick(classes[strip::strips], up),
    )


def _pick[T](choices: Sequence[T], fraction: float) -> T:
    # Only random() is promised to give the same numbers in every version of Python.
    return choices[min(max(int(fraction * len(choices)), 0), len(choices) - 1)]
