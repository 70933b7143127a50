"""Chapter 6: overfitting."""

import numpy as np
import pandas as pd
from sklearn.model_selection import StratifiedKFold, cross_val_score

import lessontools as lt
from lessontools.course import kinds
from lessontools.course.kinds import Exercise, Mistake


def check_1() -> Exercise:
    """The standard error of four fold scores."""
    scores = np.array([0.86, 0.88, 0.92, 0.94])
    folds, root = len(scores), np.sqrt(len(scores))
    slips = [
        Mistake(scores.std(), "the standard deviation", "A mean varies less than one fold does."),
        Mistake(scores.std() / folds, "dividing by the number of folds", "Use its square root."),
        Mistake(scores.var() / root, "a square root left out", "Undo the squaring first."),
    ]
    note = "You divided the squares by n − 1, as many books do. This one divides by n, like NumPy."
    return kinds.Number(
        scores.std() / root,
        "Start with each score's distance from the mean.",
        slips,
        accept={note: scores.std(ddof=1) / root},
        ignore=kinds.LEADING_PLUS_MINUS,
    )


def check_2() -> Exercise:
    """The one-standard-error choice from a made-up sweep on four folds."""
    leaves = [4, 8, 16, 32, 64]
    validation = pd.Series([0.82, 0.865, 0.885, 0.9, 0.89], leaves)
    std = pd.Series([0.03, 0.03, 0.02, 0.04, 0.02], leaves)
    best = int(validation.idxmax())

    def within(margin: float) -> list[int]:
        return validation.index[validation >= validation[best] - margin].tolist()

    close = within(std[best] / np.sqrt(4))
    slips = [
        Mistake(best, "the best score", "A smaller tree may be within the noise of it."),
        Mistake(min(within(std[best])), "a whole standard deviation", "Use the standard error."),
        Mistake(max(close), "the largest tree that reaches the bar", "Take the smallest."),
    ]
    return kinds.Number(min(close), "Set the bar from the best tree's own spread.", slips)


def check_3() -> Exercise:
    """A full tree's validation score when every row has a twin."""
    X, y = lt.load("moons")
    folds = StratifiedKFold(5, shuffle=True, random_state=0)

    def score(copies: int) -> float:
        stacked = pd.concat([X] * copies), pd.concat([y] * copies)
        return float(cross_val_score(lt.CARTClassifier(), *stacked, cv=folds).mean())

    slips = [
        Mistake(score(1), "one copy of the table", "Cross-validate the stacked table."),
        Mistake(1, "a twin for every row", "Use cv=folds, which shuffles, and score held rows."),
    ]
    return kinds.Number(score(2), "Stack both the points and their classes.", slips)
