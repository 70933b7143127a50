"""One exercise of each kind, to copy from. Try `lt.check("example-1", 0.204)`."""

import numpy as np

import lessontools as lt
from lessontools.course import kinds
from lessontools.course.kinds import Exercise, Mistake


def check_1() -> Exercise:
    """The weighted Gini of bill <= 82.5 on the churn table."""
    X, y = lt.load("churn")
    return kinds.score_of(X, y, "bill <= 82.5", "weighted", "gini")


def check_2() -> Exercise:
    """The best question about the churn table."""
    return kinds.BestSplit(*lt.load("churn"))


def check_3() -> Exercise:
    """How many thresholds there are to try for the bill."""
    X, _ = lt.load("churn")
    values = X["bill"].nunique()
    slip = Mistake(values, "one threshold for each value", "A threshold needs a value each side.")
    return kinds.Number(values - 1, "Sort the bills and count the gaps.", [slip])


def check_4() -> Exercise:
    """The customers whom a tree of depth 1 gets wrong."""
    X, y = lt.load("churn")
    missed = lt.CARTClassifier(max_depth=1).fit(X, y).predict(X) != y
    return kinds.AllOf(X.index[missed], "Compare each customer with their leaf's majority.")


def check_5() -> Exercise:
    """A function from class counts to Gini impurity."""

    def matching(counts: np.ndarray) -> float:
        return ((counts / counts.sum()) ** 2).sum()

    cases = [np.array([1, 3]), *np.random.default_rng(0).integers(1, 9, (10, 3))]
    slip = Mistake(matching, "the chance that two labels match", "Gini is the chance they differ.")
    return kinds.Function(lambda counts: 1 - matching(counts), cases, mistakes=[slip])


def check_6() -> Exercise:
    """A tree of depth 2, fitted to the churn table."""
    X, y = lt.load("churn")
    slip = Mistake(lt.CARTClassifier().fit(X, y), "a tree with no limit", "Set max_depth.")
    return kinds.Model(lt.CARTClassifier(max_depth=2).fit(X, y), X, mistakes=[slip])
