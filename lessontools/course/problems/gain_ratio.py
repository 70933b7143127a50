"""Gain against gain ratio, for a column of three values and a column of two."""

from collections.abc import Iterator

import numpy as np

from lessontools.core.scorer import score
from lessontools.course.problems.conventions import BASE_2, NO_TIES
from lessontools.course.problems.dice import Dice
from lessontools.course.problems.problem import (
    MARGIN,
    Grid,
    Part,
    Problem,
    Sums,
    Working,
    slip,
)
from lessontools.course.problems.settings import Setting
from lessontools.views.digits import short_text

ROWS = 30
LEAST_GAIN = 0.1
BATCH = 10  # this many columns of each kind are scored at once, and then paired

Counts = list[list[int]]


def draws(dice: Dice, setting: Setting) -> Iterator[Problem]:
    # The column of three values always has the higher gain, and wins by ratio half of the time.
    winner = dice.between(0, 1)
    while True:
        yes = dice.between(10, ROWS - 10)
        threes, twos = ([_counts(dice, yes, n) for _ in range(BATCH)] for n in (3, 2))
        of_three, of_two = score(threes, "entropy"), score(twos, "entropy")
        lead = np.subtract.outer(of_three.gain, of_two.gain).round(9)
        ratio_lead = np.subtract.outer(of_three.gain_ratio, of_two.gain_ratio).round(9)
        suits = (lead >= MARGIN) & (of_two.gain.round(9) >= LEAST_GAIN)
        suits &= (-ratio_lead if winner else ratio_lead) >= MARGIN
        for i in np.flatnonzero(suits.any(axis=1)):
            if _first_parts_are_fair(threes[i]):
                for j in np.flatnonzero(suits[i])[: BATCH if winner else 1]:
                    yield _problem(dice, setting, [threes[i], twos[j]], winner)


def _first_parts_are_fair(counts: Counts) -> bool:
    """Most columns fail this, and it is quicker than making the whole problem."""
    return all(Part.scored("", counts, each, "entropy").mistakes for each in ("gain", "split_info"))


def _counts(dice: Dice, yes: int, n_values: int) -> Counts:
    """Both classes in every branch, with the share of yes rising."""
    noes, yeses = sorted(dice.sizes(ROWS - yes, n_values)), sorted(dice.sizes(yes, n_values))
    return [list(pair) for pair in zip(reversed(noes), yeses, strict=True)]


def _problem(dice: Dice, setting: Setting, counts: list[Counts], winner: int) -> Problem:
    wide, narrow = dice.shuffled(setting.categories)[:2]
    names = [
        [f"{wide.name} = {value}" for value in wide.values],
        [f"{narrow.name} = {value}" for value in narrow.values[::2]],
    ]
    columns, scores = (wide.name, narrow.name), [score(each, "entropy") for each in counts]
    ratios = [float(each.gain_ratio) for each in scores]
    loser = "Divide each column's gain by its own split information, and compare the results."

    def work() -> Working:
        return [
            Sums.of(counts[0], names[0], "entropy", gain_ratio=True),
            Sums.of(counts[1], names[1], "entropy", gain_ratio=True),
            f"`{columns[winner]}` has the higher gain ratio: {short_text(ratios[winner])} against "
            f"{short_text(ratios[1 - winner])}.",
        ]

    return Problem(
        f"{setting.story(ROWS)} The table counts the same rows twice: by `{wide.name}`, and by "
        f"`{narrow.name}`. A column has one branch for each value. Use entropy, in bits.",
        (Grid.of_counts(setting.target, names[0] + names[1], counts[0] + counts[1]),),
        (
            Part.scored(f"What is the gain of `{wide.name}`?", counts[0], "gain", "entropy"),
            Part.scored(
                f"What is the split information of `{wide.name}`?",
                counts[0],
                "split_info",
                "entropy",
            ),
            Part.among("Which column has the higher gain ratio?", columns[winner], columns, loser),
            Part.scored(
                "What is the higher of the two gain ratios?",
                counts[winner],
                "gain_ratio",
                "entropy",
                slips=[slip(ratios[1 - winner], "That is the lower of the two gain ratios.")],
            ),
        ),
        main=3,
        work=work,
        conventions=(BASE_2, NO_TIES),
    )
