"""Exercises whose answer is a number, and how near to the key is near enough."""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from math import floor, isclose, isfinite, log10, trunc
from numbers import Integral
from typing import Any, NamedTuple, Self

from lessontools.core.impurity import Criterion
from lessontools.course.marking.reading import HOW_TO_TYPE, is_bare_comma, read_items, read_numbers
from lessontools.course.marking.verdict import RIGHT, Verdict, report_unparsed, slipped, wrong
from lessontools.course.mistakes import Mistake, right_value, usual_mistakes
from lessontools.views.digits import decimal_text, number_text

NOISE = 1e-9
TOO_COARSE = "That is close, but not close enough. Keep more digits."
AMBIGUOUS_ROUNDING = Verdict("incomplete", "A wrong method comes that close too. Keep more digits.")
UNPARSED = report_unparsed(HOW_TO_TYPE)
NO_MATCH = "That is not the value, and it matches none of the usual slips."


class Band(NamedTuple):
    """Every number from `low` to `high` earns this verdict."""

    low: float
    high: float
    verdict: Verdict


def unit(value: float, digit: int) -> float:
    """The size of a step in a significant digit of `value`.

    >>> unit(0.238, 3), unit(67.5, 2)
    (0.001, 1.0)
    """
    if abs(value) <= NOISE:
        return NOISE
    return 10.0 ** (floor(log10(abs(value)) - NOISE) + 1 - digit)  # 1.0 has the steps of 0.999


def _around(value: float, width: float, verdict: Verdict) -> Band:
    width += NOISE * abs(value) + NOISE**2
    return Band(value - width, value + width, verdict)


def _roundings(value: float, digit: int) -> list[float]:
    """`value` to that many significant digits. A value that ends in 5 may go either way."""
    step = unit(value, digit)
    return sorted({int(decimal_text(value / step + nudge, 0)) * step for nudge in (-1e-5, 1e-5)})


def _list_coarse_roundings(key: float) -> list[float]:
    """Return the values that rounding or truncating `key` to too few digits gives.

    A one-digit integer is excluded: 2 for 1.75 is more likely the result of another method.

    >>> [round(value, 9) for value in _list_coarse_roundings(0.459)]
    [0.45, 0.46, 0.5]
    """
    step = unit(key, 2)
    values = [trunc(key / step) * step, *_roundings(key, 2)]
    return values + [value for value in _roundings(key, 1) if abs(value) < 1 - NOISE]


def _needed(bands: list[Band]) -> list[Band]:
    """Without the bands that decide nothing, so that a page of many problems stays light."""
    kept: list[Band] = []
    for at, band in enumerate(bands):
        rivals = (b for b in kept + bands[at + 1 :] if b.low <= band.high and band.low <= b.high)
        first = next(rivals, None)
        is_inside = first is not None and first.low <= band.low and band.high <= first.high
        if not (first and is_inside and (first in kept or first.verdict == band.verdict)):
            kept.append(band)
    return kept


@dataclass(frozen=True)
class Number:
    """A number. An `int` key must be met exactly, any other to one step in its third digit.

    The key rounded to two digits passes too, unless a mistake rounds to the same. `tolerance`
    replaces both rules. It shrinks as far as it must to keep every mistake out.

    `accept` maps a note to another correct value, such as that of another convention. `ignore` is
    a regular expression for text that the question makes redundant, such as "of 20".

    >>> Number(45 / 98).judge("0,46")
    ✓ Right.
    """

    key: float
    hint: str = ""
    mistakes: Sequence[Mistake] = ()
    tolerance: float | None = None
    slack: float = 0.0  # what rounding the terms of a difference can add to the usual tolerance
    accept: Mapping[str, float] = field(default_factory=dict)
    ignore: str = ""

    def __post_init__(self) -> None:
        if not isfinite(self.key):
            raise ValueError(f"The key came out as {self.key}. It must be a finite number.")

    def also(self, *mistakes: Mistake, hint: str = "") -> Self:
        """The same exercise with your own mistakes, which are looked for first, and hint."""
        return replace(self, mistakes=(*mistakes, *self.mistakes), hint=hint or self.hint)

    @property
    def _rounds(self) -> bool:
        return self.tolerance is None and not isinstance(self.key, Integral)

    def _width(self, value: float) -> float:
        return max(unit(value, 3), self.slack) if self._rounds else self.tolerance or 0.0

    def _near_slips(self, slips: list[tuple[float, Verdict]]) -> Iterator[Band]:
        """However exact the key, a wrong method's value gets rounded. The nearest one is named."""
        for value, verdict in slips:
            width = max(self._width(value), unit(value, 3) if value % 1 else 0)
            low, high, _ = _around(value, width, verdict)
            halfway = [(value + other) / 2 for other, _ in slips if not isclose(value, other)]
            low = max([low, *(each for each in halfway if each < value)])
            yield Band(low, min([high, *(each for each in halfway if each > value)]), verdict)

    @cached_property
    def bands(self) -> list[Band]:
        """The first band that holds an answer decides it. A quiz's script reads the same list."""
        key = float(self.key)
        slips = [
            (float(each.value), slipped(each))
            for each in self.mistakes
            if isfinite(each.value) and not isclose(each.value, key, abs_tol=NOISE)
        ]
        width = min([self._width(key), *(abs(value - key) / 2.001 for value, _ in slips)])
        bands = [_around(key, width, RIGHT)]
        for note, value in self.accept.items():
            variant = replace(self, key=value, accept={})
            accepted = Verdict("right", note)
            bands += [band._replace(verdict=accepted) for band in variant.bands if band.verdict]
        bands += [_around(value, 0, verdict) for value, verdict in slips]
        rounded = [(value, verdict) for value, verdict in slips if self._rounds or value % 1]
        for digit in (3, 2) if self.tolerance is None else ():
            # Rounding 11.96 to 12 or 82.5 to 82 drops too much, so two digits must be decimals.
            taken = [(at, verdict) for value, verdict in rounded for at in _roundings(value, digit)]
            for at in (
                _roundings(key, digit) if self._rounds and (digit == 3 or abs(key) < 10) else ()
            ):
                is_shared = any(isclose(at, other) for other, _ in taken)
                bands.append(_around(at, 0, AMBIGUOUS_ROUNDING if is_shared else RIGHT))
            bands += [_around(at, 0, verdict) for at, verdict in taken]
        bands += self._near_slips(slips)
        if self._rounds:
            bands += [_around(at, 0, wrong(TOO_COARSE)) for at in _list_coarse_roundings(key)]
        if 0 < key < 1:
            message = 'If that is a percentage, put % after it, as in "12.5%".'
            bands.append(_around(100 * key, 50 * unit(key, 2), wrong(message)))
        return _needed(bands)

    @property
    def otherwise(self) -> Verdict:
        """The verdict on a number that is in no band."""
        return wrong(NO_MATCH if self.mistakes else "That is not the value.", self.hint)

    def in_thousands(self) -> Self:
        """Return the exercise for a key in thousands, which "28.9k" and "$28,900" both give."""
        note = "The question's unit is thousands."
        return replace(self, accept={note: 1000 * self.key}, ignore=r"(?<=\d) ?k\b|\bthousands?\b")

    def parse_values(self, answer: Any) -> list[float]:
        """Return each value that `answer` can mean, or [] if it cannot be parsed."""
        if self.ignore and isinstance(answer, str):
            answer = re.sub(self.ignore, "", answer, flags=re.IGNORECASE)
        return read_numbers(answer)

    def judge(self, answer: Any) -> Verdict:
        if values := self.parse_values(answer):
            verdicts = (
                b.verdict for value in values for b in self.bands if b.low <= value <= b.high
            )
            return next(verdicts, self.otherwise)
        if is_bare_comma(answer):
            advice = "Use a decimal point, and no thousands separator."
            return report_unparsed("This check takes one number, and a comma makes two.", advice)
        if not isinstance(answer, str) and (count := len(read_items(answer))) > 1:
            return report_unparsed(f"This check takes one number, and that has {count:,} items.")
        return UNPARSED


_METHODS = {
    "impurity": "Start from the rows in the node, and write down each step of the formula.",
    "weighted": "Measure each child, multiply by its share of the rows, and add.",
    "gain": "Measure the parent, then take away the children's weighted impurity.",
    "split_info": "Take the entropy of the branches' shares of the rows.",
    "gain_ratio": "Find the gain, then divide it by the entropy of the branch sizes.",
}


def from_counts(branches: Any, quantity: str = "impurity", criterion: Criterion = "gini") -> Number:
    """A score of one node's class counts, or of a row of them for each branch, with its mistakes.

    `quantity` is "impurity", "weighted", "gain", "split_info" or "gain_ratio".

    >>> from_counts([5, 7], "impurity", "entropy").judge(0.679).mistake
    'natural logarithms'
    """
    key = right_value(branches, quantity, criterion)
    slack = 1.5 * unit(min(right_value(branches, "impurity", criterion), 0.99 + key), 3)
    slack = min(slack, key / 8) if quantity in ("gain", "gain_ratio") else 1.5 * unit(key, 3)
    # A method that lands within honest rounding of the key cannot be told from the right one.
    apart = max(slack, unit(key, 3))
    mistakes: dict[str, Mistake] = {}  # nor can two that agree to four digits
    for mistake in usual_mistakes(branches, quantity, criterion):
        if abs(mistake.value - key) > apart:
            mistakes.setdefault(number_text(mistake.value), mistake)
    return Number(key, _METHODS[quantity], list(mistakes.values()), slack=slack)
