"""One row's Shapley value, in a tree that asks about two columns."""

from collections.abc import Iterator

import numpy as np

from lessontools.core.tree import Tree
from lessontools.course.problems.conventions import NO_SMOOTHING
from lessontools.course.problems.dice import Dice
from lessontools.course.problems.following import row_reaching
from lessontools.course.problems.planting import ROWS, boxes, counted, plant
from lessontools.course.problems.problem import TOLERANCE, Grid, Part, Problem, Working, slip
from lessontools.course.problems.settings import Setting
from lessontools.views.digits import short_text
from lessontools.views.precision import term_decimals


def draws(dice: Dice, setting: Setting) -> Iterator[Problem]:
    while True:
        deep = plant(dice, setting, pure_leaves=0)
        tree = deep.cut((deep.depth < 2) & ~deep.is_leaf)
        leaf = dice.pick(np.flatnonzero(tree.is_leaf).tolist())
        row = row_reaching(dice, setting, tree, leaf)
        if not np.isin(row[tree.feature[1]], tree.threshold):
            yield _problem(setting, tree, row, leaf)


def _problem(setting: Setting, tree: Tree, row: list[int], leaf: int) -> Problem:
    """The root asks about the `first` column, and both of its children about the `second`."""
    first, second = (tree.columns[at].name for at in tree.feature[:2])
    sides, own_side, p = tree.children(0), tree.parent[leaf], tree.value[:, 1]
    leaves = [tree.children(at)[int(row[tree.feature[at]] > tree.threshold[at])] for at in sides]
    shares = tree.weight[sides] / ROWS
    base, only_first, only_second, both = p[0], p[own_side], float(shares @ p[leaves]), p[leaf]
    early, late = only_second - base, both - only_first
    phi = float(early + late) / 2

    def share(node: int) -> str:
        return f"{tree.counts[node, 1]:.0f}/{tree.n_rows[node]}"

    def work() -> Working:
        pairs = zip(sides, leaves, strict=True)
        terms = " + ".join(f"{tree.n_rows[at]}/{ROWS} × {share(end)}" for at, end in pairs)
        estimates = base, only_first, only_second, both
        places, _ = term_decimals(lambda a, b, c, d: (c - a + d - b) / 2, estimates, phi, 4)
        v = [short_text(each, places) for each in estimates]
        return [
            Grid.of(
                ["known", "working", "estimate"],
                zip(
                    ["nothing", first, second, "both"],
                    [share(0), share(own_side), terms, share(leaf)],
                    v,
                    strict=True,
                ),
            ),
            f"`{second}` may become known first or second, so its Shapley value is "
            f"(({v[2]} − {v[0]}) + ({v[3]} − {v[1]}))/2 = {short_text(phi)}.",
        ]

    named = " and ".join(f"`{c.name} = {x}`" for c, x in zip(tree.columns, row, strict=True))
    prediction = slip(both, "That is the prediction, which needs both columns.")
    return Problem(
        f"{setting.story(ROWS)} This tree was grown on them. Explain its probability of yes for a "
        f"new row with {named}. At a question about a column that is not known, the row is shared "
        "between the branches as the training rows were.",
        (boxes(tree, lambda node: [f"{tree.n_rows[node]} rows", *counted(tree, node)]),),
        (
            Part(
                f"What is the estimate when only `{first}` is known?",
                float(only_first),
                TOLERANCE,
                slips=[
                    prediction,
                    slip(p[tree.children(own_side)].mean(), "Weigh each leaf by its rows."),
                    slip(1 - only_first, "That is the probability of no."),
                ],
            ),
            Part(
                f"What is the estimate when only `{second}` is known?",
                float(only_second),
                TOLERANCE,
                slips=[
                    prediction,
                    slip(p[leaves].mean(), "Share the row as the root shared the training rows."),
                    slip(base, "Below the root, each part of the row can answer its question."),
                ],
            ),
            Part(
                f"What is the Shapley value of `{second}`?",
                phi,
                TOLERANCE,
                slips=[
                    slip(late, "That is its step along the path. It can also come first."),
                    slip(early, "That is its step when it comes first. It can also come second."),
                    slip(early + late, "Average the two steps."),
                    slip(-phi, "A step is the estimate with the column, less the one without."),
                    slip(both - base - phi, "That belongs to the other column."),
                ],
            ),
        ),
        main=2,
        work=work,
        conventions=(
            "Estimates and Shapley values are in units of probability, not log-odds.",
            NO_SMOOTHING,
        ),
    )
