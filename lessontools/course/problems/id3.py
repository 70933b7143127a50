"""Grow a whole ID3 tree: a root, and one more question under it."""

from collections.abc import Iterator

import numpy as np

from lessontools.core.grower.growing import grow
from lessontools.core.grower.recipes import Recipe, by_gain
from lessontools.core.grower.rows import Rows
from lessontools.core.grower.runs import Search
from lessontools.core.impurity import MEASURES
from lessontools.core.scorer import score
from lessontools.core.table import Array, Column, Table, Target
from lessontools.course.problems.conventions import BASE_2, NO_TIES
from lessontools.course.problems.dice import Dice
from lessontools.course.problems.planting import boxes, counted
from lessontools.course.problems.problem import (
    CLASSES,
    Grid,
    Part,
    Problem,
    Sums,
    Working,
    clear_winner,
    mixed,
    slip,
)
from lessontools.course.problems.settings import Setting
from lessontools.views.digits import short_text

ROWS = 12
MIXED_BRANCHES = (6, 1)  # of the nine at the root, and of the losing three at the next node
TRIES = 10  # at filling in the rest of the table around one root
ID3 = Recipe(Search(MEASURES["entropy"], "multiway"), by_gain)
LOWER_GAIN = "Another column has a higher gain there. Work out the gain of each."


def draws(dice: Dice, setting: Setting) -> Iterator[Problem]:
    """The rows obey a rule: one column decides, but at one of its values a second column does."""
    root, second, idle = dice.shuffled(range(3))
    while True:
        undecided, below = dice.pick([0, 1, 1, 2]), dice.between(4, 7)
        settled = [value for value in range(3) if value != undecided]
        values = np.empty((3, ROWS), dtype=int)
        values[root] = [undecided] * below + _spread(dice, settled, ROWS - below, least=2)
        values[second, :below] = _spread(dice, [0, 1, 2], below)
        y = values[root] == settled[1]
        y[:below] = values[second, :below] >= dice.between(1, 2)
        counts = _tally(values[[root]], y)[0]
        gain = Part.scored("What is the gain of the root's question?", counts, "gain", "entropy")
        for _ in range(TRIES if gain.mistakes else 0):
            values[second, below:] = _spread(dice, [0, 1, 2], ROWS - below)
            values[idle] = _spread(dice, [0, 1, 2], below) + _spread(dice, [0, 1, 2], ROWS - below)
            top, under = _tally(values, y), _tally(values[[idle], :below], y[:below])
            shape = mixed(top.reshape(-1, 2).tolist()), mixed(under[0].tolist())
            if shape == MIXED_BRANCHES and clear_winner(score(top, "entropy").gain) == root:
                order = dice.shuffled(range(ROWS))
                new = [undecided if at == root else dice.between(0, 2) for at in range(3)]
                if new not in values.T.tolist():  # or it could be looked up without a tree
                    yield _problem(setting, values[:, order], y[order].astype(int), new, gain)
                    break


def _spread(dice: Dice, values: list[int], n: int, least: int = 1) -> list[int]:
    sizes = dice.sizes(n, len(values), least)
    return dice.shuffled(v for v, size in zip(values, sizes, strict=True) for _ in range(size))


def _tally(values: Array, y: Array) -> Array:
    """`[column, value, class]`."""
    cells = (np.arange(len(values))[:, None] * 3 + values) * 2 + y
    return np.bincount(cells.ravel(), minlength=6 * len(values)).reshape(-1, 3, 2)


def _problem(setting: Setting, values: Array, y: Array, new: list[int], gain: Part) -> Problem:
    columns = tuple(Column(each.name, each.values) for each in setting.categories)
    target = Target(setting.target, y, np.array(CLASSES))
    tree = grow(Table(columns, values.astype(float)), Rows.at_root(target), ID3)
    _, inner = np.flatnonzero(~tree.is_leaf).tolist()
    root, second, undecided = tree.feature[0], tree.feature[inner], tree.branch[inner]
    below = values[root] == undecided
    top, under = _tally(values, y), _tally(values[:, below], y[below])
    names = tuple(column.name for column in columns)
    tests = [[f"{each.name} = {value}" for value in each.values] for each in setting.categories]

    _, (leaf,), _ = tree.route(np.array(new, dtype=float)[:, None])
    predicted = str(tree.prediction[leaf])
    *some, last = (f"`{tests[column][value]}`" for column, value in enumerate(new))

    def gains(counts: Array, among: list[int]) -> Grid:
        scores = score(counts, "entropy")
        return Grid.of(
            ["column", "(no, yes) by branch", "H by branch", "weighted", "gain"],
            (
                [
                    names[column],
                    " ".join(f"({no}, {yes})" for no, yes in counts[column].tolist()),
                    ", ".join(map(short_text, scores.impurities[:, column])),
                    scores.weighted[column],
                    scores.gain[column],
                ]
                for column in among
            ),
        )

    def note(node: int) -> list[str]:
        return [str(tree.prediction[node]) if tree.is_leaf[node] else "", *counted(tree, node)]

    def work() -> Working:
        path = tree.path_text(leaf).replace(" and ", "` and `")
        return [
            f"All {ROWS} rows have H = {short_text(tree.impurity[0])}. Score each column:",
            gains(top, [0, 1, 2]),
            f"`{names[root]}` has the highest gain, so it is the root.",
            Sums.of(top[root], tests[root], "entropy"),
            f"Only the {below.sum()} rows with `{tests[root][undecided]}` are still mixed. "
            f"They have H = {short_text(tree.impurity[inner])}.",
            gains(under, [column for column in range(3) if column != root]),
            boxes(tree, note),
            f"The new row follows `{path}`, to a leaf that predicts {predicted}.",
        ]

    rows = (
        [n + 1, *(c.values[v] for c, v in zip(setting.categories, row, strict=True)), CLASSES[y[n]]]
        for n, row in enumerate(values.T.tolist())
    )
    used = "All the rows in that branch agree on this column, so it gains nothing."
    next_column = "One branch of the root is still mixed. Which column does it ask about?"
    prediction = f"What does the tree predict for {', '.join(some)} and {last}?"
    return Problem(
        f"{setting.story(ROWS)} Grow the ID3 tree, with one branch for each value of a column. "
        "Use entropy, in bits.",
        (Grid.of(["row", *names, setting.target], rows),),
        (
            Part.among("Which column does the root ask about?", names[root], names, LOWER_GAIN),
            gain,
            Part.among(next_column, names[second], names, LOWER_GAIN, slip(names[root], used)),
            Part.among(prediction, predicted, CLASSES, "Follow the row down to a pure leaf."),
        ),
        main=1,
        work=work,
        conventions=(BASE_2, NO_TIES),
    )
