"""Send new rows down a given tree."""

from collections.abc import Iterator

import numpy as np

from lessontools.core.tree import Tree
from lessontools.course.problems.conventions import NO_SMOOTHING, NO_TIES, PROPORTIONS
from lessontools.course.problems.dice import Dice
from lessontools.course.problems.planting import LETTERS, ROWS, boxes, counted, plant
from lessontools.course.problems.problem import (
    A_COUNT,
    CLASSES,
    EXACT,
    TOLERANCE,
    Grid,
    Part,
    Problem,
    Working,
    slip,
)
from lessontools.course.problems.settings import Setting
from lessontools.views.digits import short_text


def draws(dice: Dice, setting: Setting) -> Iterator[Problem]:
    while True:
        yield _problem(dice, setting, plant(dice, setting, pure_leaves=0))


def row_reaching(dice: Dice, setting: Setting, tree: Tree, leaf: int) -> list[int]:
    """Values that lead to the leaf, none of them equal to a threshold."""
    choices = [list(number.values) for number in setting.numbers]
    for node in tree.path(leaf)[1:]:
        feature, threshold = tree.feature[tree.parent[node]], tree.threshold[tree.parent[node]]
        sign = 1 if tree.branch[node] else -1
        choices[feature] = [x for x in choices[feature] if sign * (x - int(threshold)) > 0]
    return [dice.pick(values) for values in choices]


def _problem(dice: Dice, setting: Setting, tree: Tree) -> Problem:
    # One row for each leaf. Row 1 sits on the deepest threshold, and row 2 goes to another level.
    left, right = tree.levels[3].tolist()
    shallow = [node for node in tree.levels[2].tolist() if tree.is_leaf[node]]
    second, *others = dice.shuffled(shallow)
    aims = [left, second, *dice.shuffled([*others, right])]
    rows = [row_reaching(dice, setting, tree, leaf) for leaf in aims]
    deep = tree.parent[left]
    rows[0][tree.feature[deep]] = int(tree.threshold[deep])

    row, node, _ = tree.route(np.array(rows, dtype=float).T)
    reached = node[np.argsort(row)].tolist()
    predicted = tree.prediction[reached].tolist()
    truth = [each if dice.chance(0.65) else CLASSES[each == "no"] for each in predicted]
    hits = sum(a == b for a, b in zip(predicted, truth, strict=True))
    no, yes = tree.counts[reached[1]].astype(int).tolist()

    def work() -> Working:
        paths = (" → ".join(LETTERS[node] for node in tree.path(leaf)) for leaf in reached)
        return [
            Grid.of(
                ["row", "path", "predicted", "true"],
                zip(range(1, len(rows) + 1), paths, predicted, truth, strict=True),
            ),
            f"Row 1 equals the threshold at {LETTERS[deep]}, so `{tree.question(deep)}` is true.",
            f"Row 2 reaches {LETTERS[reached[1]]}, where the share of yes is {yes}/{no + yes} = "
            f"{short_text(yes / (no + yes))}.",
            f"The prediction is right for {hits} of the {len(rows)} rows.",
        ]

    return Problem(
        f"{setting.story(ROWS)} This tree was grown on them, and each leaf counts its training "
        f"rows by class. The table holds {len(rows)} new rows.",
        (
            boxes(
                tree, lambda node: [LETTERS[node], *counted(tree, node) * int(tree.is_leaf[node])]
            ),
            Grid.of(
                ["row", *(column.name for column in tree.columns), setting.target],
                ([n + 1, *rows[n], truth[n]] for n in range(len(rows))),
            ),
        ),
        (
            Part.among(
                "Which leaf does row 1 reach?",
                LETTERS[reached[0]],
                [LETTERS[leaf] for leaf in sorted(aims)],
                "Start at A, and take the branch that each answer names.",
                slip(LETTERS[right], "A value equal to the threshold answers yes to x <= t."),
            ),
            Part(
                f"What probability of `{setting.target} = yes` does the tree give row 2?",
                float(tree.value[reached[1], 1]),
                TOLERANCE,
                slips=[
                    slip(no / (no + yes), "That is the probability of no."),
                    slip(yes / no, "Those are the odds. Divide by all of the leaf's rows."),
                    slip(yes / ROWS, "Divide by the rows in the leaf, not in the whole tree."),
                    slip(float(yes > no), "That is the leaf's vote. A probability is a share."),
                    slip(yes, A_COUNT),
                ],
            ),
            Part(
                f"For how many of the {len(rows)} new rows is the tree's prediction right?",
                hits,
                EXACT,
                slips=[slip(len(rows) - hits, "That is how many it gets wrong.")],
            ),
        ),
        main=1,
        work=work,
        conventions=("A leaf predicts its majority class.", NO_TIES, NO_SMOOTHING, PROPORTIONS),
    )
