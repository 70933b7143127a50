"""What a fitted forest or boosted model says, tree by tree."""

from collections.abc import Callable, Iterator
from copy import copy
from dataclasses import dataclass, replace
from functools import partial
from itertools import islice
from typing import Any

import numpy as np
import pandas as pd
from scipy.special import expit, softmax
from sklearn import ensemble

from lessontools.core.pruning import within_depth
from lessontools.core.table import Array, Table, Target
from lessontools.core.tree import Tree
from lessontools.data.inputs import dense, is_sparse, read_rows
from lessontools.models.boosters import Booster
from lessontools.models.fitted_on import without_names
from lessontools.models.reading import Opened

FORESTS = (
    ensemble.RandomForestClassifier,
    ensemble.RandomForestRegressor,
    ensemble.ExtraTreesClassifier,
    ensemble.ExtraTreesRegressor,
)
BAGGED = (ensemble.BaggingClassifier, ensemble.BaggingRegressor)
ADAPTIVE = (ensemble.AdaBoostClassifier, ensemble.AdaBoostRegressor)
BOOSTED = (ensemble.GradientBoostingClassifier, ensemble.GradientBoostingRegressor, *ADAPTIVE)
FROM_SCORES: dict[str, Callable[[Array], Array]] = {
    "prediction": lambda scores: scores,
    "log of the prediction": np.exp,
    "log-odds": expit,
    "score": partial(softmax, axis=1),
}


@dataclass(frozen=True, eq=False)
class Ensemble:
    """A fitted model, its training rows, and how many of its trees to show.

    Every output has a line for each row: the share of each class, or the quantity alone.
    """

    model: Any
    opened: Opened  # the model with its steps and wrappers, verified
    first_rows: pd.DataFrame  # of X, to show which columns have gaps
    table: Table
    target: Target
    inputs: Any  # the training rows, as `model` takes them
    prepare: Callable[[Array], Any]  # makes inputs of other `values[feature, row]`, all numbers
    is_recoded: bool  # whether text and gaps were turned into numbers here
    n_trees: int
    booster: Booster | None  # the model, if it is HistGradientBoosting, XGBoost or LightGBM

    @property
    def is_boosted(self) -> bool:
        return self.booster is not None or isinstance(self.model, BOOSTED)

    def top(self, number: int, depth: int) -> Tree:
        """The first levels of one of the trees, asking about the user's own columns."""
        reading = self.opened.read(number)
        top = reading.inner.cut(within_depth(reading.inner, depth))
        return replace(replace(reading, inner=top, X=self.first_rows).tree, target=self.target.name)

    def draws(self) -> Iterator[Array]:
        """For each tree, how many times each row was drawn."""
        for rows in self.model.estimators_samples_[: self.n_trees]:
            yield np.bincount(rows, minlength=len(self.target.values))

    def tree_outputs(self, inputs: Any) -> Iterator[Array]:
        """What each tree of a forest says."""
        trees = self.model.estimators_[: self.n_trees]
        if isinstance(self.model, FORESTS):
            for tree, leaves in zip(trees, self.model.apply(inputs).T, strict=False):
                yield tree.tree_.value[leaves, 0]
            return
        for tree, features in zip(trees, self.model.estimators_features_, strict=False):
            seen = np.asarray(dense(inputs))
            if self.target.classes is None:
                yield tree.predict(seen[:, features])[:, None]
                continue
            shares = np.zeros((len(seen), len(self.target.classes)))
            shares[:, tree.classes_] = tree.predict_proba(seen[:, features])
            yield shares

    def stage_outputs(self, inputs: Any) -> Iterator[Array]:
        """What a boosted model says before its first tree, and then after each."""
        if self.booster is not None:
            stages = self.booster.stages(read_rows(without_names(inputs), self.booster.stack))
            for output in map(FROM_SCORES[self.booster.unit], islice(stages, self.n_trees + 1)):
                is_second_alone = output.shape[1] < len(self.booster.classes)
                yield np.hstack([1 - output, output]) if is_second_alone else output
            return
        if isinstance(self.model, ADAPTIVE):
            yield from islice(self._votes(inputs), self.n_trees + 1)
            return
        method = "predict" if self.target.classes is None else "predict_proba"
        start = copy(self.model)  # scikit-learn's stages leave out the starting guess
        start.learning_rate = 0.0
        first = getattr(start, method)(inputs)
        yield first.reshape(len(first), -1)
        stages = getattr(self.model, f"staged_{method}")(inputs)
        for _, output in zip(range(self.n_trees), stages, strict=False):
            yield output.reshape(len(output), -1)

    def _votes(self, inputs: Any) -> Iterator[Array]:
        """AdaBoost's shares of the vote, or its median. Before that, a plain guess."""
        n_rows, classes = np.shape(inputs)[0], self.target.classes
        if classes is None:
            yield np.full((n_rows, 1), self.target.values.mean())
            yield from (each[:, None] for each in self.model.staged_predict(inputs))
            return
        votes = np.zeros((n_rows, len(classes)))
        yield votes + np.bincount(self.target.values) / len(self.target.values)
        seen = inputs if is_sparse(inputs) else np.asarray(inputs)
        for tree, say in zip(self.model.estimators_, self.model.estimator_weights_, strict=False):
            votes += say * (tree.predict(seen)[:, None] == classes)
            yield votes / votes.sum(axis=1, keepdims=True)

    def misses(self, output: Array) -> Array:
        """For each row: whether its class is wrong, or the square of its error."""
        if self.target.classes is None:
            return (self.target.values - output[:, 0]) ** 2
        if steps := self.opened.output_steps:
            predictor = steps.build_predictor(self.model.classes_)
            return predictor.predict(output) != self.model.classes_[self.target.values]
        return output.argmax(axis=1) != self.target.values

    def error(self, output: Array, rows: Array | slice = slice(None)) -> float | None:
        """The error rate, or the root mean squared error, of some rows. None if there are none."""
        misses = self.misses(output)[rows]
        if len(misses) == 0:
            return None
        return float(np.sqrt(misses.mean()) if self.target.classes is None else misses.mean())
