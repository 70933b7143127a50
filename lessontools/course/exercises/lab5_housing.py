"""Lab 5: house prices."""

from functools import cache
from typing import Any

import numpy as np
import pandas as pd
from sklearn.linear_model import LinearRegression
from sklearn.model_selection import KFold, PredefinedSplit, cross_val_score, train_test_split

import lessontools as lt
from lessontools.course import kinds
from lessontools.course.kinds import Exercise, Mistake

_PLACE = ["longitude", "latitude"]


@cache
def _training_rows() -> tuple[pd.DataFrame, pd.Series]:
    X, y = lt.load("housing")
    X = X.drop(columns=["total_bedrooms", "ocean_proximity"])
    X, _, y, _ = train_test_split(X, y / 1000, test_size=0.25, random_state=0)
    return X, y


def _tree() -> Any:
    return lt.CARTRegressor(max_depth=12, min_samples_leaf=20)


def _rmse(model: Any, X: pd.DataFrame, cv: Any = None) -> Any:
    cv, y = cv or KFold(5, shuffle=True, random_state=0), _training_rows()[1]
    return -cross_val_score(model, X, y, cv=cv, scoring="neg_root_mean_squared_error")


def check_1() -> Exercise:
    """The line's RMSE with the logarithms of two ratios."""
    X, _ = _training_rows()
    ratios = X[["total_rooms", "population"]].div(X["households"], axis=0).add_suffix(" each")

    def score(features: pd.DataFrame) -> float:
        return _rmse(LinearRegression(), features).mean()

    slips = [
        Mistake(score(X.join(ratios)), "the ratios as they are", "Take their logarithms."),
        Mistake(score(X), "the old features alone", "Pass the new table to validate."),
    ]
    return kinds.Number(
        score(X.join(np.log(ratios))), "Keep the old columns too.", slips
    ).in_thousands()


def check_2() -> Exercise:
    """The tuned tree's RMSE without longitude and latitude."""
    nowhere = _training_rows()[0].drop(columns=_PLACE)
    slip = Mistake(_rmse(LinearRegression(), nowhere).mean(), "the line's RMSE", "Give the tree's.")
    return kinds.Number(
        _rmse(_tree(), nowhere).mean(), "Drop both columns of place.", [slip]
    ).in_thousands()


def check_3() -> Exercise:
    """The lowest value that the tuned tree can predict."""
    X, y = _training_rows()
    slip = Mistake(y.min(), "the cheapest district", "A leaf predicts the mean of its rows.")
    hint = "Every leaf holds training rows, so predict those."
    return kinds.Number(float(_tree().fit(X, y).predict(X).min()), hint, [slip]).in_thousands()


def check_4() -> Exercise:
    """The folds of whole squares in which the tree beats the line."""
    X, _ = _training_rows()
    square = X.groupby([X[name] // 0.5 for name in _PLACE]).ngroup().to_numpy()
    wins: list[bool] = []
    for seed in [1, 2]:
        cv = PredefinedSplit(np.random.default_rng(seed).permutation(square.max() + 1)[square] % 5)
        wins.extend(_rmse(_tree(), X, cv) < _rmse(LinearRegression(), X, cv))
    key = int(sum(wins))
    slip = Mistake(len(wins) - key, "the line's wins", "The lower RMSE wins. Did you pass cv?")
    return kinds.Number(
        key,
        "Wrap each deal in PredefinedSplit, and pass it as cv.",
        [slip],
        ignore=r"(?:/|(?:out )?of(?: the)?) ?(?:10|ten)\b",
    )
