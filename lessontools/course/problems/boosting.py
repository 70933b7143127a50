"""One round of AdaBoost: a stump's error and say, a new weight, and a vote."""

from collections.abc import Iterator
from math import log, log2, log10

import numpy as np

from lessontools.core.table import Array
from lessontools.course.problems.candidates import SortedColumn
from lessontools.course.problems.conventions import PROPORTIONS
from lessontools.course.problems.dice import Dice
from lessontools.course.problems.problem import (
    CLASSES,
    TOLERANCE,
    Grid,
    Part,
    Problem,
    Working,
    slip,
)
from lessontools.course.problems.settings import Setting
from lessontools.views.digits import short_text
from lessontools.views.precision import term_decimals

ROWS, WRONG = 8, 3
WEIGHT_TOLERANCE = 0.02  # rounded odds are multiplied by up to 9


def draws(dice: Dice, setting: Setting) -> Iterator[Problem]:
    while True:
        weight = np.array([dice.between(1, 9) for _ in range(ROWS)])
        cut, wrong = dice.between(2, ROWS - 4), dice.shuffled(range(ROWS))[:WRONG]
        is_wrong, is_left = np.isin(range(ROWS), wrong), np.arange(ROWS) <= cut
        margin = np.where(is_wrong, -weight, weight)
        # As in a fitted stump, each leaf answers with its heavier class.
        if min(margin[is_left].sum(), margin[~is_left].sum()) > 0 and weight[wrong[0]] > 1:
            yield _problem(dice, setting, weight, is_wrong, cut, wrong[0])


def _problem(
    dice: Dice, setting: Setting, weight: Array, is_wrong: Array, cut: int, grown: int
) -> Problem:
    column = dice.pick(setting.numbers)
    cuts = SortedColumn.draw(dice, column, ROWS)
    says_yes = (np.arange(ROWS) > cut) == column.rising
    right, wrong = int(weight[~is_wrong].sum()), int(weight[is_wrong].sum())
    odds, total = right / wrong, right + wrong
    say = log(odds)
    voter = dice.pick([row for row in np.flatnonzero(is_wrong).tolist() if row != grown])
    before, sign = dice.pick([*range(-19, 0), *range(1, 20)]) / 10, 1 if says_yes[voter] else -1
    by_rows = "That counts rows. Add up their weights."

    def work() -> Working:
        places = term_decimals(log, [odds], say, 4)[0]
        return [
            f"The stump is wrong about rows {', '.join(map(str, np.flatnonzero(is_wrong) + 1))}. "
            f"They weigh {' + '.join(map(str, weight[is_wrong]))} = {wrong}, out of {total}.",
            f"share wrong = {wrong}/{total} = {short_text(wrong / total)}",
            f"odds = {right}/{wrong} = {short_text(odds, places)}, and say = "
            f"ln {short_text(odds, places)} = {short_text(say)}",
            f"Row {grown + 1} is wrong, so its weight becomes {weight[grown]} × {right}/{wrong} = "
            f"{short_text(weight[grown] * odds)}.",
            f"The stump answers {CLASSES[sign > 0]} for row {voter + 1}, so its total becomes "
            f"{before} {'+' if sign > 0 else '-'} {short_text(say)} = "
            f"{short_text(before + sign * say)}.",
        ]

    classes = [CLASSES[each] for each in (says_yes != is_wrong).tolist()]
    return Problem(
        f"{setting.story(ROWS)} AdaBoost has reached these weights. Its next stump answers yes if "
        f"`{cuts.sides(cut)[column.rising]}`, and otherwise no. Do not halve a say, or rescale "
        "the weights.",
        (
            Grid.of(
                ["row", cuts.name, setting.target, "weight"],
                zip(range(1, ROWS + 1), cuts.values, classes, weight, strict=True),
            ),
        ),
        (
            Part(
                "What share of the weight does the stump get wrong?",
                wrong / total,
                TOLERANCE,
                slips=[
                    slip(WRONG / ROWS, by_rows),
                    slip(right / total, "That is the share that it gets right."),
                    slip(wrong / right, "Divide by the weight of all the rows."),
                    slip(wrong, "That is a weight. The question asks for a share."),
                ],
            ),
            Part(
                "What is the stump's say?",
                say,
                TOLERANCE,
                slips=[
                    slip(log((ROWS - WRONG) / WRONG), by_rows),
                    slip(odds, "Those are the odds. The say is their natural logarithm."),
                    slip(say / 2, "Some books halve the say. This question does not."),
                    slip(log2(odds), "That logarithm is to base 2. Use ln."),
                    slip(log10(odds), "That logarithm is to base 10. Use ln."),
                    slip(-say, "Divide the right weight by the wrong, not the other way round."),
                ],
            ),
            Part(
                f"What will row {grown + 1} weigh in the next round?",
                weight[grown] * odds,
                WEIGHT_TOLERANCE,
                slips=[
                    slip(weight[grown], "Check whether the stump gets this row right."),
                    slip(weight[grown] * say, "Multiply by the odds, not by the say."),
                    slip(odds, "Those are the odds. This row does not start at a weight of one."),
                ],
            ),
            Part(
                f"The earlier stumps' votes on row {voter + 1} total {before}, with yes counted as "
                "positive. What is the total with this stump?",
                before + sign * say,
                TOLERANCE,
                slips=[
                    slip(before - sign * say, "Go by the stump's answer, not by the row's class."),
                    slip(before + sign, "A stump's vote counts by its say."),
                    slip(before + sign * odds, "A vote counts by the say, not by the odds."),
                ],
            ),
        ),
        main=1,
        work=work,
        conventions=(
            "Logarithms are natural (base e).",
            "A stump's say is its estimator weight α, and the learning rate is 1.",
            "Only misclassified rows change weight.",
            PROPORTIONS,
        ),
    )
