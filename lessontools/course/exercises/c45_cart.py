"""Chapter 10: C4.5 and CART."""

import numpy as np

import lessontools as lt
from lessontools.course import kinds
from lessontools.course.kinds import Exercise, Mistake


def check_1() -> Exercise:
    """The plan's gain ratio among the phone tickets."""
    X, y = lt.load("tickets")
    phone = X["channel"] == "phone"
    at_root = lt.split_table(X, y, "plan", "entropy", "multiway")["gain_ratio"].item()
    slip = Mistake(at_root, "the ratio at the root", "Use only the tickets that came by phone.")
    return kinds.score_of(X[phone], y[phone], "plan", "gain_ratio", "entropy").also(slip)


def check_2() -> Exercise:
    """The Gini gain of the best subset of four regions."""
    churners = {"north": 9, "east": 2, "south": 7, "west": 1}
    X = np.repeat(list(churners), 10)[:, None]
    y = np.concatenate([np.arange(10) < count for count in churners.values()])
    best = lt.split_table(X, y).query("best").iloc[0]
    alone = lt.split_table(X, y, categorical="equality")["gain"].max()
    apart = lt.split_table(X, y, categorical="multiway")["gain"].max()
    return kinds.from_counts([best["left_counts"], best["right_counts"]], "gain", "gini").also(
        Mistake(alone, "one region against the rest", "Score the middle cut of the order too."),
        Mistake(apart, "a branch for each region", "A subset question has two branches."),
    )


def check_3() -> Exercise:
    """The Gini gain of the best subset of education, on Adult's complete rows."""
    X, y = lt.load("adult")
    complete = X.notna().all(axis=1)
    X, y = X[complete], y[complete]
    best = lt.split_table(X, y, "education")["gain"].max()
    alone = lt.split_table(X, y, "education", categorical="equality")["gain"].max()
    alphabetical = lt.split_table(X[["education"]].rank(method="dense"), y)["gain"].max()
    slips = [
        Mistake(alone, "one value against the rest", "A subset can hold several values."),
        Mistake(alphabetical, "alphabetical codes", "Order the values by share of high incomes."),
    ]
    return kinds.Number(best, "Group the target by education, and use each group's mean.", slips)
