"""Replay the growth of a tree: every candidate at every node, and the winner."""

from functools import partial
from typing import Any

import numpy as np
import pandas as pd
from sklearn.base import clone, is_regressor
from sklearn.pipeline import Pipeline

from lessontools.core.grower.cells import sort_into_cells
from lessontools.core.grower.choosing import best_questions, tie_margins
from lessontools.core.grower.recipes import Recipe, threshold_penalty
from lessontools.core.grower.rows import Rows
from lessontools.core.questions import Questions
from lessontools.core.scorer import gain_ratio
from lessontools.core.table import Array, Table
from lessontools.core.tree import Tree
from lessontools.core.wording import question_texts
from lessontools.models.base import TreeEstimator
from lessontools.models.estimators import C45Classifier, CARTClassifier, CARTRegressor
from lessontools.models.output_steps import OutputSteps
from lessontools.models.reading import read, shown_tree
from lessontools.models.translating import Translation
from lessontools.models.wrappers import final_step, unwrapped
from lessontools.studies.splits import list_questions


def trace(model: Any, X: Any, y: Any, sample_weight: Any = None) -> pd.DataFrame:
    """A split table for each node of a fitted tree that asks a question, on its training rows.

    `node`, `depth` and `path` say where the node is. `best` marks every tied winner, and `chosen`
    the one that the tree asks. C4.5 adds a threshold's `penalty`, which its `gain_ratio` allows
    for, and `eligible`: whether a question was its column's best and passed the average-gain
    guard. Raising a subtree changes the rows under it, so C4.5 is traced before it is pruned.
    A Pipeline's candidates are those that its tree had, worded in the columns of X.

    >>> import lessontools as lt
    >>> X, y = lt.load("churn")
    >>> steps = lt.trace(lt.CARTClassifier().fit(X, y), X, y)
    >>> steps.loc[steps["chosen"], "question"].tolist()
    ['bill <= 82.5', 'tenure <= 15', 'bill <= 120']
    """
    return trace_nodes(traced_tree(model, X, y, sample_weight), model, X, y, sample_weight)


def trace_nodes(
    tree: Tree, model: Any, X: Any, y: Any, sample_weight: Any = None, brief: bool = False
) -> pd.DataFrame:
    """`trace` for `traced_tree` or a top part of it. `brief` lists only each column's best."""
    learner = _learner(model)
    # The candidates are those that the model had, so they are found among its own inputs.
    reading, values = read(model, X), tree.encode(X)
    inner, translation = reading.inner, reading.translation
    table = Table(inner.columns, inner.encode(X) if translation else values)
    y = OutputSteps.from_model(model).transform_target(y)
    _, root = learner.read(np.zeros((values.shape[1], 1)), y, sample_weight)
    if len(root.row) != tree.n_rows[0] or not np.isclose(root.weight.sum(), tree.weight[0]):
        raise ValueError("trace needs the rows, and the weights, that the model was fitted on.")
    recipe = learner.recipe(table, root)

    asked = np.flatnonzero(~tree.is_leaf)
    parts = [[part[~ends] for part in visits] for visits, ends in tree.visits(values[:, root.row])]
    entry, node, share = (np.concatenate(part) for part in zip(*parts, strict=True))
    node = np.searchsorted(asked, node)
    rows = Rows(root.target, root.row[entry], node, root.weight[entry] * share, len(asked))
    if translation and not np.allclose(
        np.bincount(node, rows.weight, len(asked)), tree.weight[asked]
    ):
        raise ValueError(
            "These rows do not go where the training rows went, so the growth cannot be replayed. "
            "Either they are other rows, or a step such as TargetEncoder treats rows differently "
            "in training. lt.rules(model, X) still shows the tree."
        )
    slack = tie_margins(rows, recipe) * recipe.search.measure.weight(rows.stats) if brief else None
    more = partial(_own_words, translation)
    listed = list_questions(table, rows, recipe.search, None if len(asked) else [], slack, more)
    frame = pd.DataFrame(listed, copy=False)
    node = frame["node"].to_numpy(dtype=int)

    merit = frame["gain_ratio" if recipe.needs_split_info else "gain"]
    if isinstance(learner, C45Classifier) and len(asked):
        merit = _c45_merit(frame, table, rows, recipe)
    if "swapped" in frame:
        _use_own_words(frame)
    if recipe.gaps == "spread" and len(frame):  # no one branch takes the gaps
        frame["question"] = frame["question"].str.removesuffix(" or missing")
    margin = tie_margins(rows, recipe)[node]
    frame["best"] = merit >= merit.groupby(node).transform("max") - margin
    frame["chosen"] = _chosen(frame, tree, asked[node], learner is final_step(model))
    frame["node"] = asked[node]
    frame.insert(1, "depth", tree.depth[asked[node]])
    frame.insert(2, "path", pd.Index([tree.path_text(each) for each in asked.tolist()])[node])
    return frame


def traced_tree(model: Any, X: Any, y: Any, sample_weight: Any = None) -> Tree:
    """The tree whose node ids `trace` uses."""
    steps, final = unwrapped(model)
    tree = shown_tree(model, X, y=y)
    if isinstance(final, C45Classifier) and final.prune:
        prepare = read(model, X).inner.prepare
        unpruned = clone(final).set_params(prune=False)
        unpruned.fit(prepare(X) if prepare else X, y, sample_weight)
        tree = shown_tree(
            Pipeline([*((str(at), each) for at, each in enumerate(steps)), ("tree", unpruned)]), X
        )
        return OutputSteps.from_model(model).apply_to(tree)
    return tree


def _own_words(translation: Translation | None, asked: Questions) -> dict[str, Array]:
    """Candidates about one of a model's inputs, as questions about the user's column."""
    if translation is None:
        return {}
    questions, swapped = translation.translated(asked, exact=False)
    column = translation.columns[questions.feature[0]]
    return {
        "own_feature": np.full(len(asked), column.name, dtype=object),
        "own_question": question_texts(questions, column),
        "own_threshold": np.where(np.isfinite(questions.threshold), questions.threshold, np.nan),
        "swapped": swapped,
    }


def _use_own_words(frame: pd.DataFrame) -> None:
    for name in ("feature", "question", "threshold"):
        frame[name] = frame.pop(f"own_{name}")
    swapped = frame.pop("swapped")
    for name in ("rows", "counts", "mean", "impurity"):
        if f"left_{name}" in frame:
            left, right = frame[f"left_{name}"], frame[f"right_{name}"]
            frame[f"left_{name}"], frame[f"right_{name}"] = (
                left.mask(swapped, right),
                right.mask(swapped, left),
            )
    for name in frame.columns.intersection(["rows", "counts", "means", "impurities"]):
        frame[name] = frame[name].mask(swapped, frame[name].str[::-1])


def _learner(model: Any) -> TreeEstimator:
    """The model, or our CART with the settings of scikit-learn's."""
    final = final_step(model)
    if isinstance(final, TreeEstimator):
        return final
    ours = CARTRegressor() if is_regressor(final) else CARTClassifier()
    shared = ours.get_params().keys() & final.get_params().keys()
    return ours.set_params(**{name: getattr(final, name) for name in shared})


def _c45_merit(frame: pd.DataFrame, table: Table, rows: Rows, recipe: Recipe) -> pd.Series:
    listed = best_questions(
        [*sort_into_cells(table, rows)], rows, recipe, tie_margins(rows, recipe)
    )
    assert listed is not None
    names = [table.columns[feature].name for feature in listed.questions.feature]
    at = pd.MultiIndex.from_arrays([listed.node, names]).get_indexer(
        pd.MultiIndex.from_frame(frame[["node", "feature"]])
    )
    penalty, merit = threshold_penalty(listed)[at], recipe.merit(listed)[at]
    frame.insert(frame.columns.get_loc("gain") + 1, "penalty", penalty)
    frame["gain_ratio"] = gain_ratio(frame["gain"].to_numpy() - penalty, frame["split_info"])
    is_listed = frame["threshold"].isna() | (frame["threshold"] == listed.questions.threshold[at])
    frame["eligible"] = is_listed & np.isfinite(merit)
    return pd.Series(merit).where(frame["eligible"], -np.inf)


def _chosen(frame: pd.DataFrame, tree: Tree, node: Array, is_ours: bool) -> Array:
    """At each node, the candidate nearest to the tree's own question.

    Wording is not enough: C4.5 lowers its thresholds, and scikit-learn's are a little off.
    """
    names = np.array([column.name for column in tree.columns], dtype=object)
    same_column = np.flatnonzero(frame["feature"] == names[tree.feature[node]])
    rivals, at = frame.iloc[same_column], node[same_column]
    words = {each: tree.question(each).conditions for each in np.unique(at).tolist()}
    pairs = zip(rivals["question"].tolist(), at.tolist(), strict=True)
    other_words = np.array([text not in words[each] for text, each in pairs], dtype=bool)
    distance = ~rivals["best"].to_numpy()
    if not is_ours:  # it may have cut at random, so its question need not be among the best
        listed, own = rivals["threshold"].to_numpy(float), tree.threshold[at]
        gain = (tree.decrease * tree.weight[0] / tree.weight)[at]
        other_gain = ~np.isclose(rivals["gain"].to_numpy(float), gain, rtol=1e-6)
        distance = np.where(np.isnan(listed) & ~np.isfinite(own), other_gain, np.abs(listed - own))
    order = np.lexsort((-rivals["gain"].to_numpy(float), other_words, distance, at))
    first = order[np.unique(at[order], return_index=True)[1]]
    return np.isin(np.arange(len(frame)), same_column[first])
