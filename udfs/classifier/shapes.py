"""The trapezoids that a rule may test a numeric column with. An open end has infinite corners."""

from dataclasses import dataclass
from functools import cache
from typing import Any

import numpy as np

from sqlmine.udfs.classifier.settings import KNOTS, ROWS_FOR_FINE_KNOTS, SHARPNESS_COST

_LABELS = ("very low", "at most low", "at most medium", "at most high", "at most very high")
_RISING_LABELS = ("at least very low", "at least low", "at least medium", "at least high", "very high")


@dataclass(frozen=True)
class Shapes:
    corners: np.ndarray  # A row of a, b, c, d for each shape.
    costs: np.ndarray
    labels: np.ndarray
    edges: np.ndarray  # Where to cut the column into bins. A bin holds its upper edge.


def suggested_shapes(numbers: np.ndarray) -> Shapes:
    """Rising and falling ramps of many widths, between quantiles."""
    knots, ranks = _knots(numbers)
    starts, stops = _spans(len(knots))
    low, high, endless = knots[starts], knots[stops], np.full(len(starts), np.inf)
    fifths = (ranks * len(_LABELS)).astype(int)
    return Shapes(
        corners=np.concatenate([[low, high, endless, endless], [-endless, -endless, low, high]], axis=1).T,
        costs=np.tile(SHARPNESS_COST * np.log2((len(knots) - 1) / (stops - starts)), 2),
        labels=np.concatenate(
            [np.array(_RISING_LABELS, object)[fifths[stops]], np.array(_LABELS, object)[fifths[starts]]]
        ),
        edges=knots,
    )


def given_shapes(numbers: np.ndarray, terms: list[dict[str, Any]]) -> Shapes:
    """The user's terms, and each of them opened at one end."""
    found: dict[tuple[float, ...], str] = {}
    for term in terms:
        a, b = (-np.inf if term[name] is None else float(term[name]) for name in "ab")
        c, d = (np.inf if term[name] is None else float(term[name]) for name in "cd")
        found[a, b, c, d] = term["label"]
        if -np.inf < a and d < np.inf:
            found.setdefault((a, b, np.inf, np.inf), f"at least {term['label']}")
            found.setdefault((-np.inf, -np.inf, c, d), f"at most {term['label']}")
    corners = np.array(list(found))
    cuts = np.concatenate([_knots(numbers)[0], corners.ravel(), np.nextafter(corners[:, 1], -np.inf)])
    return Shapes(
        corners, np.zeros(len(found)), np.array([*found.values()], object), np.unique(cuts[np.isfinite(cuts)])
    )


def _knots(numbers: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Round numbers near even quantiles, and the place of each between the column's ends, in [0, 1)."""
    values, counts = np.unique(numbers[np.abs(numbers) < 1e300], return_counts=True)
    if len(values) < 2:
        return values, np.zeros(len(values))
    wanted = KNOTS if len(numbers) < ROWS_FOR_FINE_KNOTS else 2 * KNOTS
    # A value that many rows share counts as a few, which leaves knots for the rest of a column of zeros.
    reached = np.cumsum(np.minimum(counts, 1 + counts.sum() // wanted))
    places = np.searchsorted(reached, (np.arange(wanted) + 0.5) / wanted * reached[-1])
    knots = _rounded(values[np.unique(places)])
    return knots, (np.arange(len(knots)) + 0.5) / len(knots)


def _rounded(knots: np.ndarray) -> np.ndarray:
    """To two digits of the gap to the nearest neighbour."""
    gaps = np.diff(knots)
    nearest = np.minimum(np.append(gaps, gaps[-1]), np.append(gaps[0], gaps))
    digits = 1 - np.floor(np.log10(nearest)).astype(int)
    return np.unique([round(knot, places) for knot, places in zip(knots.tolist(), digits.tolist(), strict=True)]) + 0.0


@cache
def _spans(knots: int) -> tuple[np.ndarray, np.ndarray]:
    """Pairs of knots 1, 2, 4 and so on apart. Each overlaps the next of its width by half or more."""
    pairs = {
        (start, min(start + width, knots - 1))
        for width in (2**power for power in range(knots.bit_length()))
        for start in range(0, max(knots - width, 0) + width // 4, max(1, width // 4))
        if start < knots - 1
    }
    starts, stops = np.array(sorted(pairs), int).reshape(-1, 2).T
    return starts, stops
