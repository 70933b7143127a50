"""How the interactives cross-validate: the model, the folds, the score and the choice."""

import warnings
from numbers import Integral
from typing import Any

import numpy as np

from lessontools.core.table import Array, Target
from lessontools.models.estimators import CARTClassifier, CARTRegressor
from lessontools.studies.sweep_scores import QUICK_SCORES
from lessontools.studies.sweeps import make_folds
from lessontools.views.digits import decimal_text, rounded, significant_decimals
from lessontools.views.precision import term_decimals


def usual_model(target: Target) -> CARTClassifier | CARTRegressor:
    return CARTRegressor() if target.classes is None else CARTClassifier()


def small_table_folds(cv: Any, X: Any, target: Target) -> list[tuple[Array, Array]]:
    """`lt.sweep`'s folds. A hand table may have fewer rows than folds, or a class that has."""
    if len(target.values) < 2:
        raise ValueError("X has one row, and validation needs at least two rows.")
    cv = min(int(cv), len(target.values)) if isinstance(cv, Integral) else cv
    with warnings.catch_warnings():
        warnings.filterwarnings("ignore", "The (least populated class|number of unique classes)")
        return make_folds(cv, X, target.values, target.classes is not None)


def scoring(target: Target) -> tuple[str, str, int]:
    """scikit-learn's name for the score, ours, and the sign that turns theirs into ours.

    R² would not do: it has no value on a fold of one row.
    """
    if target.classes is None:
        return "neg_root_mean_squared_error", "RMSE", -1
    return "accuracy", "accuracy", 1


def measured(predicted: Any, target: Target, rows: Array | slice = slice(None)) -> float:
    """Our score of the predictions for some rows."""
    name, _, sign = scoring(target)
    return sign * float(QUICK_SCORES[name](target.labels[rows], predicted))


def verdict(
    validation: Array, std: Array, leaves: Any, n_folds: int, target: Target
) -> dict[str, Any]:
    """The best trees, smallest first, and the choice of the one-standard-error rule.

    The scores get enough decimals to show which tie and which reach the bar. Only the operands of
    `barSum` get any further decimals that its arithmetic needs.
    """
    sign = scoring(target)[2]
    by_size, merit = np.argsort(np.asarray(leaves), kind="stable"), sign * validation
    noise = 1e-12 * abs(merit.max())
    best = by_size[merit[by_size] >= merit.max() - noise]
    top, error = validation[best[0]], std[best[0]] / np.sqrt(n_folds)
    bar = top - sign * error
    reaches = merit >= sign * bar - noise

    def is_enough(decimals: int) -> bool:
        shown, shown_bar = sign * rounded(validation, decimals), sign * rounded(bar, decimals)
        ties = np.count_nonzero(shown == shown.max())
        return ties == len(best) and all((shown >= shown_bar) == reaches)

    usual = significant_decimals(validation.max()) if target.classes is None else 3
    enough = next(filter(is_enough, range(usual, usual + 8)), None)
    decimals = usual if enough is None else enough
    operand_decimals, is_exact = term_decimals(
        lambda score, margin: score - sign * margin, [top, error], bar, decimals
    )
    top_text, error_text = (decimal_text(operand, operand_decimals) for operand in (top, error))
    bar_text = decimal_text(bar, decimals)
    equals = "=" if is_exact and enough is not None else "≈"
    return {
        "validation": [decimal_text(each, decimals) for each in validation],
        "decimals": decimals,
        "best": best.tolist(),
        "oneSe": int(by_size[reaches[by_size]][0]),
        "standardError": error_text,
        "bar": bar_text,
        "barSum": f"{top_text} {'−' if sign > 0 else '+'} {error_text} {equals} {bar_text}",
    }
