"""Suggested terms and fuzzification, in exact fractions and one value at a time."""

import math
from collections import Counter
from fractions import Fraction
from statistics import median


def is_missing(value):
    return value is None or value != value


def quantiles(values, count, taken):
    found = []
    for i in range(count if values else 0):
        place = Fraction(2 * i + 1, 2 * count) * (len(values) - 1)
        below, above = values[math.floor(place)], values[math.ceil(place)]
        between = below + (above - below) * (place % 1)
        found.append(below if between in taken else between)
    return found


def peaks(values, count, method):
    if method == "uniform":
        return [values[0] + (values[-1] - values[0]) * Fraction(i, count - 1) for i in range(count)]
    tied = set()
    while True:
        drawn = quantiles([value for value in values if value not in tied], count - len(tied), tied)
        ties = {peak for peak in drawn if drawn.count(peak) > 1}
        if not ties:
            return sorted([*tied, *drawn])
        tied |= ties


def suggest(column, labels, method):
    """{label: (a, b, c, d)}, from low to high."""
    values = sorted(Fraction(value) for value in column if not is_missing(value) and math.isfinite(value))
    if len(set(values)) <= 2:
        return {}
    tops, terms = peaks(values, len(labels), method), {}
    for i, top in enumerate(tops):
        rise = (tops[i - 1], top) if i else (None, None)
        fall = (top, tops[i + 1]) if i + 1 < len(tops) else (None, None)
        terms[labels[round(Fraction(i * (len(labels) - 1), len(tops) - 1))]] = (*rise, *fall)
    return terms


def membership(value, a, b, c, d):
    if b is not None and value < b:
        return (Fraction(value) - a) / (b - a) if value > a else 0
    if c is not None and value > c:
        return (d - Fraction(value)) / (d - c) if value < d else 0
    return 1


def column_items(column, terms, crisp, missing):
    """For each row, {label: unrounded degree}. Without terms, the column is a category."""
    present = [value for value in column if not is_missing(value)]
    if missing == "fill" and present:
        counts = Counter(map(str, present))
        fill = median(present) if terms else min(counts, key=lambda text: (-counts[text], text))
        column = [fill if is_missing(value) else value for value in column]
    for value in column:
        if is_missing(value):
            yield {}
        elif not terms:
            yield {str(value): 1}
        else:
            degrees = {label: degree for label, corners in terms.items() if (degree := membership(value, *corners))}
            yield {max(degrees, key=degrees.get): 1} if crisp and degrees else degrees


def fuzzify(table, terms, digits, crisp, missing):
    """{(tid, item): degree}, where `table` and `terms` are by column."""
    found = {}
    for name, column in table.items():
        for tid, degrees in enumerate(column_items(column, terms.get(name), crisp, missing), 1):
            for label, degree in degrees.items():
                if round(degree, digits):
                    found[tid, f"{name}={label}"] = float(round(degree, digits))
    with_items = {tid for tid, _ in found}
    return found | {(tid, None): None for tid in range(1, len(column) + 1) if tid not in with_items}
