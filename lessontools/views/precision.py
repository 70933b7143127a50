"""How many decimals each step of some arithmetic needs, for a calculator to agree with it.

0.4167 - 0.3333 is not 0.0833, though all three are rounded correctly. So a result keeps its usual
decimals, and its terms carry as many more as it takes: 0.41667 - 0.33333 = 0.0833.
"""

from collections.abc import Callable, Sequence
from math import floor, log10
from typing import NamedTuple

from lessontools.views.digits import decimal_text

Formula = Callable[..., float]
MOST_EXTRA = 5


def telling_decimals(number: float, decimals: int = 4) -> int:
    """`decimals`, or enough more for a small number to keep two significant digits.

    >>> telling_decimals(0.248), telling_decimals(0.000034), telling_decimals(0)
    (4, 6, 4)
    """
    needed = 1 - floor(log10(abs(number)) + 1e-9) if number else 0
    return needed if decimals < needed <= decimals + 8 else decimals  # any smaller is noise


def term_decimals(
    formula: Formula, terms: Sequence[float], result: float, decimals: int, least: int | None = None
) -> tuple[int, bool]:
    """The fewest decimals at which `terms` come to `result` at `decimals`, and whether any do.

    >>> term_decimals(lambda a, b: a - b, [5 / 12, 1 / 3], 1 / 12, 4)
    (5, True)
    """
    least, wanted = decimals if least is None else least, decimal_text(result, decimals)
    for places in range(least, max(least, decimals) + MOST_EXTRA + 1):
        redone = formula(*(float(decimal_text(term, places)) for term in terms))
        if decimal_text(redone, decimals) == wanted:
            return places, True
    return least, False


def quotient(above: float, below: float) -> float:
    return above / below if below else 0.0


class GainSteps(NamedTuple):
    """The decimals of the children's impurities, of the two terms of the gain, and of the gain."""

    children: int
    terms: int
    gain: int
    adds_up: bool


def gain_steps(
    sizes: Sequence[float],
    impurities: Sequence[float],
    before: float,
    gain: float,
    decimals: int,
    share: float = 1.0,
) -> GainSteps:
    """Work back from a question's gain. `share` of the rows could answer it.

    >>> gain_steps([9, 3], [4 / 9, 0], 5 / 12, 1 / 12, 4)
    GainSteps(children=5, terms=5, gain=4, adds_up=True)
    """

    def weigh(*each: float) -> float:
        return sum(size * one for size, one in zip(sizes, each, strict=True)) / sum(sizes)

    weighted, least = weigh(*impurities), telling_decimals(gain, decimals)
    # A result that ends in exactly 5 can be out of reach of rounded terms until the 5 is shown.
    for last in range(least, least + MOST_EXTRA):
        terms, drops = term_decimals(lambda a, b: share * (a - b), [before, weighted], gain, last)
        children, weighs = term_decimals(weigh, impurities, weighted, terms)
        if drops and weighs:
            return GainSteps(children, terms, last, True)
    return GainSteps(least, least, least, False)
