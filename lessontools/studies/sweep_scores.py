"""Score many values of a parameter from one fit: by masking a tree, or by an ensemble's stages.

Each function gives a line for each value: its leaves, then its score on each sample of rows.
"""

from collections.abc import Callable, Iterator
from functools import cache
from numbers import Integral
from typing import Any

import numpy as np
import pandas as pd
from sklearn.base import BaseEstimator
from sklearn.metrics import get_scorer
from sklearn.utils import get_tags
from sklearn.utils.metaestimators import available_if

from lessontools.core import pruning
from lessontools.core.table import Array
from lessontools.models.base import TreeEstimator
from lessontools.models.estimators import C45Classifier
from lessontools.models.output_steps import OutputSteps
from lessontools.models.reading import read
from lessontools.models.stages import has_stages, leaves_by_round, size_parameter, stages
from lessontools.models.wrappers import final_step, is_one_tree

Samples = list[tuple[Any, Array]]  # X and y of the training rows, then of the validation rows

NO_LIMIT = {"max_depth": None, "max_leaf_nodes": None, "ccp_alpha": 0.0}  # in the order applied


def _r2(y: Array, predicted: Array) -> float:
    errors, spread = np.mean((y - predicted) ** 2), y.var()
    return float(1 - errors / spread) if spread > 0 else float(errors == 0)


# scikit-learn's own scorers spend longer checking their input than a mask takes to predict.
QUICK_SCORES: dict[str, Callable[[Array, Array], float]] = {
    "accuracy": lambda y, predicted: np.mean(y == predicted),
    "r2": _r2,
    "neg_mean_squared_error": lambda y, predicted: -np.mean((y - predicted) ** 2),
    "neg_root_mean_squared_error": lambda y, predicted: -np.sqrt(np.mean((y - predicted) ** 2)),
}


def mask_will_do(model: Any, name: str, values: list[Any]) -> bool:
    final = final_step(model)
    if name not in NO_LIMIT or not is_one_tree(final):
        return False
    if OutputSteps.from_model(model).depends_on_fit:
        return False
    if isinstance(final, C45Classifier):  # it prunes after any limit
        return False
    if name == "ccp_alpha":
        return all(isinstance(value, int | float | np.number) and value >= 0 for value in values)
    later = list(NO_LIMIT)[list(NO_LIMIT).index(name) + 1 :]
    return (
        isinstance(final, TreeEstimator)
        and not any(getattr(final, each, None) for each in later)
        and all(
            value is None or (isinstance(value, Integral) and int(value) > 0) for value in values
        )
    )


def masked(
    model: Any, name: str, values: list[Any], samples: Samples, scoring: str
) -> Iterator[list[float]]:
    """Leaves and scores for each value. NaN asks for a refit."""
    tree, is_ours = read(model).inner, isinstance(final_step(model), TreeEstimator)
    visits = [tree.route(tree.encode(X)) for X, _ in samples]
    truths = [y for _, y in samples]
    prediction = tree.prediction
    if tree.classes is not None:  # codes are quicker to compare than names
        known = pd.Index(tree.classes)
        prediction, truths = known.get_indexer(prediction), [known.get_indexer(y) for y in truths]
    links = pruning.weakest_links(tree) if name == "ccp_alpha" else None
    for value in values:
        if links is not None:
            splits = pruning.within_alpha(tree, value, links)
            on_a_link = value > 0 and np.isclose(links.alpha, value, rtol=1e-9, atol=1e-17).any()
            if on_a_link and not is_ours:  # scikit-learn's rounding decides
                yield [np.nan] * 3
                continue
        elif name == "max_depth":
            splits = pruning.within_depth(tree, value)
        else:
            splits = pruning.within_leaves(tree, value)
        stand_in = tree.stand_in(splits)
        leaves = np.count_nonzero((stand_in == np.arange(tree.node_count)) & ~splits)
        # No row is shared between branches here, so each ends at one node.
        scores = [
            QUICK_SCORES[scoring](y[row], prediction[stand_in[node]])
            for y, (row, node, _) in zip(truths, visits, strict=True)
        ]
        yield [float(leaves), *scores]


def stages_will_do(model: Any, name: str, values: list[Any]) -> bool:
    are_sizes = all(isinstance(value, Integral) and int(value) > 0 for value in values)
    is_wrapped = bool(OutputSteps.from_model(model))  # stages are the inner model's predictions
    return name == size_parameter(model) and has_stages(model) and are_sizes and not is_wrapped


def staged(
    model: Any, name: str, values: list[Any], samples: Samples, scoring: str
) -> Iterator[list[float]]:
    """Leaves and scores for each number of trees."""
    sizes, leaves = sorted(set(values)), np.cumsum(leaves_by_round(model))
    stage = _Stage(model)
    at_sizes = cache(lambda sample, method: stages(model, samples[sample][0], sizes, method))

    def score(sample: int, at: int) -> float:
        y = samples[sample][1]
        if scoring in QUICK_SCORES:
            return QUICK_SCORES[scoring](y, at_sizes(sample, "predict")[at])
        return get_scorer(scoring)(stage, lambda method: at_sizes(sample, method)[at], y)

    for value in values:
        scores = [score(sample, sizes.index(value)) for sample in range(len(samples))]
        yield [leaves[:value][-1], *scores]


class _Stage(BaseEstimator):
    """Stands in for a model before scikit-learn's scorers, which pass on `answers` as X."""

    def __init__(self, model: Any) -> None:
        self.model, self.classes_ = model, getattr(model, "classes_", None)

    def __sklearn_tags__(self) -> Any:
        return get_tags(self.model)

    def predict(self, answers: Callable[[str], Array]) -> Array:
        return answers("predict")

    def predict_proba(self, answers: Callable[[str], Array]) -> Array:
        return answers("predict_proba")

    @available_if(lambda self: hasattr(self.model, "decision_function"))
    def decision_function(self, answers: Callable[[str], Array]) -> Array:
        return np.squeeze(answers("decision_function"))
