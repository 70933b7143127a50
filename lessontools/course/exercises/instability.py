"""Chapter 14: instability and limits."""

import numpy as np

import lessontools as lt
from lessontools.course import kinds
from lessontools.course.kinds import Exercise, Mistake


def check_1() -> Exercise:
    """Where a cut between 4 and 36 falls after taking square roots."""
    values = np.array([4, 36])
    cut = float(np.sqrt(values).mean())
    slips = [
        Mistake(values.mean(), "the old midpoint", "The tree now sees only the square roots."),
        Mistake(cut, "the threshold as a square root", "Turn it back into the original units."),
        Mistake(np.sqrt(values.prod()), "the cut after a logarithm", "Use square roots here."),
    ]
    return kinds.Number(cut**2, "Take the midpoint of the roots, then undo the root.", slips)


def check_2() -> Exercise:
    """The Gini of nine honest payments and two frauds of weight 6, and the leaf's class."""
    honest, frauds, weight = 9, 2, 6

    def gini(first: int, second: int) -> float:
        return lt.gini(["honest"] * first + ["fraud"] * second)

    impurity = kinds.from_counts([[honest, frauds * weight]], "impurity", "gini").also(
        Mistake(gini(honest, frauds), "no weights", "Count each fraud six times."),
        Mistake(gini(honest * weight, frauds), "the wrong class weighted", "Weight the frauds."),
    )
    weights = {"honest": honest, "fraud": frauds * weight}
    hint = "A leaf predicts the class with the most weight, not the most rows."
    heavier = kinds.Choice(max(weights, key=weights.__getitem__), hint, among=list(weights))
    return kinds.TwoParts(impurity, heavier)


def check_3() -> Exercise:
    """The customers whose absence takes the churn stump's cut above 100."""
    X, y = lt.load("churn")
    stump = lt.CARTClassifier(max_depth=1)
    cuts = {who: stump.fit(X.drop(who), y.drop(who)).tree_.threshold[0] for who in X.index}
    usual = stump.fit(X, y).tree_.threshold[0]
    moved = [who for who, cut in cuts.items() if cut != usual]
    slip = Mistake(moved, "every change of cut", "Keep only the cuts above 100.")
    hint = "Drop the customer from both X and y before you fit."
    return kinds.AllOf([who for who, cut in cuts.items() if cut > 100], hint, [slip], list(X.index))
