"""The adapter for scikit-learn's HistGradientBoosting."""

from dataclasses import replace
from typing import Any

import numpy as np

from lessontools.core.spans import offsets
from lessontools.core.table import Array, Column
from lessontools.models.boosters import Booster, Nodes, set_bits
from lessontools.models.scikit_learn_trees import ROUTING
from lessontools.models.wrappers import input_names

_UNITS = {"IdentityLink": "prediction", "LogLink": "log of the prediction"}
_UNITS |= {"LogitLink": "log-odds", "MultinomialLogit": "score"}


def read(model: Any, inputs: Any) -> Booster:
    trees = [tree for round_ in model._predictors for tree in round_]
    sizes = np.array([len(tree.nodes) for tree in trees])
    found = np.frombuffer(b"".join(tree.nodes.data for tree in trees), trees[0].nodes.dtype)
    is_leaf, count = found["is_leaf"].astype(bool), found["count"]
    left, right = (np.where(is_leaf, -1, found[to].astype(np.intp)) for to in ("left", "right"))
    root, gaps_left = offsets(sizes).repeat(sizes), found["missing_go_to_left"].astype(bool)

    subsets = np.flatnonzero(found["is_categorical"].astype(bool) & ~is_leaf)
    bitsets = [tree.raw_left_cat_bitsets for tree in trees]
    first = offsets(np.array([len(each) for each in bitsets])).repeat(sizes)
    line, code = set_bits(np.concatenate(bitsets)[(first + found["bitset_idx"])[subsets]])

    names = input_names(model)
    columns, order = [Column(name) for name in names], np.arange(len(names))
    if model.is_categorical_ is not None:  # its trees see the columns of categories first
        order = np.argsort(~model.is_categorical_, kind="stable")
        encoder = model._preprocessor.named_transformers_["encoder"]
        for at, categories in zip(order, encoder.categories_, strict=False):
            if None in categories.tolist():
                raise ValueError(
                    f"This model takes None in {names[at]!r} for a category, and NaN for a gap. "
                    "To show it, fit it with that column as pandas' category type."
                )
            known = tuple(each for each in categories.tolist() if each == each)  # not NaN
            columns[at] = replace(columns[at], categories=known)

    nodes = Nodes(
        sizes,
        left,
        right,
        feature=order[found["feature_idx"]],
        threshold=found["num_threshold"],
        gaps_say_yes=gaps_left,
        saw_gaps=gaps_left != (count[root + left] > count[root + right]),
        members=np.array([subsets[line], code]),
        value=found["value"],
        weight=count,
        gain=found["gain"],
    )
    rounds, scores = np.divmod(np.arange(len(trees)), model.n_trees_per_iteration_)
    holds_out = model.do_early_stopping_ and model._use_validation_data
    return Booster(
        nodes,
        tuple(columns),
        {},
        replace(ROUTING, in_32_bits=False, states_thresholds=True),
        start=model._baseline_prediction.ravel(),
        unit=_UNITS.get(type(model._loss.link).__name__, "raw score"),
        classes=list(getattr(model, "classes_", ())),
        scores=scores,
        rounds=rounds,
        rates=np.ones(len(trees)),
        predict_raw=predict_raw,
        notes=("Rows held out for early stopping are not counted.",) * bool(holds_out),
    )


def predict_raw(model: Any, inputs: Any) -> Array:
    return model._raw_predict(inputs)


def get_overriding_aliases(name: str) -> list[str]:
    """scikit-learn's parameters have no aliases."""
    return []


def leaf_counts(model: Any) -> tuple[list[int], int]:
    """The leaves of each tree, and the number of rounds, even of a model that cannot be shown."""
    trees = [tree for round_ in model._predictors for tree in round_]
    return [tree.get_n_leaf_nodes() for tree in trees], model.n_iter_
