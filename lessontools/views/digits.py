"""How numbers are rounded and written.

There is one rule, the one taught at school: a half goes up, away from zero. Python's `round` and
its formats send 0.28125 to the even 0.2812, and treat 0.16875 by whichever side of it floating
point happened to land on. So every number that a reader sees is written here.
"""

from math import floor, isfinite, log10
from typing import Any

import numpy as np
from numpy.typing import NDArray

_PLAIN_RANGE = (1e-12, 1e15)  # outside it, an exponent is easier to read than the zeros
_FINEST = 2.0**52  # from here on, floats are a whole step apart


def _steps(size: Any) -> Any:
    """The whole number nearest to a size, or to each in an array. This is the rule.

    Noise may leave a half a shade under: by a few of its own last bits or, if it is a difference
    such as a gain, by the last bits of something much larger.
    """
    noise = 1e-6 + 1e-15 * size * (size < 1e13)
    return (size + 0.5 + noise) // 1


def rounded(values: Any, decimals: int = 4) -> NDArray[np.float64]:
    """Each value to so many decimals.

    >>> rounded([0.28125, 0.16874999999999998, -0.00005]).tolist()
    [0.2813, 0.1688, -0.0001]
    """
    values, scale = np.asarray(values, dtype=float), 10.0 ** abs(decimals)
    with np.errstate(all="ignore"):
        size = abs(values) * scale if decimals >= 0 else abs(values) / scale
        near = _steps(size) / scale if decimals >= 0 else _steps(size) * scale
    return np.where(size < _FINEST, np.copysign(near, values), values) + 0.0


def decimal_text(number: Any, decimals: int = 4) -> str:
    """A number with exactly so many decimals, and never a negative zero.

    >>> decimal_text(0.28125), decimal_text(0.5, 3), decimal_text(2.5, 0), decimal_text(-1e-17)
    ('0.2813', '0.500', '3', '0.0000')
    """
    number, scale = float(number), 10.0**decimals
    if (size := abs(number) * scale) < _FINEST:  # as `rounded`, which is slow on a single value
        number = _steps(size) / (scale if number > 0 else -scale) + 0.0
    return f"{number:.{decimals}f}"


def short_text(number: Any, decimals: int = 4) -> str:
    """A number with at most so many decimals.

    >>> short_text(0.28125), short_text(0.5), short_text(40.0), short_text(-1e-17)
    ('0.2813', '0.5', '40', '0')
    """
    text = decimal_text(number, decimals)
    return text.rstrip("0").removesuffix(".") if "." in text else text


def leading_power(number: float) -> int:
    """The power of ten of a number's first digit. Zero's is 0.

    >>> leading_power(0.0248), leading_power(-675)
    (-2, 2)
    """
    return floor(log10(abs(number) or 1))


def significant_decimals(number: float, digits: int = 4) -> int:
    """The decimals that give a number so many significant digits.

    >>> significant_decimals(0.0248), significant_decimals(67.5), significant_decimals(206855.8)
    (5, 2, 0)
    """
    return max(digits - 1 - leading_power(number), 0)


def number_text(number: Any, digits: int = 4) -> str:
    """A quantity to `digits` significant digits, keeping every digit before the point.

    >>> number_text(3.43333), number_text(206855.8), number_text(0.00007853), number_text(4.0)
    ('3.433', '206856', '0.00007853', '4')
    """
    if not number or not isfinite(number):
        return f"{number + 0.0:g}"
    if _PLAIN_RANGE[0] <= abs(number) < _PLAIN_RANGE[1]:
        return short_text(number, significant_decimals(number, digits))
    leading, _, exponent = f"{number:.15e}".partition("e")
    return f"{float(decimal_text(leading, digits - 1) + 'e' + exponent):.{digits}g}"


def decimals_for(variance: float) -> int:
    """Four decimals, or more for a small variance and fewer for a large one.

    >>> decimals_for(0.79), decimals_for(0.00079), decimals_for(79_000)
    (4, 7, 1)
    """
    power = floor(log10(variance)) if variance > 0 else 0
    return min(max(3 - power, min(4, 5 - power), 0), 40)


def count_text(count: float) -> str:
    """A count as a whole number, unless rows were weighted or shared.

    >>> count_text(7.0), count_text(1770), count_text(2.4166), count_text(0.00123)
    ('7', '1770', '2.42', '0.0012')
    """
    if count % 1 == 0:
        return str(int(count))
    return number_text(count, 2) if 0 < count < 0.1 else short_text(count, 2)


def rounded_counts(counts: Any) -> NDArray[np.float64]:
    """The values that `count_text` writes, for a script to show.

    >>> rounded_counts([[7, 2.4166], [0.00123, 0]]).tolist()
    [[7.0, 2.42], [0.0012, 0.0]]
    """
    counts = np.array(counts, dtype=float)
    is_part = counts % 1 > 0
    counts[is_part] = [float(count_text(count)) for count in counts[is_part].tolist()]
    return counts


def rows_text(count: float) -> str:
    """A number of rows, with its noun.

    >>> rows_text(1), rows_text(12)
    ('1 row', '12 rows')
    """
    text = count_text(count)
    return f"{text} {'row' if text == '1' else 'rows'}"


def share_text(share: float) -> str:
    """A percentage that says 0% and 100% only when they are exact.

    >>> share_text(5 / 12), share_text(0.9999), share_text(0.0001), share_text(1)
    ('42%', '>99%', '<1%', '100%')
    """
    text = decimal_text(100 * share, 0)
    if text == "0" and share > 0:
        return "<1%"
    return ">99%" if text == "100" and share < 1 - 1e-12 else f"{text}%"
