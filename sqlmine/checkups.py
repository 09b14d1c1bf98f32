"""Made-up health check-ups and reference ranges, for the docs and the tests. They are not medical advice."""

import random
from statistics import NormalDist

import pyarrow as pa

_DIABETIC_SHARE = 0.25
_MISSING_SHARE = 0.06

# Each reading's mean without and with diabetes, and its standard deviation.
_READINGS = {
    "glucose": (108, 165, 22),  # mg/dL, two hours after a glucose drink
    "blood_pressure": (72, 80, 10),  # diastolic, mm Hg
    "insulin": (100, 190, 45),  # mIU/L, at the same time as glucose
    "bmi": (25, 33, 4),
}
# Where `low` fades into `normal`, and where `normal` fades into `high`.
_EDGES = {
    "glucose": (60, 70, 130, 150),
    "blood_pressure": (55, 65, 80, 90),
    "insulin": (10, 20, 150, 180),
    "bmi": (17, 19, 27, 33),
}


def readings(people: int = 1000, seed: int = 1) -> pa.Table:
    """One row a person: four readings, some of them NULL, and `diabetic`, which is 0 or 1."""
    generator = random.Random(seed)
    return pa.Table.from_pylist([_person(generator) for _ in range(people)])


def _person(generator: random.Random) -> dict[str, float | None]:
    # Only random() is promised to give the same numbers in every version of Python.
    diabetic = int(generator.random() < _DIABETIC_SHARE)
    person: dict[str, float | None] = {}
    for name, (*means, deviation) in _READINGS.items():
        value = NormalDist(means[diabetic], deviation).inv_cdf(0.01 + 0.98 * generator.random())
        person[name] = None if generator.random() < _MISSING_SHARE else round(max(value, 1.0), 1)
    return person | {"diabetic": diabetic}


def reference_ranges() -> pa.Table:
    """A terms table in which `normal` readings, and not being diabetic, weigh 0."""
    terms: list[tuple[object, ...]] = []
    for name, (a, b, c, d) in _EDGES.items():
        terms.append((name, "low", None, None, a, b, 1))
        terms.append((name, "normal", a, b, c, d, 0))
        terms.append((name, "high", c, d, None, None, 1))
    terms.append(("diabetic", "0", None, None, None, None, 0))
    return pa.table(list(zip(*terms, strict=True)), ["attribute", "label", "a", "b", "c", "d", "weight"])
