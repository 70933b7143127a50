"""The out-of-bag vote of five bagged trees."""

from collections.abc import Iterator

import numpy as np

from lessontools.core.table import Array
from lessontools.course.problems.conventions import NO_TIES, PROPORTIONS
from lessontools.course.problems.dice import Dice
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

# Each row is left out by an odd number of trees, so no vote is level. That is 37% of the pairs.
VOTERS = [3] * 5 + [1] * 7
ROWS, TREES = len(VOTERS), 5


def draws(dice: Dice, setting: Setting) -> Iterator[Problem]:
    out = np.zeros((TREES, ROWS), dtype=bool)
    while not all(3 <= left_out <= 5 for left_out in out.sum(axis=1)):
        out = dice.shuffled(VOTERS) > np.array([dice.shuffled(range(TREES)) for _ in VOTERS]).T
    while True:
        yes = dice.between(5, 7)
        truth = np.array(dice.shuffled([1] * yes + [0] * (ROWS - yes)))
        # A fully grown tree is right about the rows it drew.
        errs = np.array([[dice.chance(0.33) for _ in range(ROWS)] for _ in range(TREES)])
        votes = truth ^ (out & errs)
        disputed = np.flatnonzero((votes * out).sum(axis=0) % out.sum(axis=0))
        if len(disputed) and (2 * (out & errs).sum(axis=0) > out.sum(axis=0)).sum() <= 5:
            yield _problem(dice, setting, out, truth, votes, dice.pick(disputed.tolist()))


def _problem(
    dice: Dice, setting: Setting, out: Array, truth: Array, votes: Array, row: int
) -> Problem:
    drawn = [(np.flatnonzero(~each) + 1).tolist() for each in out]
    samples = [sorted(bag + [dice.pick(bag) for _ in range(ROWS - len(bag))]) for bag in drawn]
    voters, yeses = out.sum(axis=0), (votes * out).sum(axis=0)
    verdict = (2 * yeses > voters).astype(int)
    hits, tree = int((verdict == truth).sum()), dice.between(0, TREES - 1)
    share, everyone = yeses[row] / voters[row], votes.mean(axis=0)
    names = [f"T{number + 1}" for number in range(TREES)]
    not_all = "That lets every tree vote. Only the trees that never drew a row may vote on it."

    def work() -> Working:
        left_out = ", ".join(map(str, np.flatnonzero(out[tree]) + 1))
        return [
            f"{names[tree]} never drew rows {left_out}: that is {out[tree].sum()} rows.",
            Grid.of(
                ["row", "left out by", "their votes", "majority", "true"],
                (
                    [
                        n + 1,
                        ", ".join(names[each] for each in np.flatnonzero(out[:, n])),
                        ", ".join(CLASSES[vote] for vote in votes[out[:, n], n]),
                        CLASSES[verdict[n]],
                        CLASSES[truth[n]],
                    ]
                    for n in range(ROWS)
                ),
            ),
            f"Row {row + 1}: share of yes = {yeses[row]}/{voters[row]} = {short_text(share)}",
            f"out-of-bag accuracy = {hits}/{ROWS} = {short_text(hits / ROWS)}",
        ]

    return Problem(
        f"{setting.story(ROWS)} Bagging grew {TREES} trees on them. The tables "
        "give the rows that each tree drew, and what each tree predicts for each row.",
        (
            Grid.of(
                ["tree", "rows drawn"],
                zip(names, (", ".join(map(str, sample)) for sample in samples), strict=True),
            ),
            Grid.of(
                ["row", *names, setting.target],
                ([n + 1, *(CLASSES[c] for c in (*votes[:, n], truth[n]))] for n in range(ROWS)),
            ),
        ),
        (
            Part(
                f"How many rows are out of bag for tree {names[tree]}?",
                int(out[tree].sum()),
                EXACT,
                slips=[slip(len(drawn[tree]), "That is how many different rows it drew.")],
            ),
            Part(
                f"What share of the out-of-bag votes on row {row + 1} is for yes?",
                float(share),
                TOLERANCE,
                slips=[
                    slip(everyone[row], not_all),
                    slip(1 - share, "That is the share for no."),
                    slip(yeses[row] / TREES, "Divide by the trees that may vote, not by all five."),
                    slip(yeses[row], A_COUNT),
                ],
            ),
            Part(
                "What is the out-of-bag accuracy of the majority vote, as a share of the rows?",
                hits / ROWS,
                TOLERANCE,
                slips=[
                    slip(((everyone > 0.5) == truth).mean(), not_all),
                    slip(1 - hits / ROWS, "That is the share that the vote gets wrong."),
                    slip((votes == truth)[out].mean(), "Take each row's majority, then score it."),
                    slip(hits, A_COUNT),
                ],
            ),
        ),
        main=2,
        work=work,
        conventions=("Each tree has one vote.", NO_TIES, PROPORTIONS),
    )
