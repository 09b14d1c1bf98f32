"""Kernels that find, for each column, the best condition to add to a partial rule."""

from typing import Any

from llvmlite import ir
from numba import types

from sqlmine.udfs.classifier.bins import Bins
from sqlmine.udfs.classifier.degrees import trapezoid
from sqlmine.udfs.classifier.settings import LONGEST_STEP, MOST_VALUES, MOST_VALUES_TO_NEGATE
from sqlmine.udfs.core.workspace import Workspace, new_floats, new_int32s, spend
from sqlmine.udfs.native.compiler import entry_point, inlined, kernel
from sqlmine.udfs.native.intrinsics import operation
from sqlmine.udfs.native.spans import Floats, Int32s, SpanType, element_address
from sqlmine.udfs.native.structs import Struct

# The ends of a column that a partial rule has bounded.
LOWER, UPPER = 1, 2
# A choice is a shape and nothing else, or whether the values are unwanted, how many there are, and their bins.
CHOICE_SIZE = 2 + MOST_VALUES
_ENDLESS = float("inf")


class Scan(Struct):
    """Results have two slots for each column: a condition for the class, and one against it."""

    bins: Bins
    slopes: Floats  # Each row's first and second derivative of the log-likelihood.
    curvatures: Floats
    ridge: float
    noise: float  # The unit of costs.
    value_cost: float

    degrees: Floats  # Each row's degree in the partial rule.
    bounded: Int32s

    sums: Floats  # For each bin, the two derivatives by the rule's weight.
    gains: Floats  # Less the costs.
    costs: Floats
    choices: Int32s


@operation(types.none, SpanType(types.float64), types.int64, types.float64, types.float64)
def _add_pair(context: Any, builder: Any, sums: Any, at: Any, first: Any, second: Any) -> None:
    """Adds to two neighbours in one instruction."""
    pair = ir.VectorType(ir.DoubleType(), 2)
    address = builder.bitcast(element_address(context, builder, sums, at, 2), pair.as_pointer())
    added = builder.insert_element(builder.insert_element(pair(None), first, at.type(0)), second, at.type(1))
    builder.store(builder.fadd(builder.load(address, align=8), added), address, align=8)


@kernel
def _sum_bins(scan: Scan, work: Workspace) -> None:
    sums, degrees, cells, columns = scan.sums, scan.degrees, scan.bins.cells, scan.bins.columns
    for at in range(len(sums)):
        sums[at] = 0.0
    rows, held = new_int32s(work, len(degrees)), 0
    for row in range(len(degrees)):
        rows[held] = row
        held += degrees[row] > 0
    for row in rows[:held]:
        slope, curvature = scan.slopes[row] * degrees[row], scan.curvatures[row] * degrees[row] * degrees[row]
        for bin_ in cells[row * columns : (row + 1) * columns]:
            _add_pair(sums, 2 * bin_, slope, curvature)
    spend(work, held * columns)


@inlined
def _gain(scan: Scan, slope: float, curvature: float) -> float:
    """Of a rule whose weight is positive."""
    stiffness = curvature + scan.ridge
    weight = min(max(slope, 0.0) / stiffness, LONGEST_STEP)
    return weight * (2 * slope - weight * stiffness)


@inlined
def _gains_less(scan: Scan, slope: float, curvature: float, gain: float) -> bool:
    """Surely, whatever the rounding. It rules out most values of a long column without a division."""
    return slope * abs(slope) < 0.999999 * gain * (curvature + scan.ridge)


@inlined
def _improves(scan: Scan, slot: int, gain: float, cost: float) -> bool:
    if gain <= 0 or gain - cost * scan.noise <= scan.gains[slot]:
        return False
    scan.gains[slot], scan.costs[slot] = gain - cost * scan.noise, cost * scan.noise
    return True


@kernel
def _scan_shapes(scan: Scan, column: int, below: Floats) -> None:
    bins, sums = scan.bins, scan.sums
    first = bins.first_bins[column]
    below[2 * first] = below[2 * first + 1] = 0.0
    for at in range(2 * first, 2 * bins.first_bins[column + 1]):
        below[at + 2] = below[at] + sums[at]
    for shape in range(bins.first_shapes[column], bins.first_shapes[column + 1]):
        corners, at_bin = bins.corners[4 * shape :], bins.corner_bins[4 * shape :]
        a, b, c, d = corners[0], corners[1], corners[2], corners[3]
        if scan.bounded[column] & (LOWER * (a > -_ENDLESS) | UPPER * (d < _ENDLESS)):
            continue
        slope = below[2 * at_bin[2]] - below[2 * at_bin[1]]
        curvature = below[2 * at_bin[2] + 1] - below[2 * at_bin[1] + 1]
        for side in (0, 2):
            for bin_ in range(at_bin[side], at_bin[side + 1]):
                degree = trapezoid(bins.centres[bin_], a, b, c, d)
                slope += sums[2 * bin_] * degree
                curvature += sums[2 * bin_ + 1] * degree * degree
        slot = 2 * column + (slope < 0)
        if _improves(scan, slot, _gain(scan, abs(slope), curvature), bins.costs[shape]):
            scan.choices[slot * CHOICE_SIZE] = shape


@inlined
def _is_among(wanted: int, values: Int32s) -> bool:
    found = False
    for value in values:
        found |= value == wanted
    return found


@kernel
def _scan_values(scan: Scan, slot: int, is_negated: bool, picks: Int32s) -> None:
    """Adds values to an empty set, or takes them from the full one, the most gainful first."""
    sums, first, stop = scan.sums, scan.bins.first_bins[slot >> 1] + 1, scan.bins.first_bins[(slot >> 1) + 1]
    sign, step = 1.0 - 2 * (slot & 1), -1.0 if is_negated else 1.0
    slope = curvature = 0.0
    for bin_ in range(first, stop if is_negated else first):
        slope += sums[2 * bin_]
        curvature += sums[2 * bin_ + 1]
    # The longer half of the values is better said as not the shorter.
    for count in range(min(MOST_VALUES, (stop - first + 1 - 2 * is_negated) // 2)):
        best, pick = 0.0, -1
        for bin_ in range(first, stop):
            pull, hold = sign * (slope + step * sums[2 * bin_]), curvature + step * sums[2 * bin_ + 1]
            if _gains_less(scan, pull, hold, best):
                continue
            gain = _gain(scan, pull, hold)
            if gain > best and sums[2 * bin_ + 1] > 0 and not _is_among(bin_, picks[:count]):
                best, pick = gain, bin_
        if pick < 0:
            return
        picks[count] = pick
        slope += step * sums[2 * pick]
        curvature += step * sums[2 * pick + 1]
        if _improves(scan, slot, best, count * scan.value_cost):
            choice = scan.choices[slot * CHOICE_SIZE :]
            choice[0], choice[1] = is_negated, count + 1
            for at in range(count + 1):
                choice[2 + at] = picks[at] - first + 1


@entry_point
def scan_columns(scan: Scan, work: Workspace) -> None:
    bins, mark = scan.bins, work.scratch_used
    _sum_bins(scan, work)
    below, picks = new_floats(work, len(scan.sums) + 2), new_int32s(work, MOST_VALUES)
    for column in range(bins.columns):
        scan.gains[2 * column] = scan.gains[2 * column + 1] = -_ENDLESS
        values = bins.first_bins[column + 1] - bins.first_bins[column] - 1
        if bins.is_numeric[column]:
            _scan_shapes(scan, column, below)
        elif not scan.bounded[column]:
            for slot in range(2 * column, 2 * column + 2):
                _scan_values(scan, slot, False, picks)
                if values <= MOST_VALUES_TO_NEGATE:
                    _scan_values(scan, slot, True, picks)
        spend(work, 32 * values)
    work.scratch_used = mark
