"""Chapter 1: a tree is a list of questions."""

import math

import pandas as pd

import lessontools as lt
from lessontools.course import kinds
from lessontools.course.kinds import Exercise, Mistake


def check_1() -> Exercise:
    """The accuracy of asking only about wind."""
    X, y = lt.load("afternoons")
    counts = pd.crosstab(X["wind"], y)
    right = counts.max(axis=1)
    by_leaf = right / counts.sum(axis=1)
    accuracy = right.sum() / len(y)
    slips = [
        kinds.count_for_share(right.sum()),
        Mistake(
            1 - accuracy, "the share that is wrong", "Count the rows that the tree gets right."
        ),
        Mistake(by_leaf["yes"], "the windy leaf alone", "The calm afternoons count too."),
        Mistake(by_leaf["no"], "the calm leaf alone", "The windy afternoons count too."),
        Mistake(by_leaf.mean(), "an average of the two leaves", "Add up rows, then divide once."),
    ]
    return kinds.Number(
        accuracy, "Find the share of all the rows that are in their leaf's majority.", slips
    )


def check_2() -> Exercise:
    """The least depth that gives a leaf to every letter."""
    letters = 26
    depth = math.ceil(math.log2(letters))
    slips = [
        Mistake(depth - 1, "one level too few", "How many leaves does that depth allow?"),
        Mistake(depth + 1, "the leaves counted as a level", "The root is at depth 0."),
        Mistake(letters - 1, "one letter ruled out at a time", "A question can rule out half."),
        Mistake(letters // 2, "a single halving", "Keep halving until one letter is left."),
    ]
    return kinds.Number(
        depth, "Each level can double the number of leaves.", slips, ignore=kinds.LEADING_AT_LEAST
    )


def check_3() -> Exercise:
    """The training accuracy of a depth-2 tree on the irises' sepals."""
    flowers, species = lt.load("iris")
    sepals = flowers.filter(like="sepal")

    def accuracy(X: pd.DataFrame, depth: int | None) -> float:
        return float(lt.CARTClassifier(max_depth=depth).fit(X, species).score(X, species))

    slips = [
        Mistake(accuracy(flowers, 2), "a tree that saw the petals", "Fit it to `sepals`."),
        Mistake(accuracy(sepals, None), "a tree with no limit", "Set max_depth=2."),
        kinds.count_for_share(round(accuracy(sepals, 2) * len(species))),
    ]
    return kinds.Number(accuracy(sepals, 2), "Fit, predict, and compare with `species`.", slips)
