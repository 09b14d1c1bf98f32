"""How counts are held when degrees are multiplied."""

from fractions import Fraction

from sqlmine.udfs.core.baskets import Baskets

# Products are rounded, so one that comes this close to a threshold meets it.
SLACK = Fraction(1, 10**9)
_DIGITS = 13


def product_scale(baskets: Baskets) -> int:
    """The finest count scale at which the total still fits."""
    return 10 ** min(_DIGITS, len(str(2**62 // baskets.total)) - 1)
