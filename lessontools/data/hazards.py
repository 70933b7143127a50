"""What in a table could make a tree look better, or worse, than it is."""

import re

import numpy as np
import pandas as pd

from lessontools.core.messages import counted, listed
from lessontools.data.report import Report

FOLDS = 5
MAX_CODE_COUNT = 3  # missing-value codes at each end of a column, as in -9, -8 and -7
GLANCE = 400  # rows that a column must give away before all its rows are looked at


def gives_away(column: np.ndarray, categorical: bool, y: np.ndarray, classes: bool) -> bool:
    """Whether this one column all but fixes the target. Categories are codes, and rows shuffled.

    >>> y = np.array([0, 1, 1, 0, 1, 0])
    >>> gives_away(10.0 * y, False, y, True), gives_away(np.arange(6.0), False, y, True)
    (True, False)
    """
    if categorical:
        groups = column.astype(np.intp) + 1
        sizes = np.bincount(groups)
        if np.count_nonzero(sizes) > len(y) / 3:  # tiny groups are pure by chance
            return False
        if classes:
            kinds = int(y.max()) + 1
            table = np.bincount(groups * kinds + y, minlength=len(sizes) * kinds).reshape(-1, kinds)
            return len(y) - table.max(axis=1).sum() <= 0.02 * (len(y) - table.sum(axis=0).max())
        means = np.bincount(groups, y) / np.maximum(sizes, 1)
        return (y - means[groups]).var() <= 0.01 * y.var()
    # In the column's order, such a target runs through each of its values just once.
    ordered = y[np.argsort(column, kind="stable")]
    if classes:
        counts = np.bincount(y)
        extra = np.count_nonzero(ordered[1:] != ordered[:-1]) - (np.count_nonzero(counts) - 1)
        return bool(extra <= 0.04 * (len(y) - counts.max()))
    if np.ptp(y) == 0:
        return True
    return (
        min(np.mean((ordered - way) ** 2) for way in (np.sort(y), -np.sort(-y))) <= 0.002 * y.var()
    )


def warn_of_hazards(X: pd.DataFrame, y: pd.Series, report: Report) -> None:
    """Add warnings of repeated rows, give-away columns and rare classes to the report."""
    if repeats := int(pd.util.hash_pandas_object(X, index=False).duplicated().sum()):
        report.warn(
            "duplicate rows",
            f"{counted(repeats, 'duplicate row')}, with the same features as an earlier row: kept."
            " A copy in the test set flatters a tree that was trained on the original."
            " X.duplicated() finds them.",
        )
    classes = bool(report.classes)
    if len(y) >= 10 and not (classes and len(y) - max(report.classes.values()) < 3):
        order = np.random.default_rng(0).permutation(len(y))
        answers = pd.factorize(y)[0] if classes else y.to_numpy()
        for name, column in X.items():
            is_text = column.dtype == "category"
            values = (column.cat.codes if is_text else column).to_numpy()
            glance = max(GLANCE, 4 * int(values.max())) if is_text else GLANCE
            if all(
                gives_away(values[rows], is_text, answers[rows], classes)
                for rows in (order[:glance], order)
            ):
                report.warn(
                    "give-away",
                    f"{name!r} gives the target away: alone, it predicts {report.target!r} almost"
                    " perfectly. If it would not be known at the time of a prediction, leave it out"
                    f" with kinds={{{name!r}: 'ignore'}}.",
                    name,
                )
    if rare := {name: count for name, count in report.classes.items() if count < FOLDS}:
        shown = ", ".join(
            f"{listed([name])} ({counted(n, 'row')})" for name, n in [*rare.items()][:6]
        )
        report.warn(
            "rare class",
            f"Too rare to appear in each of {FOLDS} folds: {shown}{', ...' * (len(rare) > 6)}."
            " Scores say little about such a class. Merge it with another, or collect more rows.",
            report.target,
        )


def find_missing_value_codes(values: np.ndarray, counts: np.ndarray) -> list[float]:
    """Return the leading `values` that are isolated from the others, as codes such as -200 are.

    `values` are a column's distinct values, starting at its minimum or its maximum, and `counts`
    are their frequencies.

    >>> find_missing_value_codes(np.array([-200, 0.5, 1, 2, 5.4]), np.array([2, 1, 1, 1, 1]))
    [-200.0]
    """
    code_count, is_conventional = 0, True
    for index, code in enumerate(values[:MAX_CODE_COUNT]):
        others = values[index + 1 :]
        is_conventional &= bool(re.fullmatch(r"-1|-9+|99+", f"{code:.15g}"))
        if code == 0 or len(others) < 2 or not (is_conventional or counts[index] > 1):
            break
        low, high = sorted([others[0], others[-1]])
        distance, is_only_negative = abs(code - others[0]), code < 0 <= low
        if is_conventional and (code != -1 or len(others) > 3):
            is_isolated = is_only_negative or abs(code) > max(9, -3 * low, 3 * high)
        else:
            # In a sample of a few values, or of a skewed column, large steps are ordinary.
            is_isolated = len(others) > 3 and (
                distance > 3 * (high - low)
                or (is_only_negative and distance > 5 * np.median(np.abs(np.diff(others))))
            )
        if is_isolated:
            code_count = index + 1
    return values[:code_count].tolist()


def warn_of_missing_value_codes(column: pd.Series, report: Report) -> None:
    values, counts = np.unique(column.dropna().to_numpy(float), return_counts=True)
    codes = find_missing_value_codes(values, counts)
    others = slice(len(codes), None)
    codes += find_missing_value_codes(values[others][::-1], counts[others][::-1])
    if codes:
        is_code = np.isin(values, codes)
        text = ", ".join(f"{code:.15g}" for code in values[is_code])
        report.warn(
            "gap code",
            f"{column.name!r} has {text} in {counted(int(counts[is_code].sum()), 'row')}, and"
            f" otherwise runs from {values[~is_code][0]:g} to {values[~is_code][-1]:g}. If that"
            f" means a missing value, pass gaps=[{text}].",
            str(column.name),
        )
