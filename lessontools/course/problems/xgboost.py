"""One split of an XGBoost classifier: a leaf's value, the gain, and whether it pays γ."""

from collections.abc import Iterator

import numpy as np

from lessontools.core.table import Array
from lessontools.course.problems.candidates import SortedColumn
from lessontools.course.problems.conventions import NO_TIES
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
from lessontools.studies.boosting import leaf_value, similarity, split_gain
from lessontools.views.digits import short_text
from lessontools.views.precision import term_decimals

ROWS = 6
LEAST_GAIN, CLEAR_OF_GAMMA = 0.5, 0.1


def draws(dice: Dice, setting: Setting) -> Iterator[Problem]:
    while True:
        column, cut, brake = dice.pick(setting.numbers), dice.between(1, 3), dice.between(1, 3)
        is_left = np.arange(ROWS) <= cut
        y = np.array([dice.chance(0.2 if left == column.rising else 0.8) for left in is_left])
        p = np.array([dice.between(2, 8) / 10 for _ in range(ROWS)])
        sums = np.stack([p - y, p * (1 - p)]) @ np.stack([is_left, ~is_left], axis=1)
        sums = sums.round(2)  # exact, since each p has one decimal
        gain = float(split_gain(sums[0], sums[1], brake))
        price = round(gain + dice.pick([-1, 1]) * dice.between(2, 4) / 10, 1)
        if gain >= LEAST_GAIN and abs(gain - price) >= CLEAR_OF_GAMMA:
            cuts = SortedColumn.draw(dice, column, ROWS)
            yield _problem(setting, cuts, cut, y, p, sums, brake, price)


def _problem(
    setting: Setting,
    cuts: SortedColumn,
    cut: int,
    y: Array,
    p: Array,
    sums: Array,
    brake: int,
    price: float,
) -> Problem:
    g, h = sums
    value, gain = leaf_value(g[0], h[0], brake), float(split_gain(g, h, brake))
    counts = np.array([cut + 1, ROWS - cut - 1])
    no_brake, by_rows = "That leaves out λ.", "That counts rows. Add up h = p(1 − p) instead."

    def work() -> Working:
        all_g, all_h = np.append(g, g.sum()), np.append(h, h.sum())
        similar = similarity(all_g, all_h, brake).tolist()
        places = term_decimals(lambda a, b, c: a + b - c, similar, gain, 4)[0]
        terms = [short_text(each, places) for each in similar]
        return [
            Grid.of(
                ["row", *map(str, range(1, ROWS + 1))],
                [["g = p − y", *(p - y)], ["h = p(1 − p)", *(p * (1 - p))]],
            ),
            Grid.of(
                ["node", "Σg", "Σh", f"(Σg)² / (Σh + {brake})"],
                zip(["left", "right", "parent"], all_g, all_h, terms, strict=True),
            ),
            f"left leaf = -({short_text(g[0])}) / ({short_text(h[0])} + {brake}) = "
            f"{short_text(value)}",
            "gain = {} + {} - {} = ".format(*terms) + short_text(gain),
            f"That is {'more' if gain > price else 'less'} than γ = {short_text(price)}, so the "
            f"split is {'kept' if gain > price else 'not kept'}.",
        ]

    classes = [CLASSES[each] for each in y.tolist()]
    return Problem(
        f"{setting.story(ROWS)} So far, XGBoost gives each row the probability `p` of yes. Its "
        f"next tree tries `{cuts.sides(cut)[0]}`, with log loss and λ = {brake}. Leaves may be "
        "of any size.",
        (
            Grid.of(
                ["row", cuts.name, setting.target, "p"],
                zip(range(1, ROWS + 1), cuts.values, classes, p, strict=True),
            ),
        ),
        (
            Part(
                f"What is the value of the leaf with `{cuts.sides(cut)[0]}`, before the learning "
                "rate?",
                value,
                TOLERANCE,
                slips=[
                    slip(-value, "The step goes against the gradient, g = p − y."),
                    slip(leaf_value(g[0], h[0]), no_brake),
                    slip(leaf_value(g[0], counts[0], brake), by_rows),
                    slip(leaf_value(g[1], h[1], brake), "That is the other leaf."),
                ],
            ),
            Part(
                "What is the split's gain, as XGBoost prints it (with no factor of a half)?",
                gain,
                TOLERANCE,
                slips=[
                    slip(split_gain(g, h, 0), no_brake),
                    slip(split_gain(g, counts, brake), by_rows),
                    slip(similarity(g, h, brake).sum(), "Subtract the parent's similarity."),
                    slip(gain / 2, "The paper has that half. The program does not."),
                ],
            ),
            Part.among(
                f"With γ = {short_text(price)}, is the split kept?",
                CLASSES[gain > price],
                CLASSES,
                "A split is kept if its gain is at least γ.",
            ),
        ),
        main=1,
        work=work,
        conventions=(
            "The positive class is yes.",
            "Gain has no factor of a half, and γ is not subtracted from it.",
            "There is no L1 penalty.",
            NO_TIES,
        ),
    )
