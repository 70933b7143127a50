"""The arithmetic of boosted classifiers, for the interactives, checks and exams that show it."""

from collections.abc import Iterator
from typing import Any, NamedTuple

import numpy as np

from lessontools.core.table import Array, Target
from lessontools.core.tree import Tree
from lessontools.models.estimators import CARTClassifier


def require_two_classes(target: Target) -> Array:
    if target.classes is None or len(target.classes) != 2:
        raise ValueError(
            f"{target.name} must have exactly two classes. "
            "Set one class against the rest, as in y == y.iloc[0]."
        )
    return target.classes


class AdaBoostRound(NamedTuple):
    """One of AdaBoost's stumps, the weights that it was fitted to, and the rows it gets wrong."""

    stump: Tree
    weight: Array
    is_wrong: Array

    @property
    def totals(self) -> tuple[float, float]:
        """The weight that it gets right, and the weight that it gets wrong."""
        return float(self.weight[~self.is_wrong].sum()), float(self.weight[self.is_wrong].sum())

    @property
    def odds(self) -> float:
        right, wrong = self.totals
        return right / wrong if wrong else np.inf

    @property
    def new_weight(self) -> Array:
        return np.where(self.is_wrong, self.weight * self.odds, self.weight)


def adaboost(X: Any, y: Any) -> Iterator[AdaBoostRound]:
    """Rounds for two classes, until a stump is perfect or none is better than a coin.

    >>> import lessontools as lt
    >>> next(adaboost(*lt.load("churn"))).odds
    5.0
    """
    weight = np.ones(len(y))
    while np.isfinite(weight).all():
        stump = CARTClassifier(max_depth=1).fit(X, y, sample_weight=weight)
        found = AdaBoostRound(stump.tree_, weight, stump.predict(X) != np.ravel(y))
        if found.odds < 1 + 1e-9:
            return
        yield found
        weight = found.new_weight


def chance(score: Any) -> Any:
    """The probability that has these log-odds."""
    return 1 / (1 + np.exp(-score))


def leaf_value(sum_g: Any, sum_h: Any, reg_lambda: Any = 0) -> Any:
    """The Newton step for rows with these totals of gradients and Hessians."""
    return -sum_g / (sum_h + reg_lambda)


def similarity(sum_g: Any, sum_h: Any, reg_lambda: Any = 0) -> Any:
    """Twice the fall in loss that the step promises."""
    return sum_g**2 / (sum_h + reg_lambda)


def split_gain(sum_g: Any, sum_h: Any, reg_lambda: float) -> Any:
    """XGBoost's gain, from the totals of the two sides, which lie along the first axis.

    >>> float(split_gain([2.5, -1.5], [1.25, 1.75], 1).round(5))
    3.34596
    """
    g, h = np.asarray(sum_g), np.asarray(sum_h)
    parent = similarity(g.sum(axis=0), h.sum(axis=0), reg_lambda)
    return similarity(g, h, reg_lambda).sum(axis=0) - parent
