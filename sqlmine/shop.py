"""A made-up grocer, for the demo, the docs and the tests. The same seed always gives the same orders."""

import random
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import date, timedelta

import pyarrow as pa

_OPENING_DAY = date(2025, 1, 1)
_ORDER_LINE = pa.schema({"tid": pa.int64(), "day": pa.date32(), "item": pa.string()})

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

# Department, then shelf, then products.
TAXONOMY = {
    "bakery": {"bread": ["bread"], "cakes": ["scones"]},
    "dairy": {
        "cheese": ["cheddar", "parmesan"], "milk and cream": ["milk", "clotted cream"],
        "other": ["butter", "eggs", "yoghurt"],
    },
    "drinks": {"alcohol": ["beer", "gin", "red wine"], "cold": ["orange juice", "tonic"], "hot": ["coffee", "tea"]},
    "household": {
        "firelighters": ["lighter cubes", "lighter fluid", "long matches", "wood wool"],
        "fuel": ["briquettes", "charcoal", "gas canister", "wood chips"],
        "other": ["cat food", "toilet paper", "washing-up liquid"],
    },
    "mains": {
        "meat": ["bacon", "beef mince", "chicken", "ham", "lamb", "sausages"],
        "meat-free": ["falafel", "lentils", "tempeh", "tofu", "veggie burgers"],
    },
    "pantry": {
        "baking": ["flour", "sugar"], "grains": ["cereal", "pasta", "rice"], "jars": ["jam", "salsa", "tomato sauce"],
        "snacks": ["chocolate", "crisps", "tortilla chips"],
    },
    "produce": {
        "fruit": ["apples", "avocados", "bananas", "lemons", "limes"], "vegetables": ["carrots", "onions", "potatoes"],
    },
}  # fmt: skip

# Quantities that rise together: so many for each party of guests.
PER_PARTY = {"gin": 1, "tonic": 3, "scones": 4, "jam": 1}
_BARBECUE_SHARE = 0.012


def orders(baskets: int = 5000, seed: int = 1) -> pa.Table:
    """A year of order lines, as `tid, day, item`."""
    lines = [{**order, "item": item} for order, items in _orders(baskets, seed) for item in items]
    return pa.Table.from_pylist(lines, _ORDER_LINE)


def sales(baskets: int = 5000, seed: int = 1) -> pa.Table:
    """The same baskets as `tid, day, item, quantity`, with products added whose patterns show only by shelf.

    Meat and meat-free mains are substitutes. Fuel and firelighters are complements, in about one basket in a hundred.
    """
    generator, lines = random.Random(f"sales {seed}"), []
    for order, items in _orders(baskets, seed):
        parties = _one_of(generator, [1, 1, 2, 2, 4])
        for item in sorted([*items, *_mains(generator, items), *_barbecue(generator)]):
            usual = _one_of(generator, [1] * 8 + [2, 3])
            lines.append({**order, "item": item, "quantity": parties * PER_PARTY.get(item, 0) or usual})
    return pa.Table.from_pylist(lines, _ORDER_LINE.append(pa.field("quantity", pa.int64())))


def products() -> pa.Table:
    """The taxonomy, as `item, department, shelf`."""
    return pa.Table.from_pylist(
        [
            {"item": item, "department": department, "shelf": shelf}
            for department, shelves in TAXONOMY.items()
            for shelf, items in shelves.items()
            for item in items
        ]
    )


def _orders(baskets: int, seed: int) -> Iterator[tuple[dict[str, object], list[str]]]:
    generator = random.Random(seed)
    for number in range(baskets):
        yield {"tid": number + 1, "day": _OPENING_DAY + timedelta(number * 365 // baskets)}, _basket(generator)


def _mains(generator: random.Random, items: list[str]) -> list[str]:
    """Most baskets get one main, unless they hold meat already."""
    meat, meat_free = TAXONOMY["mains"].values()
    if generator.random() < (0.95 if set(items) & set(meat) else 0.1):
        return []
    shelf = meat if generator.random() < 0.45 else meat_free
    return [_one_of(generator, [item for item in shelf if item not in PRODUCTS])]


def _barbecue(generator: random.Random) -> list[str]:
    shelves = ("fuel", "firelighters") if generator.random() < _BARBECUE_SHARE else ()
    return [_one_of(generator, TAXONOMY["household"][shelf]) for shelf in shelves if generator.random() < 0.9]


def _one_of[T](generator: random.Random, choices: list[T]) -> T:
    return choices[int(generator.random() * len(choices))]


def _basket(generator: random.Random) -> list[str]:
    # Only random() is promised to give the same numbers in every version of Python.
    items: set[str] = set()
    while not items:
        lists = [PRODUCTS, *(errand.chances for errand in ERRANDS.values() if generator.random() < errand.share)]
        items = {item for chances in lists for item, chance in chances.items() if generator.random() < chance}
    return sorted(items)
