"""Chapter 9: ID3 by hand."""

from math import log

import pandas as pd

import lessontools as lt
from lessontools.course import kinds
from lessontools.course.kinds import Exercise, Mistake


def _gains(X: pd.DataFrame, y: pd.Series) -> pd.Series:
    table = lt.split_table(X, y, criterion="entropy", categorical="multiway")
    return table.set_index("feature")["gain"]


def check_1() -> Exercise:
    """The channel's information gain among the tickets of high priority."""
    X, y = lt.load("tickets")
    high = X["priority"] == "high"
    return kinds.score_of(X[high], y[high], "channel", "gain", "entropy").also(
        Mistake(_gains(X, y)["channel"], "the gain at the root", "Use only the high priorities."),
        Mistake(lt.entropy(y), "the whole table's entropy", "Start from this node's own entropy."),
    )


def check_2() -> Exercise:
    """The expected gain of a five-valued noise column, on 60 rows of three classes."""
    values, classes, rows = 5, 3, 60
    per_wobble = 1 / (2 * rows * log(2))
    expected = (values - 1) * (classes - 1) * per_wobble
    slips = [
        Mistake(values * classes * per_wobble, "m times K", "Take one from each first."),
        Mistake((values - 1) * per_wobble, "two classes", "This node has three."),
        Mistake(expected * log(2), "a gain in natural units", "Divide by ln 2 to get bits."),
    ]
    return kinds.Number(expected, "Use (m − 1)(K − 1) / (2 n ln 2).", slips)


def check_3() -> Exercise:
    """ID3's next two questions on Car, for the safest and roomiest cars."""
    X, y = lt.load("car")
    safe = X["safety"] == "high"
    first = _gains(X[safe], y[safe]).idxmax()
    roomy = safe & (X[first] == "more")
    features = [first, _gains(X[roomy], y[roomy]).idxmax()]
    slip = Mistake(features[::-1], "the two swapped", "Start with the one nearer the root.")
    return kinds.InOrder(
        features, "Take the highest gain, then repeat on those rows.", [slip], among=list(X)
    )
