"""Let a tree grow one level at a time, with its regions and its scores beside it."""

from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd
from sklearn.base import clone, is_classifier

from lessontools.core.pruning import within_depth
from lessontools.core.table import Array, Table, Target
from lessontools.core.tree import Tree
from lessontools.data.inputs import as_frame, read_xy
from lessontools.data.limits import check_whole_number
from lessontools.models.reading import as_tree
from lessontools.models.wrappers import is_one_tree, without_search
from lessontools.studies.sweep_scores import mask_will_do
from lessontools.studies.sweeps import resolve, sweep
from lessontools.views.digits import decimal_text, rounded
from lessontools.widgets.parts.chart_state import State, can_chart, scatter_state, target_span
from lessontools.widgets.parts.folds import (
    measured,
    scoring,
    small_table_folds,
    usual_model,
    verdict,
)
from lessontools.widgets.parts.region_state import region_state
from lessontools.widgets.parts.tree_state import depth_that_fits, tree_state
from lessontools.widgets.shell import Interactive, titled_table

USUAL_DEPTH = 20
MOST_DEPTH = 100
_MOST_NODES = {False: 850, True: 640}  # without regions, and with them


def depth_slider(
    X: Any, y: Any, model: Any = None, max_depth: int | None = None, cv: Any = 5
) -> Interactive:
    """Slide the depth limit. Touch a leaf or its region to light both and read its rule.

    Two columns show regions, one shows steps, and more show the tree and the curves alone.
    `model` is any decision tree or a Pipeline ending in one, CART by default; it is copied and
    fitted afresh. The slider runs until the tree stops growing, up to `max_depth` or 20.

    `training` scores the tree on show, fitted to all the rows. `validation` is the mean over the
    folds of `cv`, as in `sweep`. Both are accuracy or, for a numeric target, the root mean squared
    error. A table with fewer rows than folds leaves out one row at a time. The scores get enough
    decimals to tell the best depth, and to apply the one-standard-error rule with a pencil.

    >>> import lessontools as lt
    >>> lt.depth_slider(*lt.load("iris"), max_depth=2)
    Depth slider: accuracy on 150 rows, validated on 5 folds. Best: depth 2
    depth leaves training validation
        0      1    0.333      0.333
        1      2    0.667      0.667
        2      3    0.960      0.927
    """
    limit = USUAL_DEPTH if max_depth is None else max_depth
    check_whole_number("max_depth", limit, 1, MOST_DEPTH)
    model = without_search(model)
    if model is not None and not is_one_tree(model):
        raise TypeError("model should be one decision tree, such as lt.CARTClassifier().")
    _, target = read_xy(X, y, None if model is None else not is_classifier(model))
    model = usual_model(target) if model is None else model
    X = X if getattr(X, "ndim", 0) == 2 else as_frame(X)
    y = pd.Series(target.labels, name=target.name)
    folds = small_table_folds(cv, X, target)

    trees = _trees(model, X, y, limit)
    values = trees[-1].encode(X)
    training = _training(trees, values, target)
    scorer, score, sign = scoring(target)
    table = sweep(model, X, y, "max_depth", range(1, len(trees)), folds, scorer)
    baseline = [_baseline(target, *fold) for fold in folds]
    validation = np.array([np.mean(baseline), *sign * table["validation"]])
    spread = np.array([np.std(baseline), *table["std"]])

    state = _pictures(trees, Table(trees[-1].columns, values), target)
    state |= verdict(validation, spread, range(len(trees)), len(folds), target)
    state |= {
        "leaves": [_leaves(tree, depth) for depth, tree in enumerate(trees)],
        "training": [decimal_text(each, state["decimals"]) for each in training],
        "error": rounded(spread / np.sqrt(len(folds)), state["decimals"] + 1),
        "score": score,
        "folds": len(folds),
        "bestText": _depths_text(state["best"]),
    }
    title = (
        f"Depth slider: {score} on {len(y)} rows, validated on {len(folds)} folds. "
        f"Best: {state['bestText']}"
    )
    frame = pd.DataFrame({"depth": range(len(trees)), "leaves": state["leaves"]}).astype(str)
    frame = frame.assign(training=state["training"], validation=state["validation"])
    summary, still = titled_table(title, frame)
    return Interactive("depth_slider", state, summary, still, uses=["chart", "tree", "regions"])


def _trees(model: Any, X: Any, y: pd.Series, limit: int) -> list[Tree]:
    """For each depth from 0, a tree whose top levels are the model's at that depth."""
    _, key = resolve(model, "max_depth")

    def fitted(depth: int) -> Tree:
        tree = as_tree(clone(model).set_params(**{key: depth}).fit(X, y), X)
        return replace(tree, target=str(y.name))

    deepest = fitted(limit)
    last = max(deepest.max_depth, 1)
    if mask_will_do(model, "max_depth", [limit]):
        return [deepest] * (last + 1)
    trees = [fitted(depth) for depth in range(1, last + 1)]
    return [trees[0], *trees]


def _depths_text(depths: list[int]) -> str:
    """The best depth, or all that tie.

    >>> _depths_text([4]), _depths_text([2, 3]), _depths_text([2, 3, 4, 5])
    ('depth 4', 'depths 2 and 3 (tied)', 'depths 2 to 5 (tied)')
    """
    *others, last = depths
    if not others:
        return f"depth {last}"
    is_run = len(depths) == last - depths[0] + 1 > 2
    start = f"{depths[0]} to" if is_run else f"{', '.join(map(str, others))} and"
    return f"depths {start} {last} (tied)"


def _leaves(tree: Tree, depth: int) -> int:
    return int(((tree.depth == depth) | (tree.is_leaf & (tree.depth < depth))).sum())


def _baseline(target: Target, train: Array, held_out: Array) -> float:
    """The score of a tree that asks nothing."""
    known = target.values[train]
    guess = known.mean() if target.classes is None else target.classes[np.bincount(known).argmax()]
    return measured(guess, target, held_out)


def _training(trees: list[Tree], values: Array, target: Target) -> list[float]:
    scores, routed = [], None
    for depth, tree in enumerate(trees):
        if tree is not routed:
            routed, (row, node, weight) = tree, tree.route(values)
        answering = tree.stand_in(within_depth(tree, depth))[node]
        scores.append(measured(tree.decide(tree.blend((row, answering, weight))), target))
    return scores


def _pictures(trees: list[Tree], table: Table, target: Target) -> State:
    """The trees to draw, and which serves each depth. Those too large to send are left out."""
    features = list(range(len(table.columns)))
    has_regions = can_chart(table.columns)
    scatter = scatter_state(table, target, features) if has_regions else None
    room, span = _MOST_NODES[has_regions], target_span(target)
    drawn: list[State] = []
    serves: list[int] = []
    for tree in dict.fromkeys(trees):
        depths = [depth for depth, each in enumerate(trees) if each is tree]
        if tree.node_count > room:
            depths = [depth for depth in depths if depth <= depth_that_fits(tree, room)]
            if not depths:
                break
            tree = tree.cut(within_depth(tree, depths[-1]))
        room -= tree.node_count
        serves += [len(drawn)] * len(depths)
        regions = scatter and region_state(tree, features, scatter)
        drawn.append({"tree": tree_state(tree, span), "regions": regions})
        if len(serves) < len(trees) and trees[len(serves)] is trees[len(serves) - 1]:
            break
    return {"scatter": scatter, "drawn": drawn, "serves": serves}
