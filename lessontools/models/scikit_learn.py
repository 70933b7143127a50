"""The adapter for scikit-learn's forests, bagging, AdaBoost and gradient boosting."""

from collections.abc import Iterable, Iterator
from copy import copy
from dataclasses import replace
from functools import partial
from numbers import Integral
from typing import Any

import numpy as np

from lessontools.core.conventions import Meaning
from lessontools.core.table import Array
from lessontools.core.tree import Tree
from lessontools.models.adapter_types import Member, Total
from lessontools.models.boosters import as_correction, heading, score_name
from lessontools.models.scikit_learn_trees import fitted_columns, stack

_LEAST_DRAWN_SEED = 100_000  # an ensemble draws its trees' seeds from 0 to 2³¹
_STACK_NODES = 100_000  # enough to keep NumPy busy, in a few megabytes


def tree_count(model: Any) -> int | None:
    is_ensemble = hasattr(model, "n_estimators") and hasattr(model, "estimators_")
    return len(_members(model)) if is_ensemble and not hasattr(model, "offset_") else None


def member(model: Any, number: int) -> Member:
    if hasattr(model, "init_"):
        finish = _as_correction
    else:
        finish = _as_weighted_voter if hasattr(model, "estimator_weights_") else _as_voter
    features = (
        model.estimators_features_[number] if hasattr(model, "estimators_features_") else None
    )
    return Member(_members(model)[number], partial(finish, model, number), features)


def total(model: Any, stacked: bool = True) -> Total:
    """With `stacked=False`, each part is a Member, read as it is when shown alone."""
    if hasattr(model, "init_"):
        return _boosted_total(model, stacked)
    classes, count = list(getattr(model, "classes_", ())), len(_members(model))
    kept = slice(len(classes) == 2, None)
    start, unit = np.zeros(len(classes[kept]) or 1), "probability" if classes else "prediction"
    says = getattr(model, "estimator_weights_", np.ones(count))[:count]
    votes = hasattr(model, "estimator_weights_") and bool(classes)

    def adding(share: float, tree: Tree) -> Tree:
        value = tree.value
        if votes:  # as in AdaBoost's decision_function
            is_chosen = tree.prediction[:, None] == model.classes_
            value = np.where(is_chosen, 1, -1 / max(len(classes) - 1, 1))
            value = value * {1: 0, 2: 2}.get(len(classes), 1)
        return replace(tree, value=share * value[:, kept])

    def part(number: int) -> Member:
        one, share = member(model, number), says[number] / says.sum()
        return replace(one, finish=lambda tree: adding(share, one.finish(tree)))

    if votes:
        unit = "log-odds" if len(classes) == 2 else "vote"
    elif hasattr(model, "estimator_weights_"):
        return Total(map(part, range(count)), start, unit, rest="median - mean")
    elif stacked and not hasattr(model, "estimators_features_"):  # a forest
        return Total(map(partial(adding, 1 / count), _stacks(model)), start, unit, classes[kept])
    return Total(map(part, range(count)), start, unit, classes[kept])


def predict_raw(model: Any, inputs: Any) -> Array:
    """Return what the Total of an ensemble, or of a single tree, should add up to."""
    model = copy(model)
    vars(model).update(n_jobs=None, verbose=0)  # a few rows need no workers or progress log
    is_adaboost = hasattr(model, "estimator_weights_")
    if not hasattr(model, "classes_"):
        if not is_adaboost:
            return model.predict(inputs)
        weights = model.estimator_weights_[: len(model.estimators_)]  # it predicts their median
        return weights / weights.sum() @ [tree.predict(inputs) for tree in model.estimators_]
    if is_adaboost or hasattr(model, "init_"):
        return model.decision_function(inputs)
    return model.predict_proba(inputs)[:, int(len(model.classes_) == 2) :]


def slice_ensemble(ensemble: Any, start: int, stop: int) -> Any:
    """Return a shallow copy of `ensemble` with only the trees, or rounds, `start:stop`."""
    part = copy(ensemble)
    for name in ("estimators_", "estimators_features_", "estimator_weights_"):
        if hasattr(ensemble, name):
            setattr(part, name, getattr(ensemble, name)[start:stop])
    part.n_estimators = len(part.estimators_)
    return part


def isolate_tree(ensemble: Any, number: int) -> Any:
    """Return a copy of `ensemble` that predicts from tree `number`, or its round, alone."""
    index = number // (len(_members(ensemble)) // len(ensemble.estimators_))
    part = slice_ensemble(ensemble, index, index + 1)
    if hasattr(part, "init_"):
        part.init_ = "zero"
    return part


def _boosted_total(model: Any, stacked: bool) -> Total:
    is_constant = type(model.init_).__name__.startswith("Dummy") or model.init_ == "zero"
    if not is_constant or getattr(model.init_, "strategy", "") == "stratified":
        raise ValueError(
            f"This model starts from a {type(model.init_).__name__}'s predictions, so its trees "
            "tell only part of the story. Fit it with init=None."
        )
    start = model._raw_predict_init(np.zeros((1, model.n_features_in_), dtype=np.float32))[0]
    classes = list(getattr(model, "classes_", ()))[-len(start) :]
    unit = _boosted_unit(model)

    def scale_values(tree: Tree) -> Tree:
        return replace(tree, value=model.learning_rate * tree.value)

    parts: Iterable[Tree | Member] = (
        map(scale_values, _stacks(model))
        if stacked
        else [Member(tree, scale_values) for tree in _members(model)]
    )
    return Total(parts, start, unit, classes, np.arange(model.estimators_.size) % len(start))


def _stacks(model: Any) -> Iterator[Tree]:
    members, columns = _members(model), fitted_columns(model)
    size = max(1, _STACK_NODES // members[0].tree_.node_count)
    return (stack(members[at : at + size], columns) for at in range(0, len(members), size))


def looks_like_member(model: Any) -> bool:
    """Forests and bagging fit a tree to unnamed columns and to the positions of the classes.

    They leave no mark on it but a large seed, or whole weights that count a bootstrap's draws.
    """
    classes = getattr(model, "classes_", None)
    if classes is None or hasattr(model, "feature_names_in_") or "tree_" not in vars(model):
        return False
    if classes.dtype.kind not in "if" or not np.array_equal(classes, np.arange(len(classes))):
        return False
    if isinstance(tree := model.tree_, Tree):
        is_resampled = tree.weight[0] > tree.n_rows[0] and _are_whole(tree)
        return bool(is_resampled) and getattr(model, "class_weight", None) is None
    is_reweighted = np.isclose(tree.weighted_n_node_samples[0], 1)  # AdaBoost keeps real classes
    seed = model.random_state
    return isinstance(seed, Integral) and int(seed) >= _LEAST_DRAWN_SEED and not is_reweighted


def _members(model: Any) -> Any:
    """Gradient boosting has a line of trees for each round."""
    found = model.estimators_
    return found.ravel() if isinstance(found, np.ndarray) else found


def _heading(model: Any, number: int) -> str:
    return heading(model, number, len(_members(model)))


def _as_voter(model: Any, number: int, tree: Tree) -> Tree:
    """A tree of a forest or of bagging."""
    if tree.classes is not None:  # it knows positions, and perhaps not all of them
        value = np.zeros((tree.node_count, len(model.classes_)))
        value[:, tree.classes.astype(int)] = tree.value
        tree = replace(tree, value=value, classes=model.classes_)
    if getattr(model, "is_categorical_", None) is not None:  # and only the codes of categories
        tree = replace(tree, columns=fitted_columns(model))
    n_draws = getattr(model, "_max_samples", None) or getattr(model, "_n_samples_bootstrap", None)
    counts, note = "rows", ""
    if model.bootstrap and tree.weight[0] == n_draws and _are_whole(tree):
        counts, note = "draws", "Counts are draws of its bootstrap sample: a row drawn twice is 2."
    elif (tree.weight != tree.n_rows).any():
        times = ", times how often each was drawn" * model.bootstrap
        counts, note = "weight", f"Counts are the rows' weights{times}."
    elif n_draws and n_draws < model._n_samples:
        note = f"It saw {n_draws:,} of the {model._n_samples:,} rows."
    return replace(
        tree, meaning=Meaning(counts, notes=(f"{_heading(model, number)} {note}".strip(),))
    )


def _are_whole(tree: Tree) -> bool:
    """Or would be: C4.5 shares a row with a gap between the leaves."""
    return bool(((tree.weight if tree.classes is None else tree.counts)[0] % 1 == 0).all())


def _as_weighted_voter(model: Any, number: int, tree: Tree) -> Tree:
    """A tree of AdaBoost."""
    say = f"{model.estimator_weights_[number]:.4g}"
    if tree.classes is None:
        counts = "draws"
        notes = (
            f"The model takes the trees' weighted median, where this one weighs {say}. "
            "Counts are draws of a sample that favours rows with large errors so far."
        )
    else:
        # The weights add up to 1, so on a large table they would all be printed as 0.
        tree = replace(tree, weight=tree.weight * (tree.n_rows[0] / tree.weight[0]))
        counts = "weight"
        notes = (
            f"Its vote weighs {say}. Counts are the rows' weights in this round, "
            "scaled so that the average row weighs 1."
        )
    return replace(tree, meaning=Meaning(counts, notes=(f"{_heading(model, number)} {notes}",)))


def _as_correction(model: Any, number: int, tree: Tree) -> Tree:
    """A tree of gradient boosting."""
    round_, position = divmod(number, model.estimators_.shape[1])
    classes = getattr(model, "classes_", ())
    total = score_name(_boosted_unit(model), classes, model.estimators_.shape[1], position)
    notes = (
        f"{_heading(model, number)} A leaf is no prediction: round {round_ + 1} adds its value, "
        f"times the learning rate {model.learning_rate:g}, to {total}."
    )
    if model.subsample < 1:
        notes += f" The tree saw {100 * model.subsample:g}% of the rows."
    meaning = Meaning(rate=model.learning_rate, notes=(notes,))
    return replace(as_correction(tree, meaning), criterion="squared error")


def _boosted_unit(model: Any) -> str:
    if not hasattr(model, "classes_"):
        return "prediction"
    return (
        "score" if len(model.classes_) > 2 else "half " * (model.loss == "exponential") + "log-odds"
    )
