"""Watch a tree grow: at each node, the candidates and the winner."""

from functools import partial
from typing import Any

import numpy as np
import pandas as pd

from lessontools.core.grower.recipes import C45_TIE, c45_in_average
from lessontools.core.messages import counted
from lessontools.core.table import Array, Table
from lessontools.core.tree import Tree
from lessontools.core.wording import Wording
from lessontools.models.base import TreeEstimator
from lessontools.models.estimators import C45Classifier, ID3Classifier
from lessontools.models.reading import as_tree
from lessontools.models.wrappers import final_step
from lessontools.studies.tracing import trace_nodes, traced_tree
from lessontools.views.digits import decimal_text, rounded
from lessontools.views.precision import quotient, telling_decimals, term_decimals
from lessontools.widgets.parts.chart_state import State
from lessontools.widgets.parts.figures import impurity_text
from lessontools.widgets.parts.tree_state import tree_state, typeset
from lessontools.widgets.shell import Interactive, still_table, still_text

MOST_STEPS, MOST_NODES = 40, 300
USUAL_BARS, MOST_BARS = 7, 10
MOST_BRANCH_COUNTS = 40  # branches times classes, past which a question's branches are not drawn
MOST_LISTED = 20_000  # distinct values in the table; past this only each column's best is kept


def trace_slider(model: Any, X: Any, y: Any) -> Interactive:
    """Step through `lt.trace`: the tree so far, the leading candidates as bars, and the winner.

    `model` is an ID3, C4.5 or CART tree, or scikit-learn's, fitted on X and y. Ties are named, and
    C4.5 shows its average-gain guard. A large tree shows the 40 questions nearest its root.

    >>> import lessontools as lt
    >>> X, y = lt.load("tickets")
    >>> lt.trace_slider(lt.ID3Classifier().fit(X, y), X, y)
    ID3 asks 3 questions, each chosen by gain.
    1. channel (0.4528)
    2. priority (0.9710)
    3. category (0.6500)
    """
    final, whole = final_step(model), traced_tree(model, X, y)
    tree = _top(whole)
    values = tree.encode(X)
    brief = sum(len(pd.unique(line)) for line in values) > MOST_LISTED
    frame = trace_nodes(tree, model, X, y, brief=brief)
    is_c45 = isinstance(final, C45Classifier)
    by_ratio = is_c45 or getattr(final, "gain_ratio", False)
    frame["merit"] = frame["gain_ratio" if by_ratio else "gain"]
    is_ours = isinstance(final, TreeEstimator)
    frame["by_ratio"], frame["is_ours"] = by_ratio, is_ours
    if "penalty" in frame:
        frame["gain"] -= frame["penalty"]
    n_categories = Table(tree.columns, values).n_categories
    in_average = c45_in_average(n_categories, values.shape[1]) if is_c45 else None

    by_node = dict(list(frame.groupby("node")))
    nodes = np.flatnonzero(~tree.is_leaf).tolist()
    steps = [_step(tree, node, by_node[node], in_average) for node in nodes]
    name = "C4.5" if is_c45 else "ID3" if isinstance(final, ID3Classifier) else "CART"
    state: State = {
        "tree": tree_state(tree),
        "steps": steps,
        "algorithm": name if is_ours else "scikit-learn",
        "merit": "gain ratio" if by_ratio else "gain",
        "questions": int((~whole.is_leaf).sum()),
        "brief": brief,
    }
    if is_c45 and whole.node_count == tree.node_count:
        pruned = as_tree(model)
        if pruned.node_count < tree.node_count:
            state["pruned"] = tree_state(pruned)
    return _interactive(state, tree)


def _top(tree: Tree) -> Tree:
    """As much of the tree as a slider can hold, level by level."""
    inner = np.concatenate(tree.levels)
    inner = inner[~tree.is_leaf[inner]][:MOST_STEPS]
    sizes = np.cumsum(tree.questions.n_branches[inner])
    if len(inner) and sizes[0] > MOST_NODES:
        raise ValueError(
            f"The root has {sizes[0]:,} branches, and at most {MOST_NODES} can be drawn. "
            f"Drop or bin {tree.question(0).column.name!r}, or read lt.trace(model, X, y)."
        )
    return tree.cut(np.isin(np.arange(tree.node_count), inner[sizes <= MOST_NODES]))


def _step(tree: Tree, node: int, frame: pd.DataFrame, in_average: Array | None) -> State:
    """A node's winners, then each column's best, then the runners-up while there is room."""
    scale = tree.impurity[node] if tree.classes is None else 1  # so that rounding settles ties
    frame = frame.assign(gains=rounded(frame["gain"] / scale, 9))
    frame["merits"] = rounded(frame["merit"] / scale, 9)
    order = ["gains"] if in_average is None else ["eligible", "gains"]
    leaders = frame.sort_values(order, ascending=False, kind="stable").drop_duplicates("feature")
    frame["leads"] = frame.index.isin(leaders.index)
    ranked = frame.sort_values(["chosen", "best", "leads", "merits"], ascending=False)
    wanted = (frame["chosen"] | frame["best"] | frame["leads"]).sum()
    # C4.5 lets only each column's best compete.
    shown = ranked.head(
        min(wanted if in_average is not None else max(wanted, USUAL_BARS), MOST_BARS)
    )
    shown = shown.sort_values(["merits", "chosen"], ascending=False)

    step: State = {"node": node, "tried": len(frame), "winners": int(frame["best"].sum())}
    step["bars"] = [_bar(tree, node, row) for row in shown.to_dict("records")]
    if in_average is not None:
        names = [column.name for column, keep in zip(tree.columns, in_average, strict=True) if keep]
        useful = leaders["threshold"].isna() | (leaders["gain"] > C45_TIE)
        counted = leaders["gain"][useful & leaders["feature"].isin(names)]
        step["average"] = impurity_text(counted.mean(), numeric=False)
    return step


def _bar(tree: Tree, node: int, row: dict[Any, Any]) -> State:
    name, gain = row["feature"], row["gain"]
    figure = partial(impurity_text, numeric=tree.classes is None)
    test = row["question"].removeprefix(name).strip()
    sizes = row.get("rows") or (row["left_rows"], row["right_rows"])
    counts = row.get("counts") or (row.get("left_counts"), row.get("right_counts"))
    branches: Any = counts if tree.classes is not None else [[size] for size in sizes]
    status = "best" if row["best"] else "" if row.get("eligible", True) else "barred"
    if row["chosen"]:
        test = _test(tree.question(node))  # C4.5 lowers a threshold once it has won
        below = tree.children(node)
        is_other = sorted(tree.weight[below].round(6)) != sorted(np.round(sizes, 6))
        if is_other and not row["is_ours"]:
            # A random cut, or one of several ties in a long column: not the one that was listed.
            gain = tree.gain(node)
            status = status if np.isclose(gain, row["gain"], rtol=1e-9) else ""
            row["merit"] = gain
            branches = (tree.weight[:, None] if tree.classes is None else tree.counts)[below]
    bar: State = {"question": f"{name} {typeset(test)}".strip(), "merit": figure(row["merit"])}
    if np.size(branches) <= MOST_BRANCH_COUNTS:
        bar["branches"] = rounded(branches, 1)
    extras = {"status": status, "chosen": row["chosen"]}
    if row["by_ratio"]:
        extras |= {"gain": figure(gain)}
        if row["chosen"]:
            extras["sum"] = _ratio_text(gain, row["split_info"], bar["merit"])
        extras["penalty"] = row.get("penalty") and figure(row["penalty"])
    return bar | {key: value for key, value in extras.items() if value}


def _ratio_text(gain: float, information: float, ratio: str) -> str:
    """The division that comes to the gain ratio on show."""
    decimals = max(len(ratio.partition(".")[2]), 4)
    least = telling_decimals(gain, decimals)
    places, adds_up = term_decimals(quotient, [gain, information], float(ratio), decimals, least)
    return f"{decimal_text(gain, places)} / {decimal_text(information, places)} {'≈='[adds_up]} "


def _test(question: Wording) -> str:
    return str(question).removeprefix(question.column.name).strip()


def _interactive(state: State, tree: Tree) -> Interactive:
    lines = []
    for step in state["steps"]:
        bar = next(bar for bar in step["bars"] if bar.get("chosen"))
        lines.append((tree.path_text(step["node"]), bar["question"], bar["merit"], step["winners"]))
    n = state["questions"]
    head = f"{state['algorithm']} asks {counted(n, 'question')}"
    head += f", each chosen by {state['merit']}." if n else ": the root is a leaf."
    listed = [
        f"{number}. {question} ({merit}{f', a tie of {winners}' * (winners > 1)})"
        for number, (_, question, merit, winners) in enumerate(lines[:USUAL_BARS], 1)
    ]
    rest = [f"and {n - len(listed):,} more"] * (n > len(listed))
    table = pd.DataFrame(lines[:MOST_BARS], columns=["rows", "winner", state["merit"], "ties"])
    still = still_text(head) + still_table(table.drop(columns="ties"))
    return Interactive("trace_slider", state, "\n".join([head, *listed, *rest]), still, ["tree"])
