"""Chapter 11: missing values."""

import numpy as np
import pandas as pd

import lessontools as lt
from lessontools.course import kinds
from lessontools.course.kinds import Exercise, Mistake
from lessontools.course.mistakes import right_value


def check_1() -> Exercise:
    """C4.5's churn share for a customer with a high bill and no tenure."""
    X, y = lt.load("churn")
    X = X.assign(bill=X["bill"].mask(X.index.isin(["B", "H"])))
    customers = pd.DataFrame({"tenure": [np.nan, 1, 60], "bill": 90})
    share, new, old = lt.C45Classifier(prune=False).fit(X, y).predict_proba(customers)[:, 1]
    slips = [
        Mistake((new + old) / 2, "half down each branch", "Share the row by the leaves' weights."),
        Mistake(new, "the heavier branch alone", "C4.5 sends the row down both."),
        Mistake(1 - share, "the share who stay", "Count the weight that churns."),
    ]
    return kinds.Number(share, "Average the two leaves below the tenure question.", slips)


def check_2() -> Exercise:
    """The weighted Gini of a split, with two gaps on their better side."""
    known = np.array([[5, 1], [2, 4]])
    sides = [known + np.outer(side, [0, 2]) for side in np.eye(2, dtype=int)]
    better, worse = sorted(sides, key=lambda split: right_value(split, "weighted"))
    return kinds.from_counts(better, "weighted", "gini").also(
        Mistake(
            right_value(worse, "weighted"), "the worse side", "Score both, and take the lower."
        ),
        Mistake(right_value(known, "weighted"), "the gaps left out", "Add them to one child."),
    )


def check_3() -> Exercise:
    """How often sex agrees with Adult's root question, and whether that is enough."""
    X, y = lt.load("adult")
    couple, male = X["relationship"].isin(["Husband", "Wife"]), X["sex"] == "Male"
    agreement, with_class = (male == couple).mean(), (male == (y == ">50K")).mean()
    slips = [
        Mistake(1 - agreement, "the share that disagrees", "Count the rows that go the same way."),
        Mistake(with_class, "agreement with the class", "A surrogate mimics the question."),
        kinds.count_for_share((male == couple).sum()),
        Mistake((male & couple).mean(), "only the two yeses", "Two noes agree as well."),
    ]
    larger = max(couple.mean(), 1 - couple.mean())
    return kinds.TwoParts(
        kinds.Number(agreement, "Compare the two questions' answers, row by row.", slips),
        kinds.Choice(
            agreement > larger,
            "It must beat sending every row down the larger branch.",
            phrases=("worth keeping|keep", "drop|discard"),
        ),
    )
