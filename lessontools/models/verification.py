"""Compare the trees read from another library's model with that library's own raw prediction."""

import sys
import warnings
from collections.abc import Callable, Iterator, Mapping, Sequence
from itertools import chain
from typing import Any

import numpy as np
import pandas as pd

from lessontools.core.routing import step
from lessontools.core.table import Array, Column
from lessontools.core.tree import Tree
from lessontools.data.inputs import as_frame, is_sparse
from lessontools.models.adapter_types import Adapter, Member, Total
from lessontools.models.boosters import Booster
from lessontools.models.fitted_on import without_names
from lessontools.models.tree_groups import encode_by_position, only_tree, read_member
from lessontools.models.wrappers import unwrapped

MAX_ROW_COUNT = 64
MAX_CELL_COUNT = 1_000_000  # rows times features, since sparse rows are made dense
MISSING_PROPORTION = 0.1  # of the cells of the probe rows
MIN_EPSILON = 1e-13


class ModelMismatchError(ValueError):
    """The trees that were read from a model do not reproduce its predictions."""


def verify_model(
    model: Any,
    adapter: Adapter,
    get_total: Callable[[], Total],
    get_inputs: Callable[[], Any] | None,
) -> None:
    """Raise ModelMismatchError unless `get_total()` adds up to the raw prediction of `model`.

    `get_inputs` returns some of the user's rows as `model` takes them. If it is None, or the
    library rejects those rows, probe rows are built from the model's own thresholds instead.
    """
    rejection = None
    probes = _plan_probes(model, adapter, get_total)
    for get_rows in chain([get_inputs] if get_inputs else [], probes):
        try:
            with warnings.catch_warnings(action="ignore"):
                inputs = get_rows()
                expected = np.asarray(adapter.predict_raw(model, inputs))
        except Exception as error:  # each library and Pipeline step has its own exception types
            rejection = error
            continue
        if expected.size:
            _compare_predictions(model, get_total(), inputs, expected)
            return
    raise ModelMismatchError(
        f"The trees read from this {_describe_model(model)} cannot be verified, because the model "
        f"rejected the probe rows: {rejection}. Pass rows that it can predict as X."
    ) from rejection


def sample_rows(X: Any, feature_count: int) -> Any:
    """Return evenly spaced rows of X: few enough to predict quickly."""
    if is_sparse(X):
        X = X.tocsr()
    elif isinstance(X, list | tuple) and len(X) and isinstance(X[0], str):
        return list(X[:MAX_ROW_COUNT])  # documents
    elif not isinstance(X, pd.DataFrame | pd.Series | np.ndarray):
        X = as_frame(X)
    row_count = min(X.shape[0], _get_row_limit(feature_count))
    return getattr(X, "iloc", X)[np.linspace(0, X.shape[0] - 1, row_count).astype(np.intp)]


def _get_row_limit(feature_count: int) -> int:
    return int(np.clip(MAX_CELL_COUNT // max(feature_count, 1), 4, MAX_ROW_COUNT))


def _compare_predictions(model: Any, total: Total, inputs: Any, expected: Array) -> None:
    actual, magnitude, tree_count = _sum_trees(total, without_names(inputs))
    # XGBoost accumulates in float32, so each addition may round the running sum.
    epsilon = max(float(np.finfo(np.result_type(expected, np.float32)).eps), MIN_EPSILON)
    tolerance = (tree_count + 16) * epsilon * magnitude
    expected = expected.reshape(len(actual), -1)
    if expected.shape != actual.shape:
        detail = f"they give {actual.shape[1]} outputs, and the model gives {expected.shape[1]}"
    else:
        is_close = np.isclose(actual, expected, rtol=0, atol=tolerance, equal_nan=True)
        if is_close.all():
            return
        first = tuple(np.argwhere(~is_close)[0])
        detail = (
            f"they differ on {(~is_close).any(axis=1).sum()} of {len(actual)} rows checked, "
            f"giving {actual[first]:.7g} where the model gives {expected[first]:.7g}"
        )
    raise ModelMismatchError(
        f"The trees read from this {_describe_model(model)} do not reproduce its raw prediction: "
        f"{detail}. Check that X has the columns and dtypes used in fit. If it does, lessontools "
        "cannot read this model: upgrade lessontools, or use an earlier version of the library."
    )


def _describe_model(model: Any) -> str:
    """Return the model's type with its library's version, as in 'XGBRegressor (xgboost 3.5.1)'."""
    packages = [base.__module__.partition(".")[0] for base in type(model).__mro__]
    package = next(name for name in packages if name in ("xgboost", "lightgbm", "sklearn"))
    library = "scikit-learn" if package == "sklearn" else package
    return f"{type(model).__name__} ({library} {sys.modules[package].__version__})"


def _sum_trees(total: Total, inputs: Any) -> tuple[Array, Array, int]:
    """Return `sums[row, output]`, the sums of the terms' absolute values, and the tree count."""
    sums = np.tile(np.asarray(total.start, dtype=float), (np.shape(inputs)[0], 1))
    magnitude, tree_count = np.abs(sums), 0
    encoded: dict[tuple[Column, ...], Array] = {}
    for part in total.parts:
        if isinstance(part, Member):
            names = [f"x{index}" for index in range(np.shape(inputs)[1])]
            trees, values, _ = read_member(part, inputs, names)
        else:
            if part.columns not in encoded:
                encoded[part.columns] = encode_by_position(inputs, part)
            trees, values = part, encoded[part.columns]
        terms = _evaluate_trees(trees, values)
        if total.scores is not None:
            outputs = total.scores[tree_count : tree_count + len(terms)]
            np.add.at(sums.T, outputs, terms[..., 0])
            np.add.at(magnitude.T, outputs, np.abs(terms[..., 0]))
        else:
            sums += terms.sum(axis=0)
            magnitude += np.abs(terms).sum(axis=0)
        tree_count += len(terms)
    return sums, magnitude, tree_count


def _evaluate_trees(trees: Tree, values: Array) -> Array:
    """Return `terms[tree, row, output]` for a stack of trees, routing through all at once."""
    questions, row_count = trees.questions, values.shape[1]
    roots, others = np.flatnonzero(trees.parent < 0), np.flatnonzero(trees.parent >= 0)
    child = np.empty(len(others), dtype=np.intp)
    child[questions.first_slot[trees.parent[others]] + trees.branch[others]] = others
    values, sizes = trees.as_compared(values), trees.weight[child]
    terms = np.zeros((len(roots) * row_count, trees.value.shape[1]))
    pair, node, weight = np.arange(len(terms)), roots.repeat(row_count), np.ones(len(terms))
    while len(pair):
        moving, slot, next_weight = step(questions, values, pair % row_count, node, weight, sizes)
        ends = np.ones(len(pair), dtype=bool)
        ends[moving] = False
        np.add.at(terms, pair[ends], weight[ends, None] * trees.value[node[ends]])
        pair, node, weight = pair[moving], child[slot], next_weight
    return terms.reshape(len(roots), row_count, -1)


def _plan_probes(
    model: Any, adapter: Adapter, get_total: Callable[[], Total]
) -> Iterator[Callable[[], Any]]:
    """Yield builders of probe rows, the most thorough first: not every model accepts NaN."""
    part = next(iter(get_total().parts))
    features = None
    if isinstance(part, Member):
        features, part = part.features, part.finish(only_tree(unwrapped(part.model)[1], True))
    columns, values = part.columns, _draw_probe_values(part)
    if features is not None:  # a bagged tree sees a subset of the model's features
        source = np.zeros(model.n_features_in_, dtype=np.intp)
        source[features] = np.arange(len(features))
        columns, values = tuple(columns[index] for index in source), values[source]
    is_missing = np.random.default_rng(0).random(values.shape) < MISSING_PROPORTION
    with_missing = np.where(is_missing, np.nan, values)
    codes = adapter.codes if isinstance(adapter, Booster) else {}
    yield lambda: _decode_probe_values(with_missing, columns, codes, model)
    yield lambda: _decode_probe_values(values, columns, codes, model)


def _draw_probe_values(trees: Tree) -> Array:
    """Return `values[feature, row]`: category codes, and numbers at or just above a threshold."""
    rng, feature_count = np.random.default_rng(0), len(trees.columns)
    values = np.zeros((feature_count, _get_row_limit(feature_count)))
    nodes = np.flatnonzero(~trees.is_leaf & np.isfinite(trees.threshold))
    nodes = nodes[np.argsort(trees.feature[nodes], kind="stable")]
    features, starts, counts = np.unique(
        trees.feature[nodes], return_index=True, return_counts=True
    )
    draws = rng.integers(counts[:, None], size=(len(features), values.shape[1]))
    thresholds = trees.threshold[nodes[starts[:, None] + draws]]
    dtype = np.float32 if trees.routing.in_32_bits else np.float64
    above = np.nextafter(thresholds.astype(dtype), dtype(np.inf))
    values[features] = np.where(rng.random(thresholds.shape) < 0.5, thresholds, above)
    for index, column in enumerate(trees.columns):
        if column.categories is not None:
            count = len(column.categories)
            values[index] = rng.integers(count, size=values.shape[1]) if count else np.nan
    return values


def _decode_probe_values(
    values: Array, columns: Sequence[Column], codes: Mapping[int, Sequence[float]], model: Any
) -> pd.DataFrame:
    """Return `values` as a DataFrame. The features in `codes` hold numbers, not category names."""
    frame = pd.DataFrame(values.T)
    for index, column in enumerate(columns):
        if column.categories is not None:
            category_codes = np.nan_to_num(values[index], nan=-1).astype(np.intp)
            series = pd.Categorical.from_codes(category_codes, pd.Index(column.categories))
            frame[index] = series.astype(float) if index in codes else series
    return frame.set_axis(getattr(model, "feature_names_in_", frame.columns), axis=1)
