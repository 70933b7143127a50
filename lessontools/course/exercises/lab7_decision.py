"""Lab 7: a model that someone will act on."""

from functools import cache
from typing import Any

import numpy as np
import pandas as pd
from sklearn.compose import make_column_transformer
from sklearn.ensemble import HistGradientBoostingClassifier, RandomForestClassifier
from sklearn.model_selection import StratifiedKFold, cross_val_predict, train_test_split
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import OneHotEncoder

import lessontools as lt
from lessontools.course import kinds
from lessontools.course.kinds import Exercise, Mistake

_UNIT = r"(?:per|for)(?: a)? (?:hundred|100)\b"
_MISS = 5
_EVEN = 1 / (1 + _MISS)
_WINNER = {"learning_rate": 0.4, "max_leaf_nodes": 8, "min_samples_leaf": 20}
_TEXT = ["workclass", "marital-status", "occupation", "relationship"]


@cache
def _training_rows() -> tuple[pd.DataFrame, pd.Series, pd.Series]:
    """The features, who earns over the line, and who is a woman."""
    people, income = lt.load("adult")
    people, _, y, _ = train_test_split(
        people, income == ">50K", train_size=12_000, stratify=income, random_state=0
    )
    X = people.drop(columns=["fnlwgt", "education", "race", "sex", "native-country"])
    return X.fillna(dict.fromkeys(_TEXT, "unknown")), y, people["sex"] == "Female"


def _encoder(X: pd.DataFrame) -> Any:
    one_hot = OneHotEncoder(handle_unknown="ignore", sparse_output=False)
    text = [name for name in _TEXT if name in X]
    return make_column_transformer((one_hot, text), remainder="passthrough")


def _booster(**settings: Any) -> Any:
    return HistGradientBoostingClassifier(
        max_iter=50, early_stopping=False, random_state=0, **settings
    )


def _held_out(model: Any, without: tuple[str, ...] = ()) -> pd.Series:
    X, y, _ = _training_rows()
    X, folds = X.drop(columns=list(without)), StratifiedKFold(5, shuffle=True, random_state=0)
    pipeline = make_pipeline(_encoder(X), model)
    chances = cross_val_predict(pipeline, X, y, cv=folds, method="predict_proba")
    return pd.Series(chances[:, 1], X.index)


def _fitted(model: Any) -> Any:
    X, y, _ = _training_rows()
    return make_pipeline(_encoder(X), model).fit(X, y)


@cache
def _winners_chances() -> pd.Series:
    return _held_out(_booster(**_WINNER))


def _cost(letter: Any, miss: int = _MISS) -> float:
    y = _training_rows()[1]
    return float(100 * np.where(letter, ~y, miss * y).mean())


def _cost_of(model: Any) -> Exercise:
    p, seen = _held_out(model), _fitted(model).predict_proba(_training_rows()[0])[:, 1]
    key = _cost(p > _EVEN)
    slips = [
        Mistake(_cost(p > 0.5), "a threshold of a half", "Compare the chances with THRESHOLD."),
        Mistake(_cost(p <= _EVEN), "the letters reversed", "Write to those above the threshold."),
        Mistake(_cost(seen > _EVEN), "the cost on rows that it was fitted to", "Use held_out."),
        Mistake(key / 100, "the cost of one decision", "Our score is for a hundred."),
    ]
    return kinds.Number(
        key, "Check each setting, and take the mean of what costs gives.", slips, ignore=_UNIT
    )


def check_1() -> Exercise:
    """The cost of writing to everybody."""
    slips = [
        Mistake(_cost(False), "writing to nobody", "That is the dearer of the two."),
        Mistake(_cost(False, miss=1), "ZeroR's mistakes", "Price each kind of mistake."),
        Mistake(_cost(True) / 100, "the cost of one decision", "Our score is for a hundred."),
    ]
    return kinds.Number(
        _cost(True), "Each plan makes only one kind of mistake.", slips, ignore=_UNIT
    )


def check_2() -> Exercise:
    """The forest's cost."""
    return _cost_of(RandomForestClassifier(40, min_samples_leaf=5, random_state=0))


def check_3() -> Exercise:
    """The booster's cost."""
    return _cost_of(_booster())


def check_4() -> Exercise:
    """The Brier score of the search's winner. The lab's solution runs the search itself."""
    X, y, _ = _training_rows()
    brier = float(((y - _winners_chances()) ** 2).mean())
    seen = _fitted(_booster(**_WINNER)).predict_proba(X)[:, 1]
    slips = [
        Mistake(-brier, "the score as scikit-learn keeps it", "It is negated. Change its sign."),
        Mistake(
            ((y - seen) ** 2).mean(), "the refitted model's training score", "See best_score_."
        ),
    ]
    return kinds.Number(brier, "Check the search's settings, then read best_score_.", slips)


def check_5() -> Exercise:
    """The recall when only a quarter of the list can have a letter."""
    y, p = _training_rows()[1], _winners_chances()
    found = y[p.nlargest(len(p) // 4).index]
    slips = [
        Mistake(found.mean(), "precision", "Divide by all the high earners."),
        Mistake((p[y] > 0.25).mean(), "a threshold of a quarter", "It is a quarter of the rows."),
        Mistake((p[y] > p.quantile(0.25)).mean(), "three quarters written to", "Take the top one."),
        Mistake(int(found.sum()), "a count", "Recall is a share of the high earners."),
    ]
    return kinds.Number(found.sum() / y.sum(), "Sort by p, and take the top quarter.", slips)


def check_6() -> Exercise:
    """Women's recall without the column that names husbands and wives."""
    _, y, woman = _training_rows()
    letter = _held_out(_booster(**_WINNER), ("relationship",)) > _EVEN
    before = _winners_chances() > _EVEN
    slips = [
        Mistake(before[y & woman].mean(), "the old chances", "Give held_out the smaller table."),
        Mistake(letter[y & ~woman].mean(), "the recall for men", "Read the other line."),
        Mistake(letter[y].mean(), "the recall for everyone", "Count only the women."),
        Mistake(y[letter & woman].mean(), "precision", "Divide by the high-earning women."),
    ]
    hint = "chosen takes the list of text columns, and held_out takes the table."
    return kinds.Number(letter[y & woman].mean(), hint, slips)


def check_7() -> Exercise:
    """How far the caller's score is below the threshold, in log-odds."""
    details = [38, "Private", 13, "Divorced", "Sales", "Unmarried", 0, 0, 40]
    caller = pd.DataFrame([details], columns=_training_rows()[0].columns)
    model = _fitted(_booster(**_WINNER))
    score, needed = model.decision_function(caller)[0], np.log(_EVEN / (1 - _EVEN))
    base = lt.shapley(model, caller)["base"].iloc[0]
    slips = [
        Mistake(score, "her score", "Compare it with the threshold's log-odds."),
        Mistake(-score, "the distance to a chance of a half", "Our threshold is lower."),
        Mistake(score - needed, "the subtraction reversed", "Take her score from the one needed."),
        Mistake(np.log(_EVEN) - score, "the logarithm of the threshold", "Take that of its odds."),
        Mistake(_EVEN - score, "a chance less a score", "Turn the threshold into log-odds."),
        Mistake(needed - score + base, "the base left out", "It is part of her score."),
        Mistake(_EVEN - model.predict_proba(caller)[0, 1], "the gap in chance", "Use log-odds."),
    ]
    return kinds.Number(needed - score, "Put the threshold on the same scale as her score.", slips)
