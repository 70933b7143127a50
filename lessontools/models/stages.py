"""What an ensemble would predict if it had only its first so many trees, from one fit."""

import warnings
from collections.abc import Iterator, Sequence
from itertools import pairwise, zip_longest
from typing import Any

import numpy as np
from sklearn.base import is_classifier

from lessontools.core.table import Array
from lessontools.models.adapters import booster_adapter, booster_module
from lessontools.models.scikit_learn import slice_ensemble
from lessontools.models.wrappers import final_step, get_fold_models, is_one_tree, unwrapped


def size_parameter(model: Any) -> str | None:
    """The parameter that sets an ensemble's number of trees or rounds. None for other models."""
    final = final_step(model)
    if isinstance(final, type):
        return None
    if hasattr(final, "n_estimators"):
        return "n_estimators"
    return "max_iter" if hasattr(final, "max_iter") and hasattr(final, "staged_predict") else None


def has_stages(model: Any) -> bool:
    """Whether a smaller ensemble is sure to be the start of a larger one with the same seed."""
    final = final_step(model)
    library, settings = type(final).__module__.partition(".")[0], final.get_params()
    if library == "sklearn":
        return size_parameter(final) is not None
    # Dropping trees ("dart") rescales the earlier ones, and XGBoost's forests grow in one round.
    is_plain = "dart" not in map(str, settings.values()) and "RF" not in type(final).__name__
    has_dropout = settings.get("rate_drop") or settings.get("one_drop")
    return library in ("xgboost", "lightgbm") and is_plain and not has_dropout


def leaves_by_round(model: Any) -> list[int]:
    """The leaves that each round adds to a fitted model. A single tree is one round."""
    final = final_step(model)
    if fold_models := get_fold_models(final):
        by_fold = zip_longest(*map(leaves_by_round, fold_models), fillvalue=0)
        return [sum(counts) for counts in by_fold]
    if booster_module(final):
        leaves, rounds = booster_adapter(final).leaf_counts(final)
    else:
        members = getattr(final, "estimators_", [final])
        trees = members.ravel() if isinstance(members, np.ndarray) else members
        if not is_one_tree(trees[0]):
            raise TypeError(
                f"This ensemble is made of {type(trees[0]).__name__} models, not trees."
            )
        leaves, rounds = [final_step(tree).get_n_leaves() for tree in trees], len(members)
    return np.reshape(leaves, (rounds, -1)).sum(axis=1).tolist()


def stages(model: Any, X: Any, sizes: Sequence[int], method: str = "predict") -> list[Array]:
    """What `predict` or a method like it gives at each of these sizes, which must be rising."""
    steps, final = unwrapped(model)
    for step in steps:
        X = step.transform(X)
    if booster_module(final) and not hasattr(final, "staged_predict"):
        return [
            getattr(final, method)(X, **booster_adapter(final).first_rounds(size)) for size in sizes
        ]
    if not hasattr(final, "staged_predict"):
        return list(_averages(final, X, sizes, method))
    if hasattr(final, "estimator_weights_") and not is_classifier(final):
        # AdaBoost's own stages would start its weighted median afresh at every size in between.
        return [slice_ensemble(final, 0, size).predict(X) for size in sizes]
    found: list[Array] = []
    with warnings.catch_warnings():  # AdaBoost drops the names itself, and then misses them
        warnings.filterwarnings("ignore", "X does not have valid feature names")
        for size, stage in enumerate(getattr(final, f"staged_{method}")(X), 1):
            if size in sizes:
                found.append(stage.copy())
    return found + [stage] * (len(sizes) - len(found))  # it may have stopped early


def _averages(forest: Any, X: Any, sizes: Sequence[int], method: str) -> Iterator[Array]:
    """Each tree is asked once, however many of the sizes include it."""
    total, has_classes = 0, is_classifier(forest)
    for start, stop in pairwise([0, *sizes]):
        part = slice_ensemble(forest, start, stop)
        total += (stop - start) * (part.predict_proba(X) if has_classes else part.predict(X))
        mean = total / stop
        if has_classes:
            mean = np.round(mean, 12)  # a tied vote stays tied
        yield forest.classes_[mean.argmax(axis=1)] if has_classes and method == "predict" else mean
