"""The first round of weakest-link pruning, and the start of the second."""

from collections.abc import Iterator

import numpy as np

from lessontools.core.pruning import effective_alphas
from lessontools.core.table import Array
from lessontools.core.tree import Tree
from lessontools.course.mistakes import Mistake
from lessontools.course.problems.conventions import GINI_SCALE, NO_TIES
from lessontools.course.problems.dice import Dice
from lessontools.course.problems.planting import LETTERS, ROWS, boxes, counted, plant
from lessontools.course.problems.problem import (
    Grid,
    Part,
    Problem,
    Working,
    clear_winner,
    slip,
)
from lessontools.course.problems.settings import Setting
from lessontools.views.digits import short_text

TOLERANCE = 0.002  # risks and alphas are small numbers
MARGIN = 0.008


def draws(dice: Dice, setting: Setting) -> Iterator[Problem]:
    while True:
        tree = plant(dice, setting, pure_leaves=2)
        inner = np.flatnonzero(~tree.is_leaf)
        alphas = effective_alphas(tree, ~tree.is_leaf)
        lowest = clear_winner(-alphas[inner], MARGIN)
        if lowest and round(alphas[inner[lowest]], 9) >= MARGIN:  # never the root
            yield _problem(setting, tree, alphas, int(inner[lowest]))


def _leaves(tree: Tree, splits: Array, node: int) -> list[int]:
    if not splits[node]:
        return [node]
    return [leaf for child in tree.children(node) for leaf in _leaves(tree, splits, child)]


def _alpha_line(tree: Tree, splits: Array, node: int, alpha: float) -> str:
    risks = [short_text(tree.risk[leaf]) for leaf in _leaves(tree, splits, node)]
    saved = f"{short_text(tree.risk[node])} − ({' + '.join(risks)})"
    return (
        f"effective alpha of {LETTERS[node]} = ({saved})/({len(risks)} − 1) = {short_text(alpha)}"
    )


def _alpha_slips(tree: Tree, splits: Array, node: int, alpha: float) -> list[Mistake]:
    leaves = len(_leaves(tree, splits, node))
    saved = alpha * (leaves - 1)
    return [
        slip(saved, "That is the risk that the subtree saves. Divide by the leaves that it adds."),
        slip(saved / leaves, "The cut leaves one leaf behind, so divide by the leaves less one."),
        slip(alpha * ROWS, "A risk weighs impurity by the share of the rows, not by their number."),
    ]


def _problem(setting: Setting, tree: Tree, alphas: Array, weakest: int) -> Problem:
    splits = ~tree.is_leaf
    inner = np.flatnonzero(splits).tolist()
    node = tree.path(tree.levels[3][0])[1]  # the one with three leaves
    pruned = splits & (np.arange(tree.node_count) != weakest)
    later = float(effective_alphas(tree, pruned)[0])
    links = [LETTERS[each] for each in inner]
    stronger = "Another node has a lower effective alpha. Work it out for all four."

    def work() -> Working:
        return [
            f"G = 1 − (no/n)² − (yes/n)², and risk = G × n/{ROWS}.",
            Grid.of(
                ["node", "no", "yes", "n", "G", "risk"],
                zip(LETTERS, *tree.counts.T, tree.n_rows, tree.impurity, tree.risk, strict=True),
            ),
            *(_alpha_line(tree, splits, each, alphas[each]) for each in inner),
            f"{LETTERS[weakest]} has the lowest, so it becomes a leaf. Then:",
            _alpha_line(tree, pruned, 0, later),
        ]

    return Problem(
        f"{setting.story(ROWS)} This tree was grown on them, and each node counts its rows by "
        f"class. A node's risk is its Gini impurity times its share of the {ROWS} rows.",
        (boxes(tree, lambda each: [LETTERS[each], *counted(tree, each)]),),
        (
            Part(
                f"What is the risk of node {LETTERS[node]}, taken as a leaf?",
                float(tree.risk[node]),
                TOLERANCE,
                slips=[
                    slip(
                        tree.impurity[node], "That is its impurity. Weigh it by its share of rows."
                    ),
                    slip(
                        tree.risk[node] * ROWS, "Weigh by the share of the rows, not their number."
                    ),
                    slip(tree.counts[node].min() / ROWS, "That counts errors. Use Gini impurity."),
                ],
            ),
            Part(
                f"What is the effective alpha of node {LETTERS[node]} in this tree?",
                float(alphas[node]),
                TOLERANCE,
                slips=[
                    *_alpha_slips(tree, splits, node, alphas[node]),
                    slip(
                        tree.decrease[node], "Compare the node with its leaves, not its children."
                    ),
                ],
            ),
            Part.among("Which node is the weakest link?", LETTERS[weakest], links, stronger),
            Part(
                "Once that link is cut, what is the effective alpha of the root, A?",
                later,
                TOLERANCE,
                slips=[
                    slip(alphas[0], "That was its alpha before the cut. Its leaves have changed."),
                    *_alpha_slips(tree, pruned, 0, later),
                ],
            ),
        ),
        main=1,
        work=work,
        conventions=(GINI_SCALE, NO_TIES),
    )
