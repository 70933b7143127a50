"""ID3, C4.5 and CART, as scikit-learn estimators that take text columns and gaps as they are."""

from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np
from sklearn.base import RegressorMixin, clone, is_regressor
from sklearn.utils import Bunch

from lessontools.core.error_pruning import ErrorPruner, collapse
from lessontools.core.grower import recipes
from lessontools.core.grower.recipes import Recipe
from lessontools.core.grower.rows import Rows
from lessontools.core.grower.runs import Search
from lessontools.core.impurity import MEASURES, Criterion, Measure, as_measure
from lessontools.core.messages import unknown
from lessontools.core.pruning import weakest_links, within_alpha, within_leaves
from lessontools.core.questions import THRESHOLD
from lessontools.core.table import Table
from lessontools.core.tree import Tree
from lessontools.data.inputs import read_weights
from lessontools.models.base import TreeClassifier, TreeEstimator


def _measure(model: Any) -> Measure:
    measure = as_measure(model.criterion)
    if measure.numeric != is_regressor(model):
        mend = "Use CARTRegressor" if measure.numeric else "Use 'squared_error', or a classifier"
        raise ValueError(f"{type(model).__name__} cannot split by {measure.title}. {mend}.")
    return measure


class ID3Classifier(TreeClassifier):
    """Quinlan's ID3: one branch for each value of a column, numbers included, and no pruning.

    `criterion` is "entropy", "gini", "error_rate", or your own function of a node's class counts.
    `gain_ratio=True` divides each gain by its split information. A gap is one more value.

    >>> import lessontools as lt
    >>> lt.ID3Classifier().fit(*lt.load("tickets")).get_n_leaves()
    6
    """

    _all_categories = True

    def __init__(
        self,
        criterion: Criterion = "entropy",
        *,
        gain_ratio: bool = False,
        max_depth: int | None = None,
        min_samples_split: int | float = 2,
        min_impurity_decrease: float = 0.0,
    ) -> None:
        self.criterion = criterion
        self.gain_ratio = gain_ratio
        self.max_depth = max_depth
        self.min_samples_split = min_samples_split
        self.min_impurity_decrease = min_impurity_decrease

    def recipe(self, table: Table, rows: Rows) -> Recipe:
        return Recipe(
            Search(_measure(self), "multiway"),
            recipes.by_gain_ratio if self.gain_ratio else recipes.by_gain,
            max_depth=self._limit("max_depth", 0),
            min_rows_to_split=self._row_count("min_samples_split", 2, len(rows.row)),
            min_decrease=self._number("min_impurity_decrease", 0),
            needs_split_info=self.gain_ratio,
        )


class C45Classifier(TreeClassifier):
    """Quinlan's C4.5, release 8, which Weka calls J48.

    It picks by gain ratio among the questions of at least average gain, charges a threshold for
    the search that found it, and shares a row with a gap between the branches. Two branches must
    weigh `min_samples_leaf`. A lower `confidence` prunes harder.

    >>> import lessontools as lt
    >>> lt.C45Classifier().fit(*lt.load("car")).get_n_leaves()
    131
    """

    def __init__(
        self,
        *,
        prune: bool = True,
        confidence: float = 0.25,
        min_samples_leaf: int = 2,
        subtree_raising: bool = True,
        max_depth: int | None = None,
    ) -> None:
        self.prune = prune
        self.confidence = confidence
        self.min_samples_leaf = min_samples_leaf
        self.subtree_raising = subtree_raising
        self.max_depth = max_depth

    def recipe(self, table: Table, rows: Rows) -> Recipe:
        self._number("confidence", 1e-6, 0.5)
        in_average = recipes.c45_in_average(table.n_categories, len(rows.row))
        least = self._number("min_samples_leaf", 1)
        min_weight = partial(recipes.c45_min_weight, least=least, n_classes=len(rows.stats))
        return Recipe(
            Search(MEASURES["entropy"], "multiway", gaps_aside=True, min_weight=min_weight),
            partial(recipes.by_guarded_gain_ratio, in_average=in_average),
            gaps="spread",
            tie=recipes.C45_TIE,
            max_depth=self._limit("max_depth", 0),
            needs_split_info=True,
        )

    def _finish(self, tree: Tree, table: Table, rows: Rows) -> Tree:
        tree = _at_training_values(collapse(tree), table, rows)
        if not self.prune:
            return tree
        pruner = ErrorPruner(tree, table, rows, self.confidence)
        return pruner.prune(MEASURES["entropy"], self.subtree_raising)


def _at_training_values(tree: Tree, table: Table, rows: Rows) -> Tree:
    """C4.5 lowers each threshold to the nearest value that is in the training table."""
    questions = tree.questions
    threshold = questions.threshold.copy()
    is_threshold = ~tree.is_leaf & (questions.kind == THRESHOLD)
    for feature in np.unique(questions.feature[is_threshold]):
        values = np.sort(table.values[feature][rows.row])
        at = is_threshold & (questions.feature == feature)
        threshold[at] = values[np.searchsorted(values, threshold[at], side="right") - 1]
    # A raised subtree meets new rows, so nothing but the value itself is safe to print.
    lowered = replace(questions, threshold=threshold, low=threshold, high=threshold)
    return replace(tree, questions=lowered)


class _CART(TreeEstimator):
    def recipe(self, table: Table, rows: Rows) -> Recipe:
        gaps = self._choice("missing", ("best", "surrogate"))
        least = self._number("min_weight_fraction_leaf", 0, 0.5) * rows.weight.sum()
        search = Search(
            _measure(self),
            self._choice("categorical", ("subset", "equality")),
            gaps_aside=gaps == "surrogate",
            min_rows=self._row_count("min_samples_leaf", 1, len(rows.row)),
            min_weight=(lambda weights, _: np.full(len(weights), least)) if least else None,
        )
        depth, leaves = self._limit("max_depth", 0), self._limit("max_leaf_nodes", 1)
        if leaves is not None and (depth is None or depth >= leaves):
            depth = leaves - 1  # a tree with that few leaves is no deeper
        to_split = self._row_count("min_samples_split", 2, len(rows.row))
        return Recipe(
            search,
            recipes.by_gain,
            gaps,
            max_depth=depth,
            min_rows_to_split=max(to_split, 2 * search.min_rows),
            min_decrease=self._number("min_impurity_decrease", 0),
        )

    def _finish(self, tree: Tree, table: Table, rows: Rows) -> Tree:
        if (leaves := self._limit("max_leaf_nodes", 1)) is not None:
            tree = tree.cut(within_leaves(tree, leaves))
        if (alpha := self._number("ccp_alpha", 0)) > 0:
            tree = tree.cut(within_alpha(tree, alpha))
        return tree

    def cost_complexity_pruning_path(self, X: Any, y: Any, sample_weight: Any = None) -> Bunch:
        """The alpha at which each weakest link is cut, and the leaves' total impurity after it."""
        tree = clone(self).set_params(ccp_alpha=0.0).fit(X, y, sample_weight).tree_
        links = weakest_links(tree)
        return Bunch(
            ccp_alphas=np.append(0.0, links.alpha),
            impurities=np.append(tree.risk[tree.is_leaf].sum(), links.risk),
        )


class CARTClassifier(TreeClassifier, _CART):
    """Breiman, Friedman, Olshen and Stone's CART: yes-or-no questions, chosen by gain.

    The parameters are scikit-learn's, and two more. `categorical` asks about a "subset" of a
    column's categories, or about "equality" to one. `missing` sends gaps down the "best" branch,
    or asks "surrogate" questions about other columns. Ties are settled by the order of the
    columns, so there is no `random_state`.

    >>> import lessontools as lt
    >>> X, y = lt.load("churn")
    >>> round(lt.CARTClassifier(max_depth=2).fit(X, y).score(X, y), 3)
    0.917
    """

    def __init__(
        self,
        criterion: Criterion = "gini",
        *,
        max_depth: int | None = None,
        min_samples_split: int | float = 2,
        min_samples_leaf: int | float = 1,
        min_weight_fraction_leaf: float = 0.0,
        max_leaf_nodes: int | None = None,
        min_impurity_decrease: float = 0.0,
        ccp_alpha: float = 0.0,
        class_weight: dict[Any, float] | str | None = None,
        categorical: str = "subset",
        missing: str = "best",
    ) -> None:
        self.criterion = criterion
        self.max_depth = max_depth
        self.min_samples_split = min_samples_split
        self.min_samples_leaf = min_samples_leaf
        self.min_weight_fraction_leaf = min_weight_fraction_leaf
        self.max_leaf_nodes = max_leaf_nodes
        self.min_impurity_decrease = min_impurity_decrease
        self.ccp_alpha = ccp_alpha
        self.class_weight = class_weight
        self.categorical = categorical
        self.missing = missing

    def read(self, X: Any, y: Any, sample_weight: Any = None) -> tuple[Table, Rows]:
        table, rows = super().read(X, y, sample_weight)
        target, classes = rows.target, np.asarray(rows.target.classes).tolist()
        if self.class_weight is None:
            return table, rows
        if isinstance(self.class_weight, dict):
            strangers = [name for name in self.class_weight if name not in classes]
            if strangers and not set(classes) <= set(self.class_weight):
                raise unknown("class", strangers[0], classes)
            factors = np.array([self.class_weight.get(name, 1.0) for name in classes])
        else:
            self._choice("class_weight", ("balanced",))
            factors = len(target.values) / (len(classes) * np.bincount(target.values))
        weight = read_weights(sample_weight, len(target.values)) * factors[target.values]
        return table, Rows.at_root(target, read_weights(weight, len(weight)))


class CARTRegressor(RegressorMixin, _CART):
    """CART for a numeric target: each leaf predicts its mean. See `CARTClassifier`.

    >>> import lessontools as lt
    >>> X, y = lt.load("flats")
    >>> lt.CARTRegressor(max_depth=1).fit(X, y).predict(X.iloc[[0, -1]]).round(2)
    array([1.72, 3.43])
    """

    def __init__(
        self,
        criterion: str = "squared_error",
        *,
        max_depth: int | None = None,
        min_samples_split: int | float = 2,
        min_samples_leaf: int | float = 1,
        min_weight_fraction_leaf: float = 0.0,
        max_leaf_nodes: int | None = None,
        min_impurity_decrease: float = 0.0,
        ccp_alpha: float = 0.0,
        categorical: str = "subset",
        missing: str = "best",
    ) -> None:
        self.criterion = criterion
        self.max_depth = max_depth
        self.min_samples_split = min_samples_split
        self.min_samples_leaf = min_samples_leaf
        self.min_weight_fraction_leaf = min_weight_fraction_leaf
        self.max_leaf_nodes = max_leaf_nodes
        self.min_impurity_decrease = min_impurity_decrease
        self.ccp_alpha = ccp_alpha
        self.categorical = categorical
        self.missing = missing
