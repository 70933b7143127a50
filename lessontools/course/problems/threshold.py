"""The best threshold on one column, by Gini."""

from collections.abc import Iterator

from lessontools.core.scorer import score
from lessontools.course.problems.candidates import SortedColumn, both_sides
from lessontools.course.problems.conventions import GINI_SCALE, NO_TIES
from lessontools.course.problems.dice import Dice
from lessontools.course.problems.problem import (
    Grid,
    Part,
    Problem,
    Sums,
    Working,
    clear_winner,
    mixed,
)
from lessontools.course.problems.settings import NumericColumn, Setting

ROWS, VALUES = 12, 6
REPEATS = [(1, 1, 1, 3, 3, 3), (1, 1, 2, 2, 3, 3), (1, 2, 2, 2, 2, 3)]  # rows with each value
MIXED_SIDES = 8  # of the ten that five cuts make


def draws(dice: Dice, setting: Setting) -> Iterator[Problem]:
    column = dice.pick(setting.numbers)
    while True:
        groups = []
        for position, size in enumerate(dice.shuffled(dice.pick(REPEATS))):
            yes = sum(dice.chance((position + 0.5) / VALUES) for _ in range(size))
            groups.append([size - yes, yes])
        groups = groups if column.rising else groups[::-1]
        sides = both_sides(groups)
        if mixed(sides.reshape(-1, 2).tolist()) != MIXED_SIDES:
            continue
        best = clear_winner(score(sides, "gini").gain)
        if best is not None and mixed(sides[best]) == 1:
            yield _problem(dice, setting, column, groups, best)


def _problem(
    dice: Dice, setting: Setting, column: NumericColumn, groups: list[list[int]], best: int
) -> Problem:
    cuts, sides = SortedColumn.draw(dice, column, VALUES), both_sides(groups)
    scores = score(sides, "gini")

    def work() -> Working:
        counts = ([f"{no}, {yes}" for no, yes in cut] for cut in sides.tolist())
        candidates = zip(cuts.thresholds, counts, scores.impurities.T, scores.weighted, strict=True)
        return [
            "Sort the rows. The candidates lie halfway between neighbouring values.",
            Grid.of(
                ["t", "left no, yes", "right no, yes", "left G", "right G", "weighted"],
                ([t, *both, *gini, weighted] for t, both, gini, weighted in candidates),
            ),
            f"The lowest weighted impurity belongs to `{cuts.sides(best)[0]}`.",
            Sums.of(sides[best], cuts.sides(best), "gini"),
        ]

    return Problem(
        f"{setting.story(ROWS)} Candidate thresholds lie halfway between neighbouring values.",
        (cuts.table(dice, setting.target, [["no"] * no + ["yes"] * yes for no, yes in groups]),),
        (
            cuts.ask_for(best, "Gini impurity"),
            Part.scored("What is that weighted Gini impurity?", sides[best], "weighted", "gini"),
            Part.scored(
                "What is that question's gain in Gini impurity?", sides[best], "gain", "gini"
            ),
        ),
        main=0,
        work=work,
        conventions=(GINI_SCALE, NO_TIES),
    )
