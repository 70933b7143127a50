"""Lab 4: a pruned tree for diagnosis."""

from functools import cache
from typing import Any

import numpy as np
import pandas as pd
from sklearn.model_selection import RepeatedStratifiedKFold, train_test_split
from sklearn.tree import DecisionTreeClassifier

import lessontools as lt
from lessontools.course import kinds
from lessontools.course.kinds import Exercise, Mistake


class _Lab:
    """The lab's rows, folds and chosen alpha."""

    def __init__(self) -> None:
        X, y = lt.load("breast_cancer")
        parts = train_test_split(X, y, test_size=0.3, stratify=y == "benign", random_state=0)
        self.X, self.X_test, self.y, self.y_test = parts
        dealer = RepeatedStratifiedKFold(n_splits=5, n_repeats=4, random_state=0)
        self.folds = list(dealer.split(self.X, self.y == "benign"))
        self.alphas = _tree(0).cost_complexity_pruning_path(self.X, self.y).ccp_alphas
        self.sweep = self.swept(self.alphas)
        self.alpha = _marked(self.sweep, "best")

    def swept(self, alphas: Any) -> pd.DataFrame:
        return lt.sweep(_tree(0), self.X, self.y, "ccp_alpha", alphas, cv=self.folds)

    def leaves(self, alpha: float) -> int:
        return int(_tree(alpha).fit(self.X, self.y).get_n_leaves())

    def validate(self, X: pd.DataFrame, weight: int = 1) -> pd.Series:
        """The chosen tree's mean marks over the folds."""
        tree = _tree(self.alpha).set_params(class_weight={"benign": 1, "malignant": weight})
        marks = [
            _mark(tree.fit(X.iloc[train], self.y.iloc[train]), X.iloc[held], self.y.iloc[held])
            for train, held in self.folds
        ]
        return pd.DataFrame(marks).mean()

    def test_marks(self) -> pd.Series:
        return _mark(_tree(self.alpha).fit(self.X, self.y), self.X_test, self.y_test)


_lab = cache(_Lab)


def _tree(alpha: float) -> Any:
    return DecisionTreeClassifier(ccp_alpha=alpha, random_state=0)


def _marked(sweep: pd.DataFrame, column: str) -> float:
    return sweep.loc[sweep[column], "value"].item()


def _mark(model: Any, X: pd.DataFrame, y: pd.Series) -> pd.Series:
    flagged, malignant = model.predict(X) == "malignant", y == "malignant"
    marks = {
        "accuracy": (flagged == malignant).mean(),
        "found": (flagged & malignant).sum(),
        "missed": (~flagged & malignant).sum(),
        "alarms": (flagged & ~malignant).sum(),
    }
    return pd.Series(marks)


def check_1() -> Exercise:
    """The leaves that the one-standard-error rule gives, from alphas inside their ranges."""
    lab = _lab()
    sweep = lab.swept(np.sqrt(lab.alphas[:-1] * lab.alphas[1:]))
    best, at_edge = lab.leaves(_marked(sweep, "best")), lab.leaves(_marked(lab.sweep, "one_se"))
    slips = [
        Mistake(best, "the best score's tree", "Use the row marked one_se."),
        Mistake(at_edge, "the first sweep's tree", "Sweep the geometric means instead."),
    ]
    hint = "The geometric means are np.sqrt(alphas[:-1] * alphas[1:]). Refit with tree_at."
    return kinds.Number(lab.leaves(_marked(sweep, "one_se")), hint, slips)


def check_2() -> Exercise:
    """The cheapest weight, if a miss costs four false alarms."""
    lab = _lab()
    marks = pd.DataFrame({w: lab.validate(lab.X, w) for w in [1, 2, 5, 10, 20, 50]}).T
    slips = [
        Mistake(marks["accuracy"].idxmax(), "the fewest mistakes", "Count each miss four times."),
        Mistake(marks["missed"].idxmin(), "the fewest misses", "False alarms have a cost too."),
    ]
    cheapest = int((4 * marks["missed"] + marks["alarms"]).idxmin())
    return kinds.Number(cheapest, "Give the weight, and not its cost.", slips)


def check_3() -> Exercise:
    """The pruned tree's validation accuracy without worst perimeter."""
    lab = _lab()
    key = lab.validate(lab.X.drop(columns="worst perimeter"))["accuracy"]
    slip = Mistake(lab.validate(lab.X)["accuracy"], "all the columns", "Drop worst perimeter.")
    return kinds.Number(key, "Pass the smaller table to validate, and take the mean.", [slip])


def check_4() -> Exercise:
    """The recall for malignant tumours on the test rows."""
    marks = _lab().test_marks()
    recall = marks["found"] / (marks["found"] + marks["missed"])
    precision = marks["found"] / (marks["found"] + marks["alarms"])
    slips = [
        Mistake(precision, "precision", "Divide by the tumours that really are malignant."),
        Mistake(1 - recall, "the share missed", "Recall is the share found."),
        Mistake(marks["accuracy"], "accuracy", "Only the malignant rows count."),
        kinds.count_for_share(marks["found"]),
    ]
    return kinds.Number(recall, "What share of the malignant tumours did it find?", slips)


def check_5() -> Exercise:
    """The standard error of that recall."""
    lab = _lab()
    marks = lab.test_marks()
    malignant = marks["found"] + marks["missed"]
    spread = marks["found"] * marks["missed"] / malignant**2
    slips = [
        Mistake(np.sqrt(spread / len(lab.y_test)), "all the test rows", "n is the malignant rows."),
        Mistake(spread / malignant, "no square root", "Take the root at the end."),
    ]
    return kinds.Number(
        np.sqrt(spread / malignant),
        "For a share a, it is √(a(1 - a)/n).",
        slips,
        ignore=kinds.LEADING_PLUS_MINUS,
    )
