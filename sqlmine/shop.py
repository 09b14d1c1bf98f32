"""A made-up grocer, for the demo, the docs and the tests. The same seed always gives the same orders."""

import random
from dataclasses import dataclass
from datetime import date, timedelta

import pyarrow as pa

_OPENING_DAY = date(2025, 1, 1)

# The chance that a basket holds each product for no particular reason.
PRODUCTS = {
    "milk": 0.26, "bread": 0.22, "bananas": 0.18, "eggs": 0.15, "apples": 0.12, "coffee": 0.11, "yoghurt": 0.10,
    "cheddar": 0.09, "potatoes": 0.09, "onions": 0.09, "tea": 0.08, "butter": 0.07, "chicken": 0.07, "carrots": 0.07,
    "chocolate": 0.07, "orange juice": 0.06, "beer": 0.05, "rice": 0.05, "red wine": 0.04, "crisps": 0.04,
    "toilet paper": 0.04, "cereal": 0.03, "jam": 0.03, "pasta": 0.03, "bacon": 0.03, "lemons": 0.03,
    "washing-up liquid": 0.03, "tomato sauce": 0.02, "avocados": 0.02, "flour": 0.02, "sugar": 0.02, "cat food": 0.02,
    "tortilla chips": 0.01, "parmesan": 0.01, "scones": 0.01, "tonic": 0.01, "limes": 0.01, "salsa": 0.005,
    "gin": 0.005, "clotted cream": 0.003,
}  # fmt: skip


@dataclass(frozen=True)
class Errand:
    """A planted pattern: this share of baskets is bought for it, and then holds each product with its own chance."""

    share: float
    chances: dict[str, float]


ERRANDS = {
    "cream tea": Errand(0.06, {"tea": 0.85, "jam": 0.85, "scones": 0.9, "clotted cream": 0.5}),
    "pasta night": Errand(0.08, {"pasta": 0.95, "tomato sauce": 0.8, "parmesan": 0.5, "red wine": 0.3}),
    "fry-up": Errand(0.06, {"bacon": 0.9, "eggs": 0.8, "bread": 0.5}),
    "breakfast": Errand(0.07, {"cereal": 0.9, "milk": 0.85}),
    "match night": Errand(0.05, {"tortilla chips": 0.9, "salsa": 0.75, "beer": 0.6, "avocados": 0.3}),
    "baking": Errand(0.04, {"flour": 0.9, "sugar": 0.75, "butter": 0.7, "eggs": 0.6}),
    "cocktails": Errand(0.04, {"gin": 0.85, "tonic": 0.9, "limes": 0.5}),
}


def orders(baskets: int = 5000, seed: int = 1) -> pa.Table:
    """A year of order lines, as `tid, day, item`."""
    generator = random.Random(seed)
    lines = [
        {"tid": number + 1, "day": _OPENING_DAY + timedelta(number * 365 // baskets), "item": item}
        for number in range(baskets)
        for item in _basket(generator)
    ]
    return pa.Table.from_pylist(lines, pa.schema({"tid": pa.int64(), "day": pa.date32(), "item": pa.string()}))


def _basket(generator: random.Random) -> list[str]:
    # Only random() is promised to give the same numbers in every version of Python.
    items: set[str] = set()
    while not items:
        lists = [PRODUCTS, *(errand.chances for errand in ERRANDS.values() if generator.random() < errand.share)]
        items = {item for chances in lists for item, chance in chances.items() if generator.random() < chance}
    return sorted(items)
