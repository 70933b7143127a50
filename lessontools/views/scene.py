"""A fitted model beside its rows: which features to chart, and what it predicts across them."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from lessontools.core.table import Array, Table, Target
from lessontools.core.times import moments_of
from lessontools.core.tree import Tree
from lessontools.data.inputs import as_frame, find_feature, read_xy
from lessontools.models.fitted_on import encoded_names
from lessontools.models.reading import shown_tree
from lessontools.models.wrappers import is_one_tree
from lessontools.views.boxes import Span, cut_points, typical_row

GRID = 300  # cells along an axis, for a model that is not one tree
_PROBE_ROWS = 200


@dataclass(frozen=True, eq=False)
class Scene:
    """`tree` is None unless the model is one tree whose questions can be put about X's columns."""

    model: Any
    tree: Tree | None
    X: Any
    table: Table
    target: Target
    classes: list[Any] | None  # the model's, then any others in y

    @classmethod
    def of(cls, model: Any, X: Any, y: Any) -> "Scene":
        is_tree = isinstance(model, Tree | type) or is_one_tree(model)
        if not is_tree and not hasattr(model, "predict"):
            raise TypeError(
                f"The first argument must be a fitted model, not a {type(model).__name__}: "
                "lt.regions(model, X, y)."
            )
        tree = shown_tree(model, X, y=y) if is_tree else None
        if tree is None and hasattr(model, "__sklearn_tags__"):
            from sklearn.utils.validation import check_is_fitted

            check_is_fitted(model, msg="This %(name)s is not fitted yet. Call model.fit(X, y).")
        known = getattr(model, "classes_", None) if tree is None else tree.classes
        # An encoder knows a column's own numbers, and none of those between them on a grid.
        frame, encoded = as_frame(X), encoded_names(model, X)
        as_text = {name: "category" for name in encoded if name in frame}
        table, target = read_xy(frame.astype(as_text) if as_text else X, y, numeric=known is None)
        if tree is not None:
            tree, table = _on_one_table(tree, table, X)
        if known is None or target.classes is None:
            return cls(model, tree, X, table, target, None)
        classes = np.asarray(known).tolist()
        others = [each for each in target.classes.tolist() if each not in classes]
        if len(others) == len(target.classes):
            raise ValueError(
                f"y holds {others[:3]}, but the model predicts {classes[:3]}. "
                "Pass the y that it was fitted on."
            )
        return cls(model, tree, X, table, target, classes + others)

    @cached_property
    def y(self) -> Array:
        """Each row's quantity, or its position in `classes`."""
        if self.target.classes is None:
            return self.target.values
        return self.coded(self.target.classes)[self.target.values]

    @cached_property
    def typical(self) -> Array:
        return typical_row(self.table.columns, self.table.values)

    def coded(self, predictions: Array) -> Array:
        if self.classes is None:
            return np.ravel(predictions).astype(float)
        return pd.Index(self.classes, dtype=object).get_indexer(predictions.astype(object))

    def choose(self, features: Any) -> list[int]:
        """The features asked for, or else the one or two that matter most."""
        if features is not None:
            names = list(features) if pd.api.types.is_list_like(features) else [features]
            chosen = [find_feature(self.table, name) for name in names]
            if len(chosen) not in (1, 2) or len(set(chosen)) < len(chosen):
                raise ValueError(f"features must name one column or two different ones: {names}.")
            return chosen
        if len(self.table.columns) <= 2:
            return list(range(len(self.table.columns)))
        weight = self._sway() if self.tree is None else self.tree.importances
        ranked = [at for at in np.argsort(-weight, kind="stable").tolist() if at in self.asked]
        return sorted(ranked[:2]) or [0, 1]

    @cached_property
    def asked(self) -> list[int]:
        """The features that the prediction may depend on."""
        if self.tree is None:
            return list(range(len(self.table.columns)))
        return np.unique(self.tree.feature[~self.tree.is_leaf]).tolist()

    def edges(self, feature: int, span: Span) -> Array:
        """Where to cut an axis into cells that each have one prediction."""
        if self.tree is not None:
            return cut_points(self.tree, feature, span)
        if self.table.columns[feature].categories is not None:
            return np.arange(span[0], span[1] + 0.5)
        return np.linspace(*span, GRID + 1)

    def across(self, features: Sequence[int], places: Sequence[Array]) -> Array:
        """The prediction at each combination of places, with the other features held typical."""
        grids = np.meshgrid(*places)
        values = np.repeat(self.typical[:, None], grids[0].size, axis=1)
        values[list(features)] = [grid.ravel() for grid in grids]
        return self._predict(values).reshape(grids[0].shape)

    def _predict(self, values: Array) -> Array:
        if self.tree is not None:
            return self.coded(self.tree.decide(self.tree.blend(self.tree.route(values))))
        return self.coded(np.asarray(self.model.predict(self._decoded(values))))

    def _decoded(self, values: Array) -> Any:
        """Coded values, back in the form that X had."""
        columns = {}
        for column, line, dtype in zip(
            self.table.columns, values, as_frame(self.X).dtypes, strict=True
        ):
            series = pd.Series(line)
            if column.categories is not None:
                series = series.map(dict(enumerate(column.categories))).astype(dtype)
            elif column.time and dtype.kind == "m":
                series = pd.to_timedelta(series, unit="h")
            elif column.time and dtype.kind == "M":
                series = pd.Series(moments_of(line)).dt.tz_localize("UTC")
                series = series.dt.tz_convert(getattr(dtype, "tz", None))
            columns[column.name] = series
        frame = pd.DataFrame(columns, copy=False)
        if isinstance(self.X, pd.DataFrame):
            return frame.set_axis(self.X.columns, axis=1)
        return frame if hasattr(self.model, "feature_names_in_") else frame.to_numpy()

    def _sway(self) -> Array:
        """How much shuffling each feature changes the predictions. It suits any model."""
        random = np.random.default_rng(0)
        rows = self.table.values[:, random.permutation(len(self.y))[:_PROBE_ROWS]]
        trials = np.repeat(rows[:, None], len(rows) + 1, axis=1)
        for feature, line in enumerate(rows):
            trials[feature, feature] = np.roll(line, 1)
        predicted = self._predict(trials.reshape(len(rows), -1)).reshape(len(rows) + 1, -1)
        change = np.abs(predicted[:-1] - predicted[-1])
        return (change if self.classes is None else change > 0).mean(axis=1)


def _on_one_table(tree: Tree, table: Table, X: Any) -> tuple[Tree | None, Table]:
    """The tree and X with the same columns. No tree, if only the model itself can answer."""
    if tree.prepare is None:
        return tree, Table(tree.columns, tree.encode(X))
    place = pd.Index([each.name for each in table.columns]).get_indexer(
        pd.Index([each.name for each in tree.columns])
    )
    if (place < 0).any() or (tree.refused(own := tree.encode(X)) >= 0).any():
        return None, table
    # The steps may have dropped some of X's columns, and those can be charted too.
    columns, values = list(table.columns), table.values.copy()
    for at, column, line in zip(place, tree.columns, own, strict=True):
        columns[at], values[at] = column, line
    questions, *surrogates = (
        replace(each, feature=np.append(place, -1)[each.feature])
        for each in (tree.questions, *tree.questions.surrogates)
    )
    questions = replace(questions, surrogates=tuple(surrogates))
    tree = replace(tree, columns=tuple(columns), questions=questions, prepare=None)
    return tree, Table(tree.columns, values)
