"""Chapter 12: regression trees."""

import pandas as pd

import lessontools as lt
from lessontools.course import kinds
from lessontools.course.kinds import Exercise, Mistake


def _bicycles() -> tuple[pd.DataFrame, pd.Series]:
    return pd.DataFrame({"age": [1, 2, 4, 6, 9]}), pd.Series([40, 36, 22, 18, 14], dtype=float)


def check_1() -> Exercise:
    """The weighted variance of age <= 5."""
    return kinds.score_of(*_bicycles(), "age <= 5", "weighted", "variance")


def check_2() -> Exercise:
    """The gain of age <= 3, by the shortcut, and whether it beats age <= 5."""
    X, y = _bicycles()
    left = X["age"] <= 3
    distance, balance = y[left].mean() - y[~left].mean(), left.mean() * (~left).mean()
    gain = kinds.score_of(X, y, "age <= 3", "gain", "variance").also(
        Mistake(balance * distance, "the distance not squared", "Square it before you multiply."),
        Mistake(distance**2, "the balance left out", "Multiply by each child's share of the rows."),
        hint="Multiply the two children's shares by the squared distance between their means.",
    )
    rival = kinds.score_of(X, y, "age <= 5", "gain", "variance")
    better = kinds.Choice(
        gain.key > rival.key, "Compare it with the gain of age <= 5.", phrases=("better", "worse")
    )
    return kinds.TwoParts(gain, better)


def check_3() -> Exercise:
    """The rent of a large flat, from a stump for the rent per square metre."""
    X, y = lt.load("flats")
    area = 200

    def predict(target: pd.Series, depth: int | None) -> float:
        model = lt.CARTRegressor(max_depth=depth).fit(X, target)
        return float(model.predict(pd.DataFrame({"area": [area]}))[0])

    rate = y / X["area"]
    slips = [
        Mistake(predict(rate, 1), "the rent of one square metre", "Multiply by the area."),
        Mistake(predict(y, 1), "a stump for the rent itself", "Divide the target by the area."),
        Mistake(area * predict(rate, None), "the full tree", "A stump has max_depth=1."),
    ]
    return kinds.Number(
        area * predict(rate, 1), 'Fit to y / X["area"], then scale back.', slips
    ).in_thousands()
