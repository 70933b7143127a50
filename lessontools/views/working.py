"""From a question's branch statistics to the lines that a student would write."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from lessontools.core.impurity import MEASURES, Criterion, Measure
from lessontools.core.scorer import Scores, score
from lessontools.core.table import Array
from lessontools.views.digits import (
    count_text,
    decimal_text,
    decimals_for,
    number_text,
    rows_text,
    short_text,
)
from lessontools.views.lines import MOST_CLASSES_IN_FULL, bracketed, counts_text, shortened, wrapped
from lessontools.views.precision import (
    GainSteps,
    gain_steps,
    quotient,
    telling_decimals,
    term_decimals,
)

DECIMALS = 4
MOST_EXTRA_DECIMALS = 2
MOST_SQUARES_SHOWN = 8
MOST_TERMS, FIRST_FEW = 12, 3  # of more classes or branches than the one, the other are written


def working(
    branches: Any,
    labels: Sequence[str],
    classes: Sequence[Any] | None = None,
    criterion: Criterion | Measure = "gini",
    *,
    missing: float = 0.0,
    gain_ratio: bool = False,
    centre: float = 0.0,
    targets: Sequence[Array] | None = None,
    in_full: bool = False,
) -> list[str]:
    """The arithmetic of one question, from a row of statistics and a label for each branch.

    The statistics are class counts or, for variance, the weight, sum and sum of squares of the
    target less `centre`; each branch's `targets` let the squares be written out. `missing` rows
    were set aside. The last result has four decimals, and each step before it has as many as the
    next needs to add up. Where floating point cannot give that many, a line ends in ≈. Long lists
    are shortened, unless they are wanted `in_full`.

    >>> print(*working([[5, 0], [2, 5]], ["low", "high"], ["no", "yes"])[-5:], sep="\\n")
    high: 7 rows (no: 2, yes: 5)
      Gini = 1 - (2/7)² - (5/7)² = 0.4082
    <BLANKLINE>
    Weighted Gini = (5/12) × 0 + (7/12) × 0.4082 = 0.2381
    Gain = 0.4861 - 0.2381 = 0.2480
    """
    scores = score(branches, criterion, missing)
    stats = scores.branches.T
    if len(labels) != len(stats):
        raise ValueError(f"There are {len(stats)} branches, but {len(labels)} labels.")
    if not scores.weights.any():
        raise ValueError("Every branch is empty, so there is nothing to work out.")
    names = [f"class {at}" for at in range(stats.shape[1])] if classes is None else list(classes)
    brief = [label if in_full else shortened(label) for label in labels]
    groups = zip(
        ["Rows that can answer" if missing else "Parent", *brief],
        [stats.sum(axis=0), *stats],
        [float(scores.before), *scores.impurities.tolist()],
        [None] * (len(stats) + 1) if targets is None else [np.concatenate(targets), *targets],
        strict=True,
    )
    listed, attempts = list(groups), []
    decimals = decimals_for(float(scores.before)) if scores.measure.numeric else DECIMALS
    for extra in range(MOST_EXTRA_DECIMALS + 1):
        page = _Page(scores.measure, decimals + extra, in_full, is_shortened=brief != list(labels))
        hidden = page.left_out(len(labels))
        steps, ratio = _steps(scores, decimals + extra, gain_ratio)
        for at, (label, group, impurity, values) in enumerate(listed[: len(listed) - hidden]):
            places = steps.children if at else steps.terms
            if not scores.measure.weight(group):
                page.lines.append(f"{label}: no rows")
            elif scores.measure.numeric:
                page.spread(label, group, impurity, places, centre, values)
            else:
                page.mix(label, group.tolist(), impurity, places, names)
        page.lines += [f"… and {hidden:,} more branches"] * (hidden > 0)
        page.totals(scores, steps, ratio)
        page.lines += [
            "(Long lists are shortened. in_full=True writes them out.)"
        ] * page.is_shortened
        if page.adds_up:
            return page.lines
        attempts.append(page.lines)
    return [*attempts[0], "(≈ marks a result worked out from the unrounded numbers.)"]


def _steps(scores: Scores, decimals: int, gain_ratio: bool) -> tuple[GainSteps, int | None]:
    """The decimals of each step up to the gain, and those of the gain ratio if it is wanted."""
    gain, ratio = float(scores.gain), None
    if gain_ratio:
        terms, result = [gain, float(scores.split_info)], float(scores.gain_ratio)
        ratio = telling_decimals(result, decimals)
        decimals, _ = term_decimals(quotient, terms, result, ratio, telling_decimals(gain, ratio))
    sizes, impurities = scores.weights.tolist(), scores.impurities.tolist()
    share = sum(sizes) / (sum(sizes) + float(scores.missing))
    return gain_steps(sizes, impurities, float(scores.before), gain, decimals, share), ratio


def _signed(sign: str, terms: Sequence[str]) -> list[str]:
    return [terms[0], *(f"{sign} {term}" for term in terms[1:])]


def _shares(counts: Sequence[float]) -> list[str]:
    total = count_text(sum(counts))
    return [f"({count_text(count)}/{total})" for count in counts]


def _entropy_terms(counts: Sequence[float]) -> list[str]:
    terms = [f"{share} log2{share}" for share in _shares([each for each in counts if each])]
    return _signed("-", [f"-{terms[0]}", *terms[1:]])


def _text(number: Any, places: int) -> str:
    """Zeros at the end are kept only where they stand for rounded digits."""
    if abs(number) < 1e-9 * 10.0**-places:
        return "0"
    text = decimal_text(number, places)
    return short_text(number, places) if abs(float(text) - number) <= 1e-12 * abs(number) else text


def _shown(number: Any, places: int) -> float:
    return float(_text(number, places))


@dataclass
class _Page:
    """The lines so far, and whether a calculator would agree with them all."""

    measure: Measure
    decimals: int
    in_full: bool
    is_shortened: bool
    lines: list[str] = field(default_factory=list)
    adds_up: bool = True

    @property
    def title(self) -> str:
        return self.measure.title if self.measure.name in MEASURES else "impurity"

    def left_out(self, length: int) -> int:
        """How many items at the end of a list go unwritten."""
        is_long = length > MOST_TERMS and not self.in_full
        self.is_shortened |= is_long
        return length - FIRST_FEW if is_long else 0

    def write(
        self, name: str, terms: Sequence[str], result: Any, places: int, redone: Any = None
    ) -> None:
        """One equation. `redone` is what its printed terms come to."""
        agrees = redone is None or _shown(redone, places) == _shown(result, places)
        self.adds_up &= agrees
        if hidden := self.left_out(len(terms) - (terms[0] == "1")):
            terms = [*terms[:-hidden], f"{terms[-1][0]} … ({hidden:,} more)"]
        pieces = [*terms[1:], f"{'=' if agrees else '≈'} {_text(result, places)}"]
        self.lines += wrapped(f"{name} = {terms[0]}", pieces, len(name) + 1)

    def mix(
        self, label: str, counts: list[float], impurity: float, places: int, classes: list[Any]
    ) -> None:
        present = np.flatnonzero(counts)
        tally = f"({counts_text(classes, counts)})"
        if hidden := self.left_out(len(present)):
            named = present[:-hidden]
            first_few = counts_text([classes[at] for at in named], [counts[at] for at in named])
            tally = f"({first_few}, … and {hidden:,} more)"
        self.lines += wrapped(f"{label}: {rows_text(sum(counts))}", [tally], 4)
        if self.measure is MEASURES["gini"]:
            kept = [each for each in counts if each or len(counts) <= MOST_CLASSES_IN_FULL]
            terms = _signed("-", ["1", *(f"{share}²" for share in _shares(kept))])
        elif self.measure is MEASURES["entropy"]:
            terms = _entropy_terms(counts)
        elif self.measure is MEASURES["error_rate"]:
            terms = [f"1 - {count_text(max(counts))}/{count_text(sum(counts))}"]
        else:
            terms = [f"{self.measure.name}([{', '.join(map(count_text, counts))}])"]
        self.write(f"  {self.title}", terms, impurity, places)

    def spread(
        self,
        label: str,
        stats: Array,
        variance: float,
        places: int,
        centre: float,
        values: Array | None,
    ) -> None:
        weight, rows = stats[0], count_text(stats[0])
        total, squares = stats[1] + centre * weight, variance * weight
        mean, are_few = total / weight, values is not None and len(values) <= MOST_SQUARES_SHOWN

        def per_row(amount: float) -> float:
            return amount / weight

        def squares_about(middle: float) -> float:
            return float(((np.asarray(values) - middle) ** 2).sum())

        of_squares, of_mean = term_decimals(per_row, [squares], variance, places)[0], self.decimals
        if are_few:
            of_mean, _ = term_decimals(squares_about, [mean], squares, of_squares, of_mean)
        of_total, _ = term_decimals(per_row, [total], mean, of_mean)

        self.lines.append(f"{label}: {rows_text(weight)}")
        terms = [f"{_text(total, of_total)}/{rows}"]
        self.write("  mean", terms, mean, of_mean, per_row(_shown(total, of_total)))
        if values is None:
            self.lines.append(f"  squares about the mean = {_text(squares, of_squares)}")
        else:
            terms = [
                f"({number_text(value, 12)} - {bracketed(_text(mean, of_mean))})²"
                for value in (values if are_few else values[[0, -1]])
            ]
            redone = squares_about(_shown(mean, of_mean)) if are_few else None
            terms = terms if are_few else [terms[0], "...", terms[1]]
            self.write("  squares", _signed("+", terms), squares, of_squares, redone)
        terms = [f"{_text(squares, of_squares)}/{rows}"]
        self.write("  variance", terms, variance, places, per_row(_shown(squares, of_squares)))

    def totals(self, scores: Scores, steps: GainSteps, ratio: int | None) -> None:
        filled = scores.weights > 0
        weights = scores.weights[filled].tolist()
        children = [_text(each, steps.children) for each in scores.impurities[filled].tolist()]
        terms = [
            f"{share} × {bracketed(impurity)}"
            for share, impurity in zip(_shares(weights), children, strict=True)
        ]
        redone = np.average(list(map(float, children)), weights=weights)
        self.lines.append("")
        name = f"Weighted {self.title}"
        self.write(name, _signed("+", terms), scores.weighted, steps.terms, redone)

        before, weighted = (_text(each, steps.terms) for each in (scores.before, scores.weighted))
        drop, redone = f"{before} - {bracketed(weighted)}", float(before) - float(weighted)
        sizes = [*weights, float(scores.missing)]
        if scores.missing:
            drop = f"{_shares([sum(weights), sizes[-1]])[0]} × ({drop})"
            redone *= sum(weights) / sum(sizes)
        self.write("Gain", [drop], scores.gain, steps.gain, redone)
        if ratio is not None:
            self.write("Split info", _entropy_terms(sizes), scores.split_info, steps.gain)
            gain, information = (_text(n, steps.gain) for n in (scores.gain, scores.split_info))
            if float(information):
                terms, redone = [f"{gain} / {information}"], float(gain) / float(information)
                self.write("Gain ratio", terms, scores.gain_ratio, ratio, redone)
