"""The best threshold for a numeric target, by variance."""

from collections.abc import Iterator
from itertools import chain
from statistics import fmean, median

import numpy as np

from lessontools.core.scorer import score
from lessontools.core.table import Array
from lessontools.course.mistakes import stats_of
from lessontools.course.problems.candidates import SortedColumn, both_sides
from lessontools.course.problems.conventions import NO_TIES
from lessontools.course.problems.dice import Dice
from lessontools.course.problems.problem import (
    Grid,
    Part,
    Problem,
    Sums,
    Working,
    clear_winner,
    slip,
)
from lessontools.course.problems.settings import Setting
from lessontools.views.digits import short_text

ROWS, VALUES = 7, 5
TOLERANCE = 0.05  # squaring a rounded mean of 40 costs up to 0.04
MARGIN = 1.0


def draws(dice: Dice, setting: Setting) -> Iterator[Problem]:
    while True:
        level, groups = dice.between(7, 12), []
        for size in dice.sizes(ROWS, VALUES):
            groups.append([level + dice.between(-2, 2) for _ in range(size)])
            level += dice.between(1, 6)
        sides = both_sides([stats_of(ys) for ys in groups])
        scores = score(sides, "variance")
        best = clear_winner(scores.gain, MARGIN)
        if best is not None and scores.impurities[:, best].all():
            yield _problem(dice, setting, groups, sides, best)


def _problem(
    dice: Dice, setting: Setting, groups: list[list[int]], sides: Array, best: int
) -> Problem:
    cuts, scores = SortedColumn.draw(dice, setting.numbers[0], VALUES), score(sides, "variance")
    leaves = [list(chain(*groups[: best + 1])), list(chain(*groups[best + 1 :]))]
    side = dice.between(0, 1)
    # Just beyond the rows, where a tree is flat. But nobody books for 0 guests.
    new = max(cuts.values[-side] + (1 if side else -1), min(cuts.values[0], 1))
    leaf = leaves[side]

    def work() -> Working:
        columns = (cuts.thresholds, *scores.weights, *scores.impurities, scores.weighted)
        return [
            "Sort the rows. The candidates lie halfway between neighbouring values.",
            Grid.of(
                ["t", "left n", "right n", "left variance", "right variance", "weighted"],
                zip(*columns, strict=True),
            ),
            f"The lowest weighted variance belongs to `{cuts.sides(best)[0]}`.",
            Sums.of(sides[best], cuts.sides(best), "variance", targets=list(map(np.array, leaves))),
            f"A row with {cuts.name} = {new} has {cuts.sides(best)[side]}, so it gets that leaf's "
            f"mean: ({' + '.join(map(str, leaf))})/{len(leaf)} = {short_text(fmean(leaf))}.",
        ]

    return Problem(
        f"A tree of one question is to predict `{setting.quantity}` from this made-up record of "
        f"{ROWS} {setting.rows}. Candidate thresholds lie halfway between neighbouring values. "
        "A variance divides by n.",
        (cuts.table(dice, setting.quantity, groups),),
        (
            Part.scored(
                f"What is the variance of `{setting.quantity}` over all {ROWS} rows?",
                sides[best].sum(axis=0),
                "impurity",
                "variance",
                TOLERANCE,
            ),
            cuts.ask_for(best, "variance"),
            Part.scored(
                "What weighted variance does the best threshold leave?",
                sides[best],
                "weighted",
                "variance",
                TOLERANCE,
            ),
            Part(
                f"What does the tree predict for `{cuts.name} = {new}`?",
                fmean(leaf),
                TOLERANCE,
                slips=[
                    slip(
                        fmean(leaves[1 - side]), "That is the other leaf. Ask the question again."
                    ),
                    slip(fmean(chain(*groups)), "That is the mean of all the rows, not of a leaf."),
                    *([slip(median(leaf), "That is a median, not a mean.")] if leaf[2:] else []),
                ],
            ),
        ),
        main=2,
        work=work,
        conventions=("The criterion is squared error.", NO_TIES),
    )
