"""Cross-validate one parameter over many values."""

from collections.abc import Callable, Iterable
from numbers import Integral
from typing import Any

import numpy as np
import pandas as pd
from sklearn.base import clone, is_classifier
from sklearn.metrics import check_scoring
from sklearn.model_selection import KFold, StratifiedKFold, check_cv

from lessontools.core import pruning
from lessontools.core.messages import unknown
from lessontools.core.table import Array
from lessontools.data.inputs import read_xy
from lessontools.models.adapters import booster_adapter, booster_module
from lessontools.models.reading import read
from lessontools.models.stages import leaves_by_round, size_parameter
from lessontools.models.wrappers import (
    final_step,
    get_inner_parameter,
    get_layers,
    get_wrapper_kind,
    is_one_tree,
    without_search,
)
from lessontools.studies.progress import progress
from lessontools.studies.sweep_scores import (
    NO_LIMIT,
    QUICK_SCORES,
    mask_will_do,
    masked,
    staged,
    stages_will_do,
)

_MOST_DEFAULT_VALUES = 200
_UPPER_BOUNDS = ("max_depth", "max_leaf_nodes", "num_leaves", "max_leaves")
_LOWER_BOUNDS = (
    "ccp_alpha",
    "gamma",
    "min_child_samples",
    "min_child_weight",
    "min_impurity_decrease",
    "min_samples_leaf",
    "min_samples_split",
    "min_split_gain",
    "min_weight_fraction_leaf",
)


def sweep(
    model: Any,
    X: Any,
    y: Any,
    parameter: str,
    values: Iterable[Any] | None = None,
    cv: Any = 5,
    scoring: Any = None,
) -> pd.DataFrame:
    """Cross-validate `parameter` at each of `values`. `lt.plot_sweep` draws the result.

    `leaves`, `train` and `validation` are means over the folds, and `std` is the standard
    deviation of `validation` over them. `best` marks the highest `validation` (the smallest tree,
    if several tie), and `one_se` the smallest tree within one standard error of it: that row's
    `std` over the root of the number of folds. Between trees of equal size and score, both take
    the value that restricts the tree most, such as the larger `ccp_alpha`.

    Scores are accuracy or R², unless `scoring` names another as scikit-learn does. A whole number
    for `cv` makes that many shuffled folds, the same each time.

    Depth, leaf budget and alpha need no `values`, and one fit a fold where that is sure to equal
    refitting. scikit-learn breaks ties at random as it grows, so only its alpha is swept that way.
    The model may be a forest or a booster, whose number of trees also takes one fit a fold.
    Its `leaves` are those of all its trees.

    >>> import lessontools as lt
    >>> table = lt.sweep(lt.CARTClassifier(), *lt.load("iris"), "max_depth", [1, 2, 3])
    >>> table["leaves"].tolist()
    [2.0, 3.0, 5.0]
    """
    model = without_search(model)
    if not (is_one_tree(model) or size_parameter(model)):
        raise TypeError(
            "sweep takes a decision tree, such as lt.CARTClassifier(), a forest or a booster, "
            "alone or at the end of a Pipeline."
        )
    name, key = resolve(model, parameter)
    _validate_aliases(model, name)
    _, target = read_xy(X, y, numeric=not is_classifier(model))
    y = target.labels
    X = X if hasattr(X, "shape") else pd.DataFrame(X)
    folds = make_folds(cv, X, y, is_classifier(model))
    scoring = scoring or ("accuracy" if is_classifier(model) else "r2")
    values = _default_values(model, X, y, name, key) if values is None else list(values)
    if not values:
        raise ValueError("values is empty. Give at least one value, or leave it out.")

    results = np.full((len(values), len(folds), 3), np.nan)  # leaves, train, validation
    if scores_from_one_fit := _shortcut(model, name, values, scoring):
        for fold, parts in enumerate(folds):
            samples = [_rows(X, y, part) for part in parts]
            fitted = clone(model).set_params(**{key: _loosest(name, values)}).fit(*samples[0])
            results[:, fold] = list(scores_from_one_fit(fitted, name, values, samples, scoring))
    scorer = check_scoring(model, scoring)
    for at, fold in progress(np.argwhere(np.isnan(results[..., 0])), f"Refitting for each {name}"):
        samples = [_rows(X, y, part) for part in folds[fold]]
        fitted = _fit_with_value(model, key, values[at], *samples[0])
        scores = [scorer(fitted, *sample) for sample in samples]
        results[at, fold] = [sum(leaves_by_round(fitted)), *scores]
    table = _summary(values, results, name, scoring)
    if size_parameter(model):
        table.attrs["model"] = "ensemble"
    return table


def _fit_with_value(model: Any, key: str, value: Any, X: Any, y: Array) -> Any:
    try:
        return clone(model).set_params(**{key: value}).fit(X, y)
    except ValueError as error:
        if "constant predictions" not in str(error):
            raise
        raise ValueError(
            f"With {key}={value!r} the predictions are constant, so TunedThresholdClassifierCV "
            "cannot tune a threshold. Pass FixedThresholdClassifier(tuned.estimator_, "
            "threshold=tuned.best_threshold_) instead."
        ) from error


def _shortcut(model: Any, name: str, values: list[Any], scoring: Any) -> Callable[..., Any] | None:
    if isinstance(scoring, str) and stages_will_do(model, name, values):
        return staged
    is_quick = isinstance(scoring, str) and scoring in QUICK_SCORES
    return masked if is_quick and mask_will_do(model, name, values) else None


def make_folds(cv: Any, X: Any, y: Array, classes: bool) -> list[tuple[Array, Array]]:
    """The training and validation rows of each fold."""
    if isinstance(cv, Integral):
        if not 2 <= int(cv) <= len(y):
            raise ValueError(f"cv must be from 2 to the number of rows, {len(y)}, not {cv}.")
        stratify = classes and pd.Series(y).value_counts().max() >= cv
        cv = (StratifiedKFold if stratify else KFold)(cv, shuffle=True, random_state=0)
    return list(check_cv(cv).split(X, y))


def resolve(model: Any, parameter: str) -> tuple[str, str]:
    """The parameter's own name, and its name within any Pipelines and wrappers."""
    prefix, owners = "", []
    for layer in get_layers(model):
        owners.append((prefix, layer))
        if hasattr(layer, "steps"):
            prefix += f"{layer.steps[-1][0]}__"
        elif get_wrapper_kind(layer):
            prefix += f"{get_inner_parameter(layer)}__"
        else:
            break
    final_prefix, final = owners[-1]
    wrappers = [(prefix, layer) for prefix, layer in owners if get_wrapper_kind(layer)]
    for prefix, owner in [(final_prefix, final), *wrappers]:
        name = str(parameter).removeprefix(prefix)
        if name in owner.get_params(deep=owner is final):
            return name, prefix + name
    raise unknown(f"parameter of {type(final).__name__}", parameter, final.get_params())


def _validate_aliases(model: Any, name: str) -> None:
    """Raise ValueError if the model also sets `name` under an alias that may override it."""
    final = final_step(model)
    if not booster_module(final):
        return
    parameters = final.get_params()
    for alias in booster_adapter(final).get_overriding_aliases(name):
        if parameters.get(alias) is not None:
            raise ValueError(
                f"This {type(final).__name__} sets {alias}={parameters[alias]!r}, an alias of "
                f"{name} that can override it. Sweep {alias!r} instead, or build the model "
                "with only one of the two."
            )


def _rows(X: Any, y: Array, rows: Array) -> tuple[Any, Array]:
    return (X.iloc[rows] if hasattr(X, "iloc") else X[rows]), y[rows]


def _default_values(model: Any, X: Any, y: Array, name: str, key: str) -> list[Any]:
    now = model.get_params()[key]
    if name == size_parameter(model):
        return np.unique(np.geomspace(1, now or 100, 20).round().astype(int)).tolist()
    if name not in NO_LIMIT or not is_one_tree(model):
        example = [now, now + 3, now + 8] if type(now) is int and now > 0 else [now]
        example = [2, 4, 8] if name == "max_depth" else example
        raise ValueError(f"Say which values of {name} to try, in a list such as values={example}.")
    tree = read(clone(model).set_params(**{key: NO_LIMIT[name]}).fit(X, y), number=0).inner
    if name == "ccp_alpha":
        values = np.unique(np.append(0.0, pruning.weakest_links(tree).alpha))
    elif name == "max_depth":
        values = np.arange(1, max(tree.max_depth, 1) + 1)
    else:
        values = np.arange(2, max(tree.n_leaves, 2) + 1)
    if len(values) > _MOST_DEFAULT_VALUES:  # thin out the large trees, which differ least
        kept = np.unique(np.geomspace(1, len(values), _MOST_DEFAULT_VALUES).round().astype(int)) - 1
        values = values[::-1][kept][::-1] if name == "ccp_alpha" else values[kept]
    return values.tolist()


def _loosest(name: str, values: list[Any]) -> Any:
    return NO_LIMIT[name] if name == "ccp_alpha" or None in values else max(values)


def _rank_complexity(values: list[Any], name: str) -> Array:
    """Return a sort key that is lowest for the most restrictive value of parameter `name`."""
    if name in _UPPER_BOUNDS:  # None, 0 and -1 mean "no limit"
        return np.array([value if value and value > 0 else np.inf for value in values])
    if name in _LOWER_BOUNDS:
        return -np.array([value or 0 for value in values])
    return np.arange(len(values))


def _summary(values: list[Any], results: Array, name: str, scoring: Any) -> pd.DataFrame:
    leaves, train, validation = results.mean(axis=1).T
    std = results[..., 2].std(axis=1)
    complexity = _rank_complexity(values, name)

    def mark_simplest(min_score: float) -> Array:
        rows = np.flatnonzero(validation >= min_score - 1e-12 * abs(min_score))
        if not len(rows):  # the score is NaN, as R² is on a fold of one row
            return np.zeros(len(values), dtype=bool)
        rows = rows[leaves[rows] == leaves[rows].min()]
        top_score = validation[rows].max()
        rows = rows[validation[rows] >= top_score - 1e-12 * abs(top_score)]
        return np.arange(len(values)) == rows[complexity[rows].argmin()]

    best = mark_simplest(validation.max())
    standard_error = std[best.argmax()] / np.sqrt(results.shape[1])
    table = pd.DataFrame(
        {
            "value": pd.Series(values, dtype=object if None in values else None),
            "leaves": leaves,
            "train": train,
            "validation": validation,
            "std": std,
            "best": best,
            "one_se": mark_simplest(validation.max() - standard_error),
        }
    )
    score = scoring if isinstance(scoring, str) else "score"
    table.attrs = {"parameter": name, "scoring": score, "folds": results.shape[1]}
    return table
