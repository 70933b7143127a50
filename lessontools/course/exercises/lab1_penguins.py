"""Lab 1: a key for penguins."""

from functools import cache
from typing import Any

import pandas as pd
from sklearn.model_selection import StratifiedKFold, cross_val_score, train_test_split
from sklearn.tree import DecisionTreeClassifier

import lessontools as lt
from lessontools.course import kinds
from lessontools.course.kinds import Exercise, Mistake

MEASUREMENTS = ["culmen_length_mm", "culmen_depth_mm", "flipper_length_mm", "body_mass_g"]
FOLDS = StratifiedKFold(5, shuffle=True, random_state=42)


@cache
def training_birds() -> tuple[pd.DataFrame, pd.Series]:
    """The birds that are not locked away, cleaned and encoded as in the lab.

    >>> training_birds()[0].shape
    (256, 8)
    """
    birds, species = lt.load("penguins")
    birds = birds.dropna(subset=MEASUREMENTS)
    X = birds[MEASUREMENTS].assign(is_male=birds["sex"].map({"MALE": 1, "FEMALE": 0}))
    X, y = X.join(pd.get_dummies(birds["island"], dtype=int)), species[X.index]
    X, _, y, _ = train_test_split(X, y, test_size=0.25, stratify=y, random_state=42)
    return X, y


def _tree(**settings: Any) -> DecisionTreeClassifier:
    return DecisionTreeClassifier(random_state=0, **settings)


def check_1() -> Exercise:
    """The Gini gain of the handbook's question."""
    return kinds.score_of(*training_birds(), "body_mass_g <= 4500", "gain", "gini")


def check_2() -> Exercise:
    """A function that finds one column's best threshold and its weighted Gini."""

    def cuts(values: pd.Series, labels: pd.Series) -> pd.DataFrame:
        return lt.split_table(values.to_frame(), labels).set_index("threshold")

    def lowest(scores: pd.Series) -> tuple[float, float]:
        return scores.idxmin(), scores.min()

    def best_cut(values: pd.Series, labels: pd.Series) -> tuple[float, float]:
        return lowest(cuts(values, labels)["weighted"])

    def unweighted(values: pd.Series, labels: pd.Series) -> tuple[float, float]:
        return lowest(cuts(values, labels)[["left_impurity", "right_impurity"]].mean(axis=1))

    def with_gain(values: pd.Series, labels: pd.Series) -> tuple[float, float]:
        cut, weighted = best_cut(values, labels)
        return cut, lt.gini(labels) - weighted

    def at_a_value(values: pd.Series, labels: pd.Series) -> tuple[float, float]:
        cut, weighted = best_cut(values, labels)
        return values[values <= cut].max(), weighted

    customers, churn = lt.load("churn")
    X, y = training_birds()
    cases = [(customers["bill"], churn), *((X[name], y) for name in MEASUREMENTS[2:])]
    slips = [
        Mistake(unweighted, "children not weighted", "Weight each by its share of the rows."),
        Mistake(with_gain, "the gain returned", "Return the weighted Gini itself."),
        Mistake(at_a_value, "a data value in place of a midpoint", "Go halfway to the next one."),
        Mistake(lambda *case: best_cut(*case)[::-1], "the pair reversed", "Threshold first."),
    ]
    hint = "Return the threshold with the lowest weighted Gini, and that Gini, unrounded."
    return kinds.Function(best_cut, cases, hint, slips)


def check_3() -> Exercise:
    """A key of depth 2, grown by entropy."""
    X, y = training_birds()
    slips = [
        Mistake(_tree(max_depth=2).fit(X, y), "a tree grown by Gini", "Set criterion."),
        Mistake(_tree(criterion="entropy").fit(X, y), "a full tree", "Set max_depth."),
    ]
    key = _tree(criterion="entropy", max_depth=2).fit(X, y)
    return kinds.Model(key, X, "Fit it to X_train and y_train.", slips)


def check_4() -> Exercise:
    """The largest minimum leaf size that still validates at 0.9."""
    sizes = [1, 2, 5, 10, 20, 40, 80]
    table = lt.sweep(_tree(), *training_birds(), "min_samples_leaf", sizes, cv=FOLDS)
    scores = table.set_index("value")["validation"]
    slips = [
        Mistake(int(scores.idxmax()), "the best score", "Any score of 0.9 or more will do."),
        Mistake(
            max(sizes), "the largest size tried", "Sweep min_samples_leaf, and read its score."
        ),
    ]
    largest = int(scores.index[scores >= 0.9].max())
    return kinds.Number(largest, "Read the validation column of lt.sweep's table.", slips)


def check_5() -> Exercise:
    """The validation score of a depth-2 key without the culmen."""
    X, y = training_birds()
    fewer, key = X.drop(columns=MEASUREMENTS[:2]), _tree(max_depth=2)

    def score(model: DecisionTreeClassifier, table: pd.DataFrame) -> float:
        return float(cross_val_score(model, table, y, cv=FOLDS).mean())

    slips = [
        Mistake(score(key, X), "the culmen still there", "`drop` returns a new table."),
        Mistake(score(key, X[MEASUREMENTS[2:]]), "too much dropped", "Keep the sex and islands."),
        Mistake(
            score(_tree(), fewer), "a full tree, or other folds", "Set max_depth and cv=folds."
        ),
        kinds.training_score(key.fit(fewer, y).score(fewer, y)),
    ]
    return kinds.Number(score(key, fewer), "Pass cv=folds, and take the mean.", slips)
