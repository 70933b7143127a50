"""A fitted tree as a picture that folds, zooms and follows a row."""

from dataclasses import dataclass
from numbers import Integral
from typing import Any

import numpy as np

from lessontools.core.messages import counted
from lessontools.core.pruning import within_depth, within_leaves
from lessontools.core.table import Array
from lessontools.core.tree import Tree
from lessontools.views.digits import number_text
from lessontools.views.lines import short_counts_text
from lessontools.widgets.parts.chart_state import State
from lessontools.widgets.parts.following import journeys, rows_to_follow
from lessontools.widgets.parts.tree_picture import tree_svg
from lessontools.widgets.parts.tree_state import (
    depth_that_fits,
    prediction_text,
    size_text,
    tree_state,
)
from lessontools.widgets.shell import Interactive, plain, still_picture, still_text

MOST_NODES = 1000
MOST_TREES, MOST_NODES_OF_OTHERS = 10, 127  # on an ensemble's slider
MOST_ROWS_FOR_OTHERS = 2000  # the rows only shorten thresholds and show where gaps were met
_MOST_LEAVES_LISTED = 16  # in the text, and in the picture that shows without scripts


@dataclass(frozen=True, repr=False, eq=False)
class Drawing(Interactive):
    """What `draw` returns. `save` writes the live page (.html) or a still picture (.svg)."""

    def svg(self) -> str:
        """The tree as an SVG document, down to `max_depth`."""
        return _picture(dict(self.state), self.state["open"])

    def _formats(self) -> dict[str, Any]:
        return {".svg": self.svg, ".html": self.page}


def draw(
    model: Any,
    X: Any = None,
    row: Any = None,
    max_depth: int | None = None,
    *,
    tree: int | None = None,
) -> Drawing:
    """Draw a fitted tree of any library. Touch a node to read its rule, or to fold it.

    With `X`, a menu follows any of its first rows down the tree. `row` starts on one: a position
    in `X`, a label of its index that is not a number, or a row itself (a dict or a Series).
    Nodes below `max_depth` start folded. Of a tree with over 1,000 nodes, the top levels are kept.

    A Pipeline's questions are about the columns of X, in their own units and categories. `tree=0`
    takes the first tree of a forest, of bagging or of boosting, and a slider steps to nine more.

    >>> import lessontools as lt
    >>> X, y = lt.load("churn")
    >>> lt.draw(lt.CARTClassifier(max_depth=1).fit(X, y), X, row="J")
    A tree of depth 1 with 2 leaves
    bill ≤ 82.5? 12 rows (no: 7, yes: 5), Gini 0.4861
      yes → churn: no. 5 rows (no: 5, yes: 0), Gini 0
      no → churn: yes. 7 rows (no: 2, yes: 5), Gini 0.4082
    Row J has bill = 125, so the tree predicts yes.
    """
    if max_depth is not None and (not isinstance(max_depth, Integral) or max_depth < 0):
        raise ValueError(f"max_depth must be a whole number of 0 or more, not {max_depth!r}.")
    if isinstance(model, Tree) and tree is None:
        return _drawing(model, X, row, max_depth, {})
    # Imported late: the workshop draws the core's own trees where there is no pandas.
    from lessontools.models.reading import Opened, shown_tree

    opened = Opened(model, X)
    if tree is None or opened.count is None:
        return _drawing(shown_tree(model, X, tree), X, row, max_depth, {})
    whole, own = opened.read(tree).tree, tree % opened.count
    first = max(0, min(own - MOST_TREES // 2 + 1, opened.count - MOST_TREES))
    if hasattr(X, "iloc") or isinstance(X, np.ndarray):
        opened.X = getattr(X, "iloc", X)[:MOST_ROWS_FOR_OTHERS]
    others = [
        None if at == own else _state(opened.read(at).tree, X, row, max_depth, at)[1]
        for at in range(first, min(first + MOST_TREES, opened.count))
    ]
    steps = {"others": others, "first": first, "count": opened.count} if len(others) > 1 else {}
    return _drawing(whole, X, row, max_depth, steps)


def _state(
    whole: Tree, X: Any, row: Any, max_depth: int | None, other: int | None = None
) -> tuple[Tree, State]:
    """The part of a tree that is drawn, and its state. `other` numbers one of the neighbours."""
    names, values, chosen = rows_to_follow(whole, X, row)
    followed = values[:, :0] if chosen is None else values[:, [chosen]]
    splits = _splits(whole, followed, MOST_NODES if other is None else MOST_NODES_OF_OTHERS)
    tree = whole if splits.sum() == (~whole.is_leaf).sum() else whole.cut(splits)
    original = np.flatnonzero(whole.kept(splits))
    state: State = {
        "tree": tree_state(tree),
        "leaves": whole.leaves_below[original],
        "open": within_depth(tree, max_depth).astype(int),
        "asked": max_depth is not None,
        "rows": journeys(whole, tree, names, values),
        "row": chosen,
        "note": "",
    }
    if tree.classes is None and hasattr(tree, "output_steps"):  # a transformed target
        pairs = zip(state["tree"]["says"], tree.prediction.tolist(), strict=True)
        state["tree"]["says"] = [f"{inner} → {number_text(outer, 5)}" for inner, outer in pairs]
    if tree is not whole:
        state["note"] = (
            f"The tree has {whole.node_count:,} nodes, and the top {tree.node_count:,} are drawn. "
        ) + ("lt.rules lists every leaf." if other is None else f"For more, pass tree={other}.")
    ready = plain(state)
    if chosen is not None:
        for end in ready["rows"][chosen]["ends"]:
            for node in tree.path(end)[:-1]:
                ready["open"][node] = 1
    return tree, ready


def _drawing(whole: Tree, X: Any, row: Any, max_depth: int | None, steps: State) -> Drawing:
    tree, ready = _state(whole, X, row, max_depth)
    chosen, is_open = ready["row"], within_depth(tree, max_depth)
    budget = _MOST_LEAVES_LISTED // (1 if tree.n_leaves <= _MOST_LEAVES_LISTED else 2)
    top = within_leaves(tree, max(budget, min(len(tree.children(0)), 50))) & is_open
    title = f"A tree of depth {whole.max_depth} with {counted(whole.n_leaves, 'leaf')}"
    followed = [] if chosen is None else [ready["rows"][chosen]["story"]]
    summary = [title, *_outline(ready, top, 0, 0), *followed, *whole.meaning.notes, ready["note"]]
    still = still_picture(_picture(ready, top), "\n".join(summary))
    still += still_text(" ".join([f"{title}.", *followed]))
    return Drawing("draw", ready | steps, "\n".join(filter(None, summary)), still, uses=["tree"])


def _splits(tree: Tree, followed: Array, most_nodes: int) -> Array:
    """The nodes that keep their question: the top levels, and those on the followed row's path."""
    depth = depth_that_fits(tree, most_nodes)
    if len(tree.children(0)) >= MOST_NODES:
        raise ValueError(
            f"The root has {len(tree.children(0)):,} branches, one for each value of "
            f"{tree.question(0).column.name!r}: too many to draw. Drop that column and fit again."
        )
    splits = within_depth(tree, depth)
    for (_, node, _), _ in tree.visits(followed):
        splits[node] = ~tree.is_leaf[node]
    return splits


def _outline(state: State, is_open: Array, node: int, depth: int) -> list[str]:
    """The open part of the tree as indented text."""
    tree = state["tree"]
    says = " ".join(tree["asks"][node] or [f"{prediction_text(tree, node)}."])
    counts = (
        f" ({short_counts_text(tree['classes'], tree['counts'][node])})" if "counts" in tree else ""
    )
    line = "  " * depth + (f"{tree['edge'][node]} → " if node else "")
    line += f"{says} {size_text(tree, node)}{counts}"
    if tree["rows"][node] and tree["impurity"][node]:
        line += f", {tree['criterion']} {tree['impurity'][node]}"
    if not is_open[node]:
        return [line + f", {state['leaves'][node]} leaves below" * (state["leaves"][node] > 1)]
    below = (_outline(state, is_open, child, depth + 1) for child in tree["children"][node])
    return [line, *(each for lines in below for each in lines)]


def _picture(state: State, is_open: Any) -> str:
    tree, shown = state["tree"], [0]
    for node in shown:
        shown += tree["children"][node] if is_open[node] else []
    lit = set()
    for node in [] if state["row"] is None else state["rows"][state["row"]]["ends"]:
        while node >= 0:
            lit.add(node)
            node = tree["parent"][node]
    folded = [node for node in shown if not is_open[node] and state["leaves"][node] > 1]
    return tree_svg(
        tree, shown, lit, {node: f"+ {state['leaves'][node]} leaves" for node in folded}
    )
