"""Each column's share of each prediction."""

from collections.abc import Mapping
from typing import Any

import numpy as np
import pandas as pd

from lessontools.core.shapley import Paths
from lessontools.core.table import Array
from lessontools.data.inputs import as_frame, refuse_pair
from lessontools.models.adapter_types import Total
from lessontools.models.totals import Decomposition, decompose_model
from lessontools.models.tree_groups import TreeGroup
from lessontools.models.wrappers import CALIBRATION, TARGET_TRANSFORM


def shapley(model: Any, X: Any) -> pd.DataFrame:
    """Share out each row's prediction among its columns: their exact Shapley values.

    The result has X's columns and then `base`, the estimate when no column is known. A row adds up
    to what is explained, which the table's corner names: a tree's or a forest's probability, a
    boosted classifier's log-odds, or a regressor's prediction. Of two classes, it is about the
    second. With more there is a block of rows for each, as in `values.loc["setosa"]`.

    Where a column is not known, branches are weighed by the tree's own counts, as in the shap
    library. Behind a Pipeline, all that is made from one column of X becomes known together.
    Inside a CalibratedClassifierCV or TransformedTargetRegressor, the values are on the inner
    model's scale, and a last column takes their sum to the wrapper's own prediction.

    >>> import lessontools as lt
    >>> X, y = lt.load("churn")
    >>> model = lt.CARTClassifier(max_depth=2).fit(X, y)
    >>> lt.shapley(model, X).loc[["A", "C"]].round(4)  # doctest: +NORMALIZE_WHITESPACE
    probability of yes  tenure    bill    base
    customer
    A                   0.2262  0.3571  0.4167
    C                   0.0833 -0.5000  0.4167
    """
    X = as_rows(X)
    decomposition = decompose_model(model, X)
    total = decomposition.total
    n_scores, n_rows = len(total.start), len(X)
    base = np.array(total.start, dtype=float)
    used: dict[str, None] = {}
    earned: dict[str, Array] = {}  # [score, row] for each column
    for part in decomposition.groups:
        paths, names = _paths(part)
        used |= dict.fromkeys(part.names)
        score = 0 * part.numbers if total.scores is None else total.scores[part.numbers]
        # Either each tree has a value for every score, or it has one value and counts to one.
        scores = slice(None) if total.scores is None else slice(score.max() + 1)
        base[scores] += paths.base(score).ravel()
        found = np.empty((len(names), len(base[scores]), n_rows))
        for rows, phi in paths.credits(part.values, score):
            found[..., rows] = phi.transpose(3, 0, 2, 1).reshape(*found.shape[:2], -1)
        for name, amounts in zip(names, found, strict=True):
            earned.setdefault(name, np.zeros((n_scores, n_rows)))[scores] += amounts

    labels = _labels(X, decomposition.feature_names, list(used))
    nothing = np.zeros((n_scores, n_rows))
    lines = [*(earned.get(name, nothing) for name in labels), nothing + base[:, None]]
    added = ["base"]
    if total.rest:
        lines.insert(-1, decomposition.predict_inner() - sum(lines))
        added.insert(0, total.rest)
    title = total.unit if n_scores > 1 else subject(total, 0)
    if last_step := compute_last_step(decomposition):
        step_name, output_name, outputs = last_step
        lines.append(outputs - sum(lines))
        added.append(step_name)
        title += f" → {output_name}"
    added = [name + " value" * (name in labels) for name in added]
    index = X.index if isinstance(X, pd.DataFrame | pd.Series) else pd.RangeIndex(n_rows)
    if n_scores > 1:
        blocks = [pd.DataFrame(index=index)] * n_scores
        index = pd.concat(blocks, keys=total.classes or range(n_scores), names=["class"]).index
    columns = pd.Index([*labels.values(), *added], name=title)
    return pd.DataFrame(np.reshape(lines, (len(lines), -1)).T, index, columns)


def compute_last_step(decomposition: Decomposition) -> tuple[str, str, Array] | None:
    """Return the step that rescales the sum, its output's name, and `outputs[score, row]`.

    None if the model has no such step. A decision threshold leaves the probabilities unchanged.
    """
    if decomposition.output_steps.select(CALIBRATION):
        probabilities = decomposition.predict("predict_proba").T
        return (
            CALIBRATION,
            "probability",
            probabilities[-len(decomposition.total.start) :],
        )
    if decomposition.output_steps.select(TARGET_TRANSFORM):
        predictions = decomposition.predict("predict")
        return TARGET_TRANSFORM, "prediction", predictions.reshape(len(predictions), -1).T
    return None


def shares_by_tree(decomposition: Decomposition) -> tuple[Array, dict[str, Array]]:
    """For one row: the base of each score, and `phi[tree, score]` for each column asked about."""
    total = decomposition.total
    base, pieces, n_trees = np.array(total.start, dtype=float), [], 0
    for part in decomposition.groups:
        paths, names = _paths(part)
        own, n_trees = np.arange(len(part.numbers)), n_trees + len(part.numbers)
        counts_to = 1 if total.scores is None else np.eye(len(base))[total.scores[part.numbers]]
        base += (paths.base(own).T * counts_to).sum(axis=0)
        for _, phi in paths.credits(part.values, own):
            each = zip(names, phi[:, 0].T * counts_to, strict=True)
            pieces += [(name, part.numbers, amounts) for name, amounts in each]
    found = {name: np.zeros((n_trees, len(base))) for name in dict.fromkeys(p[0] for p in pieces)}
    for name, numbers, phi in pieces:
        found[name][numbers] = phi
    return base, found


def _paths(part: TreeGroup) -> tuple[Paths, list[str]]:
    """The part's paths, and their players: the user's columns that its trees ask about."""
    asked = np.flatnonzero(np.bincount(part.trees.feature + 1)[1:]).tolist()
    players = {name: at for at, name in enumerate(dict.fromkeys(part.names[at] for at in asked))}
    player = np.array([players.get(name, -1) for name in part.names])
    return Paths(part.trees, player), list(players)


def subject(total: Total, score: int) -> str:
    """One of the scores, in words."""
    if not len(total.classes):
        return total.unit
    about = str(total.classes[score])
    about = about if about[:1].isalpha() else f"class {about}"
    return f"{total.unit} {'for' if total.unit == 'vote' else 'of'} {about}"


def as_rows(X: Any) -> Any:
    """One row, given as a dict or as X.loc[label], becomes a table. A Series of texts stays."""
    refuse_pair(X)
    if hasattr(X, "get_params"):
        raise TypeError("The model comes first, as in lt.shapley(model, X).")
    if isinstance(X, pd.Series):
        is_row = X.index.inferred_type == "string" or pd.api.types.infer_dtype(X) != "string"
        return pd.DataFrame([dict(X)], index=[X.name]) if is_row else X
    if isinstance(X, Mapping):
        return pd.DataFrame(X if any(np.ndim(each) for each in X.values()) else [X])
    if (
        isinstance(X, list | tuple | np.ndarray)
        and len(X)
        and isinstance(X[0], int | float | np.number)
    ):
        return np.array(X, dtype=object, ndmin=2)
    return X if isinstance(X, list | np.ndarray | pd.DataFrame) else as_frame(X)


def _labels(X: Any, fitted_on: list[str], used: list[str]) -> dict[str, Any]:
    """The result's columns: for each name, its label in X."""
    labels: dict[str, Any] = {name: name for name in fitted_on}
    if isinstance(X, pd.DataFrame):
        own = X.columns.tolist()
        names = [str(label) for label in own]
        labels = dict(zip(names if set(fitted_on) <= set(names) else fitted_on, own, strict=False))
    if set(used) <= set(labels):
        return labels
    # A step has mixed some columns up. Zeros for those would say that they played no part.
    kept = {name: label for name, label in labels.items() if name in used}
    return kept | {name: name for name in used if name not in kept}
