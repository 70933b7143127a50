"""Chapter 17: boosting."""

import numpy as np
import pandas as pd

import lessontools as lt
from lessontools.course import kinds
from lessontools.course.kinds import Exercise, Mistake


def _residuals(
    X: pd.DataFrame, y: pd.Series, rate: float, rounds: int = 1, depth: int = 1
) -> pd.Series:
    left = y - y.mean()
    for _ in range(rounds):
        left = left - rate * lt.CARTRegressor(max_depth=depth).fit(X, left).predict(X)
    return left


def check_1() -> Exercise:
    """One ticket's residual after a round at half rate."""
    X, y = lt.load("messages")
    ticket = X["messages"] == 7

    def left(rate: float) -> float:
        return float(_residuals(X, y, rate)[ticket].item())

    slips = [
        Mistake(left(1), "the whole step taken", "Multiply the leaf by the learning rate."),
        Mistake(left(0), "the residual before the round", "Update the prediction first."),
        Mistake(left(0) / 2, "its own residual halved", "The step comes from its leaf's mean."),
        Mistake(y[ticket].item() - left(0.5), "the prediction", "Subtract it from the hours."),
        Mistake(-left(0.5), "the subtraction reversed", "A residual is truth minus prediction."),
    ]
    return kinds.Number(
        left(0.5), "Take half of its leaf's mean residual from its own residual.", slips
    )


def check_2() -> Exercise:
    """The mean squared error after a round at a rate of a fifth."""
    X, y = lt.load("messages")
    rate, before, gain = 0.2, lt.variance(y), lt.split_table(X, y)["gain"].max()
    after = float(np.mean(_residuals(X, y, rate) ** 2))
    slips = [
        Mistake(before - after, "the fall", "Subtract it from the variance."),
        Mistake(before - rate * gain, "the gain times η", "The factor is η(2 − η)."),
        Mistake(before - gain, "the whole gain taken", "That needs a learning rate of one."),
    ]
    return kinds.Number(
        after, "Start from the variance, and take away what the round earns.", slips
    )


def check_3() -> Exercise:
    """The RMSE of boosting on a pure interaction, with stumps and at a depth of two."""
    X = pd.DataFrame({"a": [0, 0, 1, 1], "b": [0, 1, 0, 1]})
    y = pd.Series([0.0, 6.0, 6.0, 0.0])
    squared, deeper = (float(np.mean(_residuals(X, y, 0.5, 50, depth) ** 2)) for depth in (1, 2))
    slips = [
        Mistake(squared, "the mean squared error", "Take its square root."),
        Mistake(0, "deeper trees", "The figure for stumps comes first."),
    ]
    return kinds.TwoParts(
        kinds.Number(squared**0.5, "`boost` returns a function. Call it on the table.", slips),
        kinds.Number(
            deeper**0.5, "Pass `boost` a depth of two.", tolerance=0.001, ignore="almost|nearly"
        ),
        names=[r"stumps?|depth (?:of |= ?)?(?:1|one)\b", r"depth[ =]*(?:of )?(?:2|two)\b"],
    )
