"""Chapter 2: measuring a mix."""

import numpy as np

import lessontools as lt
from lessontools.course import kinds
from lessontools.course.kinds import Exercise, Mistake


def check_1() -> Exercise:
    """The Gini impurity of 5, 3 and 2 flowers."""
    return kinds.impurity_of(np.repeat(["setosa", "versicolor", "virginica"], [5, 3, 2]), "gini")


def check_2() -> Exercise:
    """The entropy of counts 4, 2, 1 and 1."""
    uniform = Mistake(np.log2(4), "four equally likely classes", "Weight each by its proportion.")
    return kinds.impurity_of(np.repeat(["a", "b", "c", "d"], [4, 2, 1, 1]), "entropy").also(uniform)


def check_3() -> Exercise:
    """The weighted Gini of bill <= 60."""
    X, y = lt.load("churn")
    return kinds.score_of(X, y, "bill <= 60", "weighted", "gini")


def check_4() -> Exercise:
    """The weighted entropy of a question about sepal width, and whether it beats the petals'."""
    X, y = lt.load("iris")
    sepals = kinds.score_of(X, y, "sepal width (cm) <= 3", "weighted", "entropy")
    petals = kinds.score_of(X, y, "petal length (cm) <= 2.45", "weighted", "entropy")
    better = kinds.Choice(
        sepals.key < petals.key,
        "The better question leaves less entropy.",
        phrases=(
            "better",
            r"petals?(?: \w+)? (?:is|are) better|worse",
        ),
    )
    return kinds.TwoParts(sepals, better)
