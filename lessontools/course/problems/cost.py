"""The break-even threshold from two costs, and what it does with a tree's five leaves."""

from collections.abc import Iterator
from itertools import combinations

import numpy as np

from lessontools.core.table import Array
from lessontools.course.problems.conventions import NO_TIES, PROPORTIONS
from lessontools.course.problems.dice import Dice
from lessontools.course.problems.problem import (
    A_COUNT,
    CLASSES,
    EXACT,
    MARGIN,
    TOLERANCE,
    Grid,
    Part,
    Problem,
    Working,
    slip,
)
from lessontools.course.problems.settings import Setting
from lessontools.views.digits import short_text

ROWS, LEAVES = 100, "ABCDE"
# A miss, then a false alarm. One is at least twice the other, and usually it is the miss.
PRICES = [(dear, cheap) for cheap, dear in combinations(range(2, 16), 2) if dear >= 2 * cheap]


def draws(dice: Dice, setting: Setting) -> Iterator[Problem]:
    miss, alarm = dice.pick(PRICES)[:: 1 if dice.chance(0.7) else -1]
    even = alarm / (alarm + miss)
    while True:
        sizes = np.array(dice.sizes(ROWS, len(LEAVES), least=10))
        yes = np.array([dice.between(1, size - 1) for size in sizes.tolist()])
        p = yes / sizes
        is_clear = min(abs(p - even).min(), abs(p - 0.5).min()) >= MARGIN
        called, at_half = (p > even).sum(), (p > 0.5).sum()
        if is_clear and called in (2, 3) and at_half != called and 0 < at_half < len(LEAVES):
            yield _problem(setting, sizes - yes, yes, miss, alarm)


def _problem(setting: Setting, no: Array, yes: Array, miss: int, alarm: int) -> Problem:
    p, even = yes / (no + yes), alarm / (alarm + miss)

    def counts(t: float) -> tuple[int, int, int]:
        return int(yes[p > t].sum()), int(yes[p <= t].sum()), int(no[p > t].sum())

    def cost(t: float) -> int:
        _, missed, alarms = counts(t)
        return miss * missed + alarm * alarms

    found, missed, alarms = counts(even)
    precision = found / (found + alarms)
    a_half = "That is for a threshold of a half, which suits equal costs."
    upside_down = "The dearer a miss is, the lower the threshold should be."

    def work() -> Working:
        return [
            f"break-even threshold = {alarm} / ({alarm} + {miss}) = {short_text(even)}",
            Grid.of(
                ["leaf", "p", "called", "mistakes"],
                (
                    [
                        leaf,
                        f"{b}/{a + b} = {short_text(share)}",
                        *(
                            ["yes", f"false alarms: {a}"]
                            if share > even
                            else ["no", f"missed: {b}"]
                        ),
                    ]
                    for leaf, a, b, share in zip(LEAVES, no, yes, p, strict=True)
                ),
            ),
            f"precision = {found} / ({found} + {alarms}) = {short_text(precision)}",
            f"cost = {miss} × {missed} + {alarm} × {alarms} = {cost(even)}",
        ]

    return Problem(
        f"{setting.story(ROWS)} A tree sorts them into five leaves. A row is called yes when its "
        "leaf's share of yes is above a threshold. Right decisions cost nothing.",
        (
            Grid.of(
                ["leaf", *LEAVES],
                (
                    [f"{setting.target}: {name}", *row]
                    for name, row in zip(CLASSES, (no, yes), strict=True)
                ),
            ),
            Grid.of(
                ["mistake", "cost"],
                [["a miss (a yes called no)", miss], ["a false alarm (a no called yes)", alarm]],
            ),
        ),
        (
            Part(
                "What is the break-even threshold?",
                even,
                TOLERANCE,
                slips=[
                    slip(1 - even, upside_down),
                    slip(alarm / miss, "Divide by the sum of the two costs."),
                    slip(0.5, "A half is right only when the two mistakes cost the same."),
                ],
            ),
            Part(
                "What is the precision at the break-even threshold?",
                precision,
                TOLERANCE,
                slips=[
                    slip(
                        found / (found + missed), "That is recall. Divide by the rows called yes."
                    ),
                    slip(1 - precision, "That is the share of the alarms that are false."),
                    slip(yes[p > 0.5].sum() / (no + yes)[p > 0.5].sum(), a_half),
                    slip(1 - (missed + alarms) / ROWS, "That is accuracy, over all the rows."),
                    slip(found, A_COUNT),
                ],
            ),
            Part(
                "What do the mistakes on these rows cost in all, at the break-even threshold?",
                cost(even),
                EXACT,
                slips=[
                    slip(cost(0.5), a_half),
                    slip(cost(1 - even), upside_down),
                    slip(alarm * missed + miss * alarms, "The two costs are the wrong way round."),
                    slip(missed + alarms, "That counts the mistakes. Multiply each by its cost."),
                ],
            ),
        ),
        main=2,
        work=work,
        conventions=("The positive class is yes.", NO_TIES, PROPORTIONS),
    )
