"""What the estimators share: scikit-learn's interface around the one grower and the one tree."""

import math
import warnings
from collections.abc import Collection
from dataclasses import replace
from numbers import Integral, Real
from typing import Any, Self

import numpy as np
from sklearn.base import BaseEstimator, ClassifierMixin, is_regressor
from sklearn.exceptions import DataConversionWarning
from sklearn.utils.validation import validate_data

from lessontools.core.grower.growing import grow
from lessontools.core.grower.recipes import Recipe
from lessontools.core.grower.rows import Rows
from lessontools.core.messages import unknown
from lessontools.core.table import Array, Table
from lessontools.core.tree import Tree
from lessontools.data.inputs import read_rows, read_weights, read_xy, refuse_pair
from lessontools.models.wrappers import not_fitted


class TreeEstimator(BaseEstimator):
    """A subclass gives its `recipe`, and says how the grown tree is pruned."""

    _all_categories = False

    def recipe(self, table: Table, rows: Rows) -> Recipe:
        raise NotImplementedError

    def _finish(self, tree: Tree, table: Table, rows: Rows) -> Tree:
        return tree

    def read(self, X: Any, y: Any, sample_weight: Any = None) -> tuple[Table, Rows]:
        """The training rows as the grower takes them."""
        table, target = read_xy(X, y, is_regressor(self), self._all_categories)
        return table, Rows.at_root(target, read_weights(sample_weight, len(target.values)))

    def fit(self, X: Any, y: Any, sample_weight: Any = None) -> Self:
        """Grow the tree. X may hold text and gaps. A row of weight 2 counts as two rows."""
        X = _two_dimensional(X)
        if y is None:
            raise ValueError("fit requires y to be passed, but the target y is None.")
        if np.shape(y if hasattr(y, "shape") else np.asarray(y, dtype=object))[1:] == (1,):
            message = "A column-vector y was passed when a 1d array was expected. Pass one column."
            warnings.warn(message, DataConversionWarning, stacklevel=2)
            y = y if hasattr(y, "iloc") else np.ravel(y)
        table, rows = self.read(X, y, sample_weight)
        tree = self._finish(grow(table, rows, self.recipe(table, rows)), table, rows)
        validate_data(self, X, skip_check_array=True)
        self.tree_ = replace(tree, read_rows=read_rows)
        if tree.classes is not None:
            self.classes_ = tree.classes
        return self

    def _fitted_tree(self) -> Tree:
        if not hasattr(self, "tree_"):
            raise not_fitted(self)
        return self.tree_

    def _checked(self, X: Any) -> Any:
        self._fitted_tree()
        X = _two_dimensional(X)
        if hasattr(self, "feature_names_in_") and hasattr(X, "columns"):
            return X  # matched by name, so the order of the columns does not matter
        return validate_data(self, X, reset=False, skip_check_array=True)

    def predict(self, X: Any) -> Array:
        X = self._checked(X)
        return self.tree_.predict(X)

    def apply(self, X: Any) -> Array:
        """The id of the node where each row ends."""
        X = self._checked(X)
        return self.tree_.apply(X)

    def get_n_leaves(self) -> int:
        return self._fitted_tree().n_leaves

    def get_depth(self) -> int:
        return self._fitted_tree().max_depth

    @property
    def feature_importances_(self) -> Array:
        return self._fitted_tree().importances

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.allow_nan = tags.input_tags.string = True
        return tags

    def _number(self, name: str, least: float, most: float = math.inf) -> float:
        value = getattr(self, name)
        if not isinstance(value, Real) or not least <= float(value) <= most:
            span = f"of {least} or more" if most == math.inf else f"from {least} to {most}"
            raise ValueError(f"{name} must be a number {span}, not {value!r}.")
        return float(value)

    def _limit(self, name: str, least: int) -> int | None:
        value = getattr(self, name)
        if value is not None and (not isinstance(value, Integral) or int(value) < least):
            raise ValueError(
                f"{name} must be a whole number of {least} or more, or None for no limit, "
                f"not {value!r}."
            )
        return None if value is None else int(value)

    def _row_count(self, name: str, least: int, n_rows: int) -> int:
        value = getattr(self, name)
        if isinstance(value, Integral) and int(value) >= least:
            return int(value)
        if isinstance(value, float) and 0 < value <= 1:
            return max(least, math.ceil(value * n_rows))
        raise ValueError(
            f"{name} must be a whole number of {least} or more, or a share of the rows "
            f"such as 0.05, not {value!r}."
        )

    def _choice(self, name: str, choices: Collection[str]) -> str:
        if getattr(self, name) not in choices:
            raise unknown(f"{name}= option", getattr(self, name), choices)
        return getattr(self, name)


class TreeClassifier(ClassifierMixin, TreeEstimator):
    def predict_proba(self, X: Any) -> Array:
        """Each class's share in the node where a row ends, in the order of `classes_`."""
        X = self._checked(X)
        return self.tree_.blend(self.tree_.route(self.tree_.encode(X)))


def _two_dimensional(X: Any) -> Any:
    refuse_pair(X)
    if not hasattr(X, "shape") and not isinstance(X, list | tuple):
        X = np.asarray(X) if hasattr(X, "__array__") else X
    if (X.ndim if hasattr(X, "ndim") else np.asarray(X, dtype=object).ndim) != 2:
        raise ValueError(
            "X must be a table of rows and columns. Reshape your data: one column is "
            "df[['name']], with two pairs of brackets, and one row is df.iloc[[0]]. "
            "Check too that X comes before y."
        )
    return X
