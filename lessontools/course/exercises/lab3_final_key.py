"""Lab 3: the final key."""

from typing import Any

import numpy as np
import pandas as pd
from sklearn.inspection import permutation_importance
from sklearn.model_selection import ParameterGrid, cross_val_score
from sklearn.tree import DecisionTreeClassifier

import lessontools as lt
from lessontools.core.table import Array
from lessontools.course import kinds
from lessontools.course.exercises.lab1_penguins import FOLDS, MEASUREMENTS, training_birds
from lessontools.course.kinds import Exercise, Mistake

GRID: dict[str, list[Any]] = {
    "max_depth": [1, 2, 3, 4, 5, None],
    "min_samples_leaf": [1, 2, 5, 10],
    "ccp_alpha": [0, 0.01, 0.02, 0.05],
}


def _key() -> DecisionTreeClassifier:
    return DecisionTreeClassifier(max_depth=3, ccp_alpha=0.01, random_state=0)


def _scores(model: DecisionTreeClassifier, columns: Any = slice(None)) -> Array:
    X, y = training_birds()
    return np.array(cross_val_score(model, X.loc[:, columns].to_numpy(), y.to_numpy(), cv=FOLDS))


def check_1() -> Exercise:
    """The leaves of the smallest entropy key within a standard deviation of the best."""
    X, y = training_birds()
    trees = [
        DecisionTreeClassifier(criterion="entropy", random_state=0, **settings)
        for settings in ParameterGrid(GRID)
    ]
    scores = np.array([_scores(tree) for tree in trees])
    means = scores.mean(axis=1)
    spread = scores[means.argmax()].std()

    def fewest(margin: float) -> int:
        close = np.flatnonzero(means >= means.max() - margin)
        return min(int(trees[at].fit(X, y).get_n_leaves()) for at in close)

    slips = [
        Mistake(fewest(0), "the best score", "A smaller key is within the margin."),
        Mistake(fewest(spread / np.sqrt(5)), "too narrow a margin", "Use the new winner's std."),
        Mistake(int(_key().fit(X, y).get_n_leaves()), "the Gini key", "Search by entropy."),
    ]
    return kinds.Number(fewest(spread), "Set the bar from the best line of the new table.", slips)


def check_2() -> Exercise:
    """The permutation importance of Dream island on the validation folds."""
    X, y = training_birds()
    parts = list(FOLDS.split(X, y))

    def importance(shuffled: list[Array]) -> float:
        falls = [
            permutation_importance(
                _key().fit(X.iloc[fit], y.iloc[fit]),
                X.iloc[rows],
                y.iloc[rows],
                n_repeats=5,
                random_state=0,
            ).importances_mean
            for (fit, _), rows in zip(parts, shuffled, strict=True)
        ]
        return float(pd.DataFrame(falls, columns=X.columns)["Dream"].mean())

    key, on_training = (
        importance([held for _, held in parts]),
        importance([fit for fit, _ in parts]),
    )
    by_impurity = pd.Series(_key().fit(X, y).feature_importances_, X.columns)
    slips = [
        Mistake(by_impurity["Dream"], "the impurity importance", "Shuffle the held birds."),
        Mistake(on_training, "the training part shuffled", "Shuffle the held birds."),
        Mistake(key * len(parts), "the folds added up", "Take their mean."),
    ]
    hint = "Average importances_mean over the folds. It follows the order of X.columns."
    return kinds.Number(key, hint, slips, tolerance=0.005)


def check_3() -> Exercise:
    """The key's validation score on the four measurements alone."""
    X, y = training_birds()
    fitted = _key().fit(X[MEASUREMENTS], y)
    slips = [
        Mistake(_scores(_key()).mean(), "the islands still there", "Pass only the measurements."),
        kinds.training_score(fitted.score(X[MEASUREMENTS], y)),
    ]
    return kinds.Number(_scores(_key(), MEASUREMENTS).mean(), "Use validate, then .mean().", slips)


def check_4() -> Exercise:
    """The standard error of a test score, if the validation score is the truth."""
    training = len(training_birds()[0])
    test = len(lt.load("penguins")[0].dropna(subset=MEASUREMENTS)) - training
    accuracy = _scores(_key()).mean()
    variance = accuracy * (1 - accuracy)
    slips = [
        Mistake(np.sqrt(variance / training), "the training birds counted", "Count the test set."),
        Mistake(variance / test, "a square root left out", "This is the variance of the score."),
    ]
    return kinds.Number(
        np.sqrt(variance / test),
        "The formula is in step 3.",
        slips,
        ignore=kinds.LEADING_PLUS_MINUS,
    )
