"""Lab 6: your own table. Each answer is a function, so the checks hold whatever the table."""

from typing import Any

import numpy as np
import pandas as pd

from lessontools.course import kinds
from lessontools.course.kinds import Exercise, Mistake


def check_1() -> Exercise:
    """A function that counts the test rows with a copy among the training rows."""

    def copies(train: pd.DataFrame, test: pd.DataFrame) -> int:
        return len(test.merge(train.drop_duplicates()))

    train = pd.DataFrame({"size": [1, 1, 2, np.nan], "colour": ["red", "red", "blue", "red"]})
    test = pd.DataFrame({"size": [2, 1, 2, np.nan], "colour": ["blue", "red", "red", "red"]})
    cases = [(train, test.head(1)), (train, test), (train, test.iloc[[0, 0, 2, 2]])]
    slips = [
        Mistake(
            lambda train, test: len(test.merge(train)),
            "a test row counted once for each copy",
            "Drop the repeats among the training rows first.",
        ),
        Mistake(
            lambda train, test: int(pd.concat([train, test]).duplicated().sum()),
            "every repeat counted",
            "A repeat within one of the two sets is no leak.",
        ),
    ]
    return kinds.Function(copies, cases, "A copy agrees in every column, gaps included.", slips)


def check_2() -> Exercise:
    """A function that gives a model's lead over a rival, and its spread, fold by fold."""

    def lead(errors: Any, rival: Any) -> tuple[float, float]:
        return float((rival - errors).mean()), float((rival - errors).std())

    cases = [
        (np.array([0.1, 0.3]), np.array([0.2, 0.6])),
        (np.array([4.0, 6.0, 5.0]), np.array([5.0, 5.0, 2.0])),
    ]
    slips = [
        Mistake(lambda a, b: lead(b, a), "the subtraction reversed", "A lower error is a lead."),
        Mistake(
            lambda a, b: (lead(a, b)[0], float(a.std())),
            "the spread of one model's errors",
            "Subtract fold by fold, then take the spread of the differences.",
        ),
    ]
    return kinds.Function(lead, cases, "Return the mean of the differences, then their std.", slips)


def check_3() -> Exercise:
    """A function that gives the smallest tree whose error is within an allowance of the lowest."""

    def smallest(errors: pd.Series, allowance: float) -> int:
        return int(errors.index[errors <= errors.min() * (1 + allowance)].min())

    rates = pd.Series([0.30, 0.215, 0.20, 0.21], [2, 4, 8, 16])
    cases = [(rates, 0.1), (rates, 0.0), (rates * 1000, 0.1), (rates, 0.6)]
    slips = [
        Mistake(lambda errors, _: errors.idxmin(), "the lowest error", "A smaller tree may do."),
        Mistake(
            lambda errors, allowance: errors.index[errors <= errors.min() + allowance].min(),
            "the allowance added",
            "It is a share of the lowest error, so that it works in any units.",
        ),
    ]
    return kinds.Function(smallest, cases, "Return a number of leaves, from the index.", slips)


def check_4() -> Exercise:
    """A function that names the group with the highest mean miss, among those large enough."""

    def worst(misses: pd.Series, groups: pd.Series, fewest: int, by: str = "mean") -> Any:
        table = misses.groupby(groups).agg(["size", by])
        return table.loc[table["size"] >= fewest, by].idxmax()

    misses, groups = pd.Series([1, 1, 0, 0, 0, 1, 0, 2.5]), pd.Series(list("aaaaabbc"))
    slips = [
        Mistake(lambda m, g, _: worst(m, g, 1), "a tiny group", "Leave out the small groups."),
        Mistake(
            lambda m, g, fewest: worst(m, g, fewest, "sum"),
            "the total miss",
            "A large group has more misses because it has more rows. Compare means.",
        ),
    ]
    cases = [(misses, groups, fewest) for fewest in (1, 2, 3)]
    return kinds.Function(worst, cases, "Return the group's label, not its mean.", slips)
