"""One prediction as a waterfall, linked to the paths that the row takes."""

from collections.abc import Mapping
from typing import Any

import numpy as np
import pandas as pd

from lessontools.core.messages import counted, unknown
from lessontools.core.table import Array
from lessontools.core.tree import Tree
from lessontools.models.adapter_types import Total
from lessontools.models.reading import Opened, shown_tree
from lessontools.models.totals import Decomposition, decompose_model
from lessontools.models.wrappers import THRESHOLD, is_one_tree
from lessontools.studies.shapley import as_rows, compute_last_step, shares_by_tree, subject
from lessontools.views.digits import decimal_text, decimals_for
from lessontools.views.precision import telling_decimals, term_decimals
from lessontools.widgets.parts.chart_state import State
from lessontools.widgets.parts.following import fact_text, journeys, row_name, row_position
from lessontools.widgets.parts.tree_state import tree_state
from lessontools.widgets.shell import Interactive, still_table, still_text
from lessontools.widgets.why.pencil import pencil_working, signed

MOST_BARS = 10
_MOST_LEAVES = 8  # of a larger tree, only the row's path and its turnings are drawn
_MOST_NODES = 400
_CAUTION = "These are the model's reasons. They need not be causes."


def why(model: Any, X: Any, row: Any = 0, *, about: Any = None) -> Interactive:
    """Show how one row's columns move its prediction away from the average: `lt.shapley`, drawn.

    Press a bar to follow the row down the tree that gives that column the most. A small tree also
    gets the arithmetic. `row` is a position in X, a label of its index that is not a number, or a
    row itself. With over two classes, `about` picks one; by default it is the predicted class.

    >>> import lessontools as lt
    >>> X, y = lt.load("churn")
    >>> lt.why(lt.CARTClassifier(max_depth=2).fit(X, y), X, "A")
    Row A: the probability of yes is 1.0000.
    base         0.4167
    bill = 95   +0.3571
    tenure = 2  +0.2262
    """
    name, one = _one_row(X, row)
    decomposition = decompose_model(model, one)
    total, last_step = decomposition.total, compute_last_step(decomposition)
    base, by_tree = shares_by_tree(decomposition)
    phi = {column: each.sum(axis=0) for column, each in by_tree.items()}
    score = _score(total, last_step[2][:, 0] if last_step else base + sum(phi.values()), about)
    order = sorted(phi, key=lambda column: -abs(round(phi[column][score], 10)))
    shown = order if len(order) <= MOST_BARS else order[: MOST_BARS - 1]
    amounts, labels = [phi[column][score] for column in shown], []
    if rest := order[len(shown) :]:
        labels.append(counted(len(rest), "other column"))
        amounts.append(sum(phi[column][score] for column in rest))
    if total.rest:
        labels.append(total.rest)
        amounts.append(decomposition.predict_inner()[0] - base[score] - sum(amounts))
    ends = np.cumsum(terms := [base[score], *amounts])
    decimals = decimals_for(abs(ends).max())
    places, _ = term_decimals(lambda *each: sum(each), terms, ends[-1], decimals)

    rows = None if X is None else as_rows(X)
    opened = Opened(model, rows)  # parsed and verified once, however many trees are drawn
    bars, drawn, trees = [], {}, {}
    for column in shown:
        given = by_tree[column][:, score]
        k = int(abs(given).round(10).argmax())
        if k not in trees:
            tree = opened.read(k).tree if opened.count else shown_tree(model, rows, k)
            trees[k] = tree, tree.encode(one)
            drawn[k] = _path_state(*trees[k], name)
        bars.append(_bar(column, *trees[k], k, given, places))
    bars += [{"label": label} for label in labels]
    along = ((ends - ends.min()) / (np.ptp(ends) or 1)).round(4)
    for bar, amount in zip(bars, amounts, strict=True):
        bar["amount"] = signed(amount, places)

    explained = subject(total, score)
    state: State = {"bars": bars, "trees": drawn, "along": along, "subject": explained}
    state |= {"base": decimal_text(terms[0], places), "total": decimal_text(ends[-1], decimals)}
    state["title"] = f"{name}: the {explained} is {state['total']}"
    if total.unit == "log-odds":
        chance = (1 + np.tanh(ends[-1] / 2)) / 2
        state["title"] += f", which is a probability of {decimal_text(chance, 3)}"
    if last_step:
        step_name, output_name, outputs = last_step
        output_text = decimal_text(outputs[score, 0], decimals_for(abs(outputs[score, 0])))
        state["title"] += f". After the {step_name}, the {output_name} is {output_text}"
    state["title"] += f".{_describe_decision(decomposition)}"
    state["note"] = "The model predicts its trees' weighted median. Their mean is shared out. "
    state["note"] = state["note"] * bool(total.rest) + _CAUTION
    if is_one_tree(model) and trees:
        output = score + (len(total.classes) == 1 and len(trees[0][0].value.T) == 2)
        state["pencil"] = pencil_working(*trees[0], output, shown, places)
    lines = [("base", state["base"]), *((bar["label"], bar["amount"]) for bar in bars)]
    left, right = (max(map(len, side)) for side in zip(*lines, strict=True))
    summary = "\n".join([state["title"], *(f"{a:<{left}}  {b:>{right}}" for a, b in lines)])
    still = still_text(state["title"]) + still_table(pd.DataFrame(lines, columns=["", explained]))
    return Interactive("why", state, summary, still, uses=["tree"])


def _describe_decision(decomposition: Decomposition) -> str:
    """Return a sentence on the class that a decision threshold gives the row, if there is one."""
    if not decomposition.output_steps.select(THRESHOLD):
        return ""
    threshold, label = decomposition.output_steps.get_threshold()
    predicted = decomposition.predict("predict")[0]
    return f" With a threshold of {threshold:.6g} for {label}, the model predicts {predicted}."


def _one_row(X: Any, row: Any) -> tuple[str, Any]:
    """The row's name, and a table that holds it alone."""
    if isinstance(row, Mapping | pd.Series | pd.DataFrame | list | tuple | np.ndarray):
        one = as_rows(row)
        if len(one) != 1:
            raise ValueError(f"row should be one row, such as X.iloc[0], but it has {len(one)}.")
        label = one.index[0] if isinstance(row, pd.Series | pd.DataFrame) else None
        return row_name(label), one
    X = as_rows(X)
    index = X.index if hasattr(X, "iloc") else pd.RangeIndex(len(X))
    at = row_position(index, row)
    return row_name(index[at], row), getattr(X, "iloc", X)[at : at + 1]


def _score(total: Total, sums: Array, about: Any) -> int:
    classes = [str(each) for each in total.classes]
    if about is None:
        return int(sums.round(12).argmax())
    if str(about) in classes:
        return classes.index(str(about))
    if len(classes) > 1:
        raise unknown("class", about, classes)
    raise ValueError(f"This model has one score, the {subject(total, 0)}. Leave out about=.")


def _path_state(whole: Tree, values: Array, name: str) -> State:
    """The tree as it is drawn, and the row's way through it."""
    splits = ~whole.is_leaf & (whole.n_leaves <= _MOST_LEAVES)
    for (_, node, _), _ in whole.visits(values):
        splits[node] = ~whole.is_leaf[node]
        if whole.questions.n_branches[splits].sum() > _MOST_NODES:
            splits[node] = False
            break
    tree, kept = whole.cut(splits), whole.kept(splits)
    journey = journeys(whole, tree, [name], values)[0]
    leaves = whole.leaves_below[kept]
    state: State = {"tree": tree_state(tree), "leaves": leaves}
    return state | {"ends": journey["ends"], "story": journey["story"]}


def _bar(column: str, tree: Tree, values: Array, k: int, given: Array, places: int) -> State:
    """`given` is what each tree gives the column, and `tree`, number k, gives it the most."""
    bar: State = {"label": column, "column": column, "tree": k}
    for at, each in enumerate(tree.columns):
        if each.name == column:
            bar |= {"label": fact_text(each, values[at, 0]), "feature": at}
    if len(given) > 1:
        count = int((given.round(12) != 0).sum())
        most = f" Tree {k} gives the most: {signed(given[k], telling_decimals(given[k], places))}."
        bar["source"] = f"{column} gets something from {count:,} of the {len(given):,} trees."
        bar["source"] += most * bool(count)
    return bar
