"""Chapter 3: the best split."""

import pandas as pd

import lessontools as lt
from lessontools.course import kinds
from lessontools.course.kinds import Exercise

SUN = pd.DataFrame({"sun": [2, 3, 5, 6, 8, 9]})
FLOWERED = ["no", "no", "yes", "no", "yes", "no"]


def check_1() -> Exercise:
    """The Gini gain of sun <= 7 on the seedlings."""
    return kinds.score_of(SUN, FLOWERED, "sun <= 7", "gain", "gini")


def check_2() -> Exercise:
    """The best threshold for the seedlings."""
    return kinds.BestSplit(SUN, FLOWERED, "sun")


def check_3() -> Exercise:
    """The best question about the irises' sepals."""
    flowers, species = lt.load("iris")
    return kinds.BestSplit(flowers.filter(like="sepal"), species)
