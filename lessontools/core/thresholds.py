"""Where a threshold goes between two values, and how few digits will write it."""

import numpy as np

from lessontools.core.table import Array
from lessontools.core.times import HAIR

SHORT, FEWEST_DIGITS, MOST_DIGITS = 7, 4, 15
_EXACT_POWERS = np.array([float(10**power) for power in range(23)])  # no float holds 10²³


def to_digits(x: Array, digits: int, size: Array | None = None) -> Array:
    """Round to this many significant digits: of x itself, or of a number of that `size`.

    >>> to_digits(np.array([0.31415926, 271828.0]), 3).tolist()
    [0.314, 272000.0]
    """
    with np.errstate(all="ignore"):
        power = np.floor(np.log10(np.abs(x) if size is None else size))
        decimals = digits - 1 - np.where(np.isfinite(power), power, 0).astype(np.intp)
        scale = _EXACT_POWERS.take(np.abs(decimals), mode="clip")
        rounded = np.where(decimals < 0, np.rint(x / scale) * scale, np.rint(x * scale) / scale)
    for at in np.flatnonzero(np.abs(decimals) >= len(_EXACT_POWERS)).tolist():
        rounded[at] = float(f"{x[at]:.{digits}g}")
    return rounded


def midpoints(low: Array, high: Array, is_time: Array | bool = False) -> Array:
    """Halfway from low to high as a person would write it: 0.15, not 0.15000000000000002."""
    middle = low / 2 + high / 2
    tidy = to_digits(middle, 14, np.maximum(np.abs(low), np.abs(high)))
    tidy += HAIR * is_time  # the day that lies exactly halfway says yes, as a number would
    return np.where((low < tidy) & (tidy < high), tidy, np.where(middle < high, middle, low))


def with_fewest_digits(threshold: Array, low: Array, high: Array) -> Array:
    """Long thresholds, with just enough digits to stay between the values `low` and `high`.

    >>> with_fewest_digits(*np.array([[0.0015, 0.31415926], [0.001, 0.3], [0.002, 0.33]])).tolist()
    [0.0015, 0.3142]
    """
    brief = threshold + 0.0  # minus zero becomes zero
    is_short = (to_digits(brief, SHORT) == brief) | (np.rint(2 * brief) == 2 * brief)
    waiting = np.flatnonzero(~is_short & np.isfinite(brief))
    for digits in range(FEWEST_DIGITS, MOST_DIGITS + 1):
        if len(waiting) == 0:
            break
        long = brief[waiting]
        shorter = to_digits(long, digits)
        fits = (low[waiting] < shorter) & (shorter < high[waiting])
        fits &= np.abs(long) < 10.0**digits  # every digit before the point stays
        brief[waiting[fits]] = shorter[fits]
        waiting = waiting[~fits]
    return brief
