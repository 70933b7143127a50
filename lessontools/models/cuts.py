"""A threshold on a rescaled column, in the column's own units. A `curve` never falls."""

from collections.abc import Callable

import numpy as np

from lessontools.core.table import Array
from lessontools.core.thresholds import to_digits, with_fewest_digits

Curve = Callable[[Array], Array]
_SIZE_BITS = np.int64(2**63 - 1)
_FAR = 1e300  # a number beyond this is taken for infinite
_CLOSEST = 1e-7  # scikit-learn cuts between no closer values than this


def last_within(curve: Curve, limit: Array) -> Array:
    """The largest x with `curve(x) <= limit`, to the last bit. Infinite if that is all or none.

    >>> last_within(lambda x: 2 * x + 1, np.array([6.0])).round(9).tolist()
    [2.5]
    """
    limit, back = np.unique(limit, return_inverse=True)
    first, last = _turned(np.array([-_FAR, _FAR]).view(np.int64))
    low, high = np.full(len(limit), first), np.full(len(limit), last)
    with np.errstate(all="ignore"):
        for _ in range(64):
            middle = (low >> 1) + (high >> 1) + (low & high & 1)
            is_past = curve(_turned(middle).view(float)) > limit  # no number, as in log(-1), is not
            low, high = np.where(is_past, low, middle), np.where(is_past, middle, high)
    found = _turned(low).view(float)
    return np.where(low == first, -np.inf, np.where(high == last, np.inf, found))[back]


def _turned(bits: Array) -> Array:
    """A float's bits as an integer that sorts as the float does, or back again."""
    return bits ^ ((bits >> 63) & _SIZE_BITS)


def undone(curve: Curve, low: Array, threshold: Array, high: Array) -> tuple[Array, Array, Array]:
    """A threshold and the values on either side of it, before `curve`, free of its rounding."""
    under_low = np.where(low < high, low, np.nextafter(low, -np.inf))
    under_high = np.where(low < high, np.nextafter(high, -np.inf), high)
    low, middle, high = np.split(
        last_within(curve, np.hstack([under_low, threshold, under_high])), 3
    )
    high = np.nextafter(high, np.inf)
    with np.errstate(invalid="ignore"):
        size = np.fmax(*(np.where(np.isfinite(each), np.abs(each), np.nan) for each in (low, high)))
        tidy = to_digits(middle, 13, size)
        return low, np.where((low < tidy) & (tidy <= high), tidy, middle) + 0.0, high


def as_printed(
    curve: Curve, threshold: Array, low: Array, high: Array, in_32_bits: bool
) -> tuple[Array, Array]:
    """The number to print for each threshold, and the value below it, both before `curve`."""
    spacing = np.abs(np.spacing(threshold.astype(np.float32))).astype(float)
    is_blind = in_32_bits & (high - low <= 1.5 * spacing)  # its neighbours are not known
    # Where they are, halfway between them is the threshold without its rounding to 32 bits.
    low, middle, high = undone(curve, low, low / 2 + high / 2 if in_32_bits else threshold, high)
    printed = with_fewest_digits(middle, low, high)
    printed[(printed != middle) & (low < 0) & (high > 0)] = 0
    # Without them, take the roundest number that 32 bits could have turned into the threshold.
    slack = np.maximum(spacing, _CLOSEST / 2)
    tries = [
        *((to_digits(middle, digits), slack) for digits in (7, 6, 5)),
        (np.zeros_like(middle), 2 * spacing),
    ]
    with np.errstate(all="ignore"):
        for near, allowed in tries:
            is_near = np.abs(curve(np.nan_to_num(near)) - threshold) <= allowed
            printed = np.where(is_blind & is_near & np.isfinite(near), near, printed)
    return printed + 0.0, low


def as_stated(curve: Curve, stated: Array, in_32_bits: bool) -> Array:
    """The roundest number that `curve` turns into each of a booster's thresholds, or nearly."""
    exact = last_within(curve, stated)
    printed, slack = exact, 1e-13 * np.maximum(np.abs(stated), 1)
    with np.errstate(all="ignore"):
        for near in [*(to_digits(exact, digits) for digits in range(14, 0, -1)), 0 * exact]:
            found = curve(np.nan_to_num(near))
            is_near = np.abs(found - stated) <= slack
            is_near |= in_32_bits & (found.astype(np.float32) == stated.astype(np.float32))
            printed = np.where(is_near, near, printed)
    return printed + 0.0
