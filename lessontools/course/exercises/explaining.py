"""Chapter 22: explaining a prediction."""

import numpy as np

import lessontools as lt
from lessontools.course import kinds
from lessontools.course.kinds import Exercise, Mistake
from lessontools.studies.boosting import chance

# The churn tree of depth two: its base value, the rows with a high bill, and their long tenures.
_BASE, _HIGH_BILL, _LONG_LEAF = 5 / 12, 7 / 12, 1 / 3


def check_1() -> Exercise:
    """Customer I's estimate with only the tenure known."""
    slips = [
        Mistake(_LONG_LEAF, "one leaf alone", "Only part of the row gets past the root."),
        Mistake(_LONG_LEAF / 2, "an even share at the root", "Share as the training rows did."),
        Mistake(_HIGH_BILL, "a short tenure's leaf", "Is I's tenure above the threshold?"),
        Mistake(0, "the prediction", "That uses the bill, which is not known."),
        Mistake(1 / 5, "the long tenures in the table", "Use the tree's counts and leaves."),
    ]
    hint = "Share the row at the root, then let the part that is asked about tenure answer."
    return kinds.Number(_HIGH_BILL * _LONG_LEAF, hint, slips)


def check_2() -> Exercise:
    """The Shapley value of customer I's bill."""
    X, y = lt.load("churn")
    phi = lt.shapley(lt.CARTClassifier(max_depth=2).fit(X, y), X).loc["I"]
    slips = [
        Mistake(-_BASE, "credit along the path", "The bill can also come second."),
        Mistake(-_HIGH_BILL * _LONG_LEAF, "one order alone", "The bill can also come first."),
        Mistake(2 * phi["bill"], "the two steps added", "Average them."),
        Mistake(-phi["bill"], "the wrong sign", "Does a low bill raise the estimate or lower it?"),
        Mistake(phi["tenure"], "the value of tenure", "Take the steps that add the bill."),
    ]
    hint = "Find what the bill adds when it comes first and when it comes second, and average."
    return kinds.Number(phi["bill"], hint, slips)


def check_3() -> Exercise:
    """The partial dependence at a bill of 100."""
    X, y = lt.load("churn")
    chances = lt.CARTClassifier(max_depth=2).fit(X, y).predict_proba(X.assign(bill=100))[:, 1]
    slips = [
        Mistake(5 / 7, "the high bills alone", "Give that bill to all twelve customers."),
        Mistake((1 + _LONG_LEAF) / 2, "two leaves averaged", "Count the customers in each."),
        Mistake((chances > 0.5).mean(), "votes in place of probabilities", "Use leaves' shares."),
        Mistake(_LONG_LEAF, "one customer's prediction", "Average over all twelve."),
    ]
    hint = "Give every customer that bill, keep their tenures, and average the probabilities."
    return kinds.Number(chances.mean(), hint, slips)


def check_4() -> Exercise:
    """A probability from a base value and three Shapley values in log-odds."""
    base, steps = -1.2, 0.9 + 1.4 - 0.3
    slips = [
        Mistake(base + steps, "the log-odds", "Now turn them into a probability."),
        Mistake(chance(steps), "the base value left out", "The steps start from it."),
        Mistake(np.exp(base + steps), "the odds", "Divide them by one plus the odds."),
        Mistake(chance(-base - steps), "the other class", "A score above zero is over a half."),
    ]
    return kinds.Number(chance(base + steps), "Add up in log-odds, and then convert.", slips)


def check_5() -> Exercise:
    """The mean size of latitude's and longitude's values together."""
    X, y = lt.load("housing")
    X = X.drop(columns=["total_bedrooms", "ocean_proximity"])
    model = lt.CARTRegressor(max_depth=6).fit(X.iloc[1::4], y.iloc[1::4] / 1000)
    two = lt.shapley(model, X.iloc[::40])[["latitude", "longitude"]]
    slips = [
        Mistake(two.abs().mean().sum(), "the two sizes added", "Add first: they can cancel."),
        Mistake(two.sum(axis=1).mean(), "a mean with its signs", "Take each sum's size first."),
    ]
    hint = "Add the two columns row by row, drop the signs, and take the mean."
    return kinds.Number(two.sum(axis=1).abs().mean(), hint, slips).in_thousands()
