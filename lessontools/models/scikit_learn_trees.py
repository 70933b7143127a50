"""scikit-learn's arrays of nodes as the one tree: a single tree to show, or many to apply."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from lessontools.core.conventions import Routing
from lessontools.core.impurity import as_measure
from lessontools.core.questions import SUBSET, THRESHOLD, Questions
from lessontools.core.spans import offsets
from lessontools.core.table import Array, Column
from lessontools.core.tree import Tree
from lessontools.models.wrappers import input_names

_CATEGORY_SET, _CATEGORY_HASH = 1, 2  # scikit-learn's kinds of categorical split, since 1.10
ROUTING = Routing(
    in_32_bits=True,
    unknown_is_gap=True,
    exact_spelling=True,
    larger_by_rows=True,
    exact_shares=True,
)


def single_tree(model: Any) -> Tree:
    """The tree, with scikit-learn's node ids."""
    source = model.tree_
    nodes = source.__getstate__()["nodes"]
    left, right = source.children_left, source.children_right
    inner = np.flatnonzero(left >= 0)
    columns = fitted_columns(model)
    is_subset = _asks_subsets(model, nodes)

    # scikit-learn asks "is it missing?" as x <= inf, with the yes branch on the right.
    swapped = np.isposinf(source.threshold)
    threshold = np.where(is_subset | (left < 0), np.nan, source.threshold)
    threshold[swapped] = -np.inf
    parent, branch = np.full(len(left), -1), np.zeros(len(left), dtype=np.intp)
    parent[left[inner]] = parent[right[inner]] = inner
    branch[np.where(swapped, left, right)[inner]] = 1

    gaps_left = source.missing_go_to_left.astype(bool)
    by_default = source.n_node_samples[left] > source.n_node_samples[right]
    # Whatever the training values were, they lay no closer than this to the threshold.
    margin = np.abs(np.spacing(np.nan_to_num(threshold, neginf=0).astype(np.float32))) / 2
    if model.splitter == "random":
        # It may cut at a row's own 32-bit value. Move just past all that round to that value.
        for node in np.flatnonzero(threshold == threshold.astype(np.float32)):
            cut = np.float32(threshold[node])
            if np.float32(f"{cut:.6g}") != cut:
                margin[node] = (np.nextafter(cut, np.float32(np.inf)) - cut) / 4
                threshold[node] += 3 * float(margin[node])
    questions = Questions.make(
        len(left),
        _subset_lookup(nodes, np.flatnonzero(is_subset), columns),
        feature=np.where(left < 0, -1, source.feature),
        kind=np.where(is_subset, SUBSET, THRESHOLD),
        n_branches=2 * (left >= 0),
        threshold=threshold,
        low=threshold - margin,
        high=threshold + margin,
        gap=(gaps_left == swapped).astype(np.intp),
        saw_gaps=(swapped | (gaps_left != by_default)) & (model.splitter == "best"),
    )
    # A variance is found as the difference of two squares, which leaves their last bits behind.
    noise = 0 if hasattr(model, "classes_") else 1e-14 * source.value[:, 0, 0] ** 2
    known = model.criterion in ("gini", "entropy", "log_loss", "squared_error")
    return Tree(
        columns,
        "y",
        getattr(model, "classes_", None),
        as_measure(model.criterion).title if known else model.criterion.replace("_", " "),
        parent,
        branch,
        questions,
        source.n_node_samples.copy(),
        source.weighted_n_node_samples.copy(),
        source.value[:, 0].copy(),
        np.where(source.impurity > noise, source.impurity, 0),
        ROUTING,
    )


def _asks_subsets(model: Any, nodes: Array) -> Array:
    """Which nodes ask about a set of categories. It refuses a tree that cannot be read."""
    if model.tree_.n_outputs > 1:
        raise ValueError("This tree predicts several targets at once. Fit one tree for each.")
    if "split_kind" not in (nodes.dtype.names or ()):
        return np.zeros(len(nodes), dtype=bool)
    if (nodes["split_kind"] == _CATEGORY_HASH).any():
        raise ValueError(
            "Random splits of categories have no rule to show. Use splitter='best', "
            "or a random forest in place of extra trees."
        )
    return nodes["split_kind"] == _CATEGORY_SET


def fitted_columns(model: Any) -> tuple[Column, ...]:
    columns = [Column(name) for name in input_names(model)]
    if getattr(model, "is_categorical_", None) is not None:
        encoder = model._categorical_encoder
        for number, at in enumerate(np.flatnonzero(model.is_categorical_)):
            count = model._categorical_counts[at]
            # A forest keeps the encoder to itself, and its trees know only the codes.
            found = np.arange(count) if encoder is None else encoder.categories_[number][:count]
            if None in found.tolist():
                raise ValueError(
                    f"This model treats None in {columns[at].name!r} as a category, and NaN as a "
                    "missing value. To show it, fit it with that column's dtype set to 'category'."
                )
            columns[at] = Column(columns[at].name, tuple(found.tolist()))
    return tuple(columns)


def _subset_lookup(
    nodes: Array, subsets: Array, columns: tuple[Column, ...]
) -> tuple[Array, Array, Array] | None:
    lines = [
        (node, code, 1 - (int(nodes["left_cat_bitset"][node][code // 32]) >> code % 32 & 1))
        for node in subsets
        for code in range(len(columns[nodes["feature"][node]].categories or ()))
    ]
    return tuple(np.array(lines).T) if lines else None


def stack(models: Sequence[Any], columns: tuple[Column, ...]) -> Tree:
    """Trees end to end, with what it takes to apply them and none of what it takes to show them."""
    states = [each.tree_.__getstate__() for each in models]
    layout = states[0]["nodes"].dtype  # NumPy joins plain bytes far more quickly than records
    nodes = np.concatenate([each["nodes"].view(np.uint8) for each in states]).view(layout)
    sizes = np.array([each["node_count"] for each in states])
    is_inner, is_subset = nodes["left_child"] >= 0, _asks_subsets(models[0], nodes)
    inner = np.flatnonzero(is_inner)
    root = offsets(sizes).repeat(sizes // 2)
    left, right = nodes["left_child"][inner] + root, nodes["right_child"][inner] + root
    parent, branch = np.full(len(nodes), -1), np.zeros(len(nodes), dtype=np.int8)
    parent[left], parent[right], branch[right] = inner, inner, 1
    threshold = nodes["threshold"].copy()
    questions = Questions.make(
        len(nodes),
        _subset_lookup(nodes, np.flatnonzero(is_subset), columns),
        feature=np.maximum(nodes["feature"], -1),
        kind=is_subset * np.int8(SUBSET),
        n_branches=2 * is_inner,
        threshold=threshold,
        low=threshold,
        high=threshold,
        gap=nodes["missing_go_to_left"] == 0,
    )
    counts = nodes["n_node_samples"], nodes["weighted_n_node_samples"].copy()
    value = np.concatenate([each["values"] for each in states])[:, 0]
    shape = parent, branch, questions, *counts
    return Tree(columns, "y", None, "", *shape, value, nodes["impurity"], ROUTING)
