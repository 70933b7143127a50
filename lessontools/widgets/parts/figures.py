"""The figures that the interactives show: which ones, and to how many digits."""

from collections.abc import Sequence
from operator import mul

import numpy as np

from lessontools.core.scorer import Scores
from lessontools.core.table import Array, Target
from lessontools.views.digits import decimal_text, number_text
from lessontools.views.precision import gain_steps, telling_decimals


def impurity_text(number: float, numeric: bool) -> str:
    """An impurity or a gain: four decimals for classes, as on the drawn trees.

    >>> impurity_text(0.248016, numeric=False), impurity_text(0, numeric=False)
    ('0.2480', '0')
    """
    if numeric:
        return number_text(number)
    return _or_zero(number, telling_decimals(number))


def gain_texts(
    sizes: Sequence[float], impurities: Sequence[float], before: float, gain: float, decimals: int
) -> list[str]:
    """Each child's impurity, the parent's, the weighted impurity and the gain, so that they add up.

    A "≈" comes last if floating point has too few digits for that.

    >>> gain_texts([9, 3], [4 / 9, 0], 5 / 12, 1 / 12, 4)
    ['0.44444', '0', '0.41667', '0.33333', '0.0833']
    """
    steps = gain_steps(sizes, impurities, before, gain, decimals)
    weighted = sum(map(mul, sizes, impurities)) / sum(sizes)
    texts = [_or_zero(each, steps.children) for each in impurities]
    texts += [_or_zero(before, steps.terms), _or_zero(weighted, steps.terms)]
    return [*texts, _or_zero(gain, steps.gain), *["≈"] * (not steps.adds_up)]


def _or_zero(number: float, decimals: int) -> str:
    return decimal_text(number, decimals) if abs(number) > 1e-8 * 10.0**-decimals else "0"


def score_text(score: float, target: Target) -> str:
    """A share of the rows to three decimals, or an error in the units of a numeric target."""
    return number_text(score) if target.classes is None else decimal_text(score, 3)


def landmarks(last: int) -> list[int]:
    """A few round numbers, and the last, at which to quote a long run of figures.

    >>> landmarks(30)
    [1, 2, 3, 5, 10, 20, 30]
    """
    return [k for k in (1, 2, 3, 5, 10, 20, 50, 100, 200, 500) if k < last] + [last]


def evenly(n: int, most: int) -> Array:
    """At most `most` of `n` positions, evenly spread from the first to the last.

    >>> evenly(9, 3).tolist()
    [0, 4, 8]
    """
    return np.linspace(0, n - 1, min(most, n)).round().astype(int)


def arithmetic(scores: Scores, at: int, decimals: int) -> list[str]:
    """`gain_texts` for one of many questions."""
    sizes, impurities = scores.weights[:, at].tolist(), scores.impurities[:, at].tolist()
    return gain_texts(sizes, impurities, scores.before.item(at), scores.gain.item(at), decimals)
