"""Gini, entropy and gain, from the counts of one yes-or-no question."""

from collections.abc import Iterator

import numpy as np

from lessontools.course.problems.conventions import BASE_2, GINI_SCALE
from lessontools.course.problems.dice import Dice
from lessontools.course.problems.problem import (
    Grid,
    Part,
    Problem,
    Sums,
    Working,
)
from lessontools.course.problems.settings import Setting

ROWS = 40
LEAST_GAP = 0.3  # between the two branches' shares of yes


def draws(dice: Dice, setting: Setting) -> Iterator[Problem]:
    while True:
        sizes = dice.sizes(ROWS, 2, least=8)
        yeses = [dice.between(1, size - 1) for size in sizes]
        if yeses[1] / sizes[1] - yeses[0] / sizes[0] >= LEAST_GAP:
            counts = [[size - yes, yes] for size, yes in zip(sizes, yeses, strict=True)]
            yield _problem(dice, setting, counts)


def _problem(dice: Dice, setting: Setting, counts: list[list[int]]) -> Problem:
    column = dice.pick(setting.categories)
    # The question singles out the column's least or most favourable value.
    value, counts = dice.pick([(column.values[0], counts), (column.values[-1], counts[::-1])])
    names = [f"{column.name} = {value}", f"{column.name} != {value}"]
    total = np.sum(counts, axis=0)

    def work() -> Working:
        return [
            "With Gini impurity:",
            Sums.of(counts, names, "gini"),
            "With entropy:",
            Sums.of(counts, names, "entropy"),
        ]

    return Problem(
        f"{setting.story(ROWS)} The table counts the rows on each side of one question.",
        (Grid.of_counts(setting.target, names, counts),),
        (
            Part.scored(
                f"What is the Gini impurity G of all {ROWS} rows?", total, "impurity", "gini"
            ),
            Part.scored(
                "What is the weighted Gini impurity after the question?", counts, "weighted", "gini"
            ),
            Part.scored(
                f"What is the entropy H of all {ROWS} rows, in bits?", total, "impurity", "entropy"
            ),
            Part.scored(
                "What is the question's gain in entropy, in bits?", counts, "gain", "entropy"
            ),
        ),
        main=3,
        work=work,
        conventions=(GINI_SCALE, BASE_2),
    )
