"""Rows on their way through a drawn tree: which rows, where each ends, and why."""

import re
from collections.abc import Hashable, Mapping
from numbers import Integral, Real
from typing import TYPE_CHECKING, Any

import numpy as np

from lessontools.core.table import UNSEEN, Array, Column
from lessontools.core.times import time_text
from lessontools.core.tree import Tree
from lessontools.views.digits import number_text, rounded
from lessontools.views.meaning import verb_of
from lessontools.widgets.parts.chart_state import State

if TYPE_CHECKING:  # a drawing with no rows to follow needs no pandas
    import pandas as pd

MOST_ROWS_OFFERED = 30


def rows_to_follow(tree: Tree, X: Any, row: Any) -> tuple[list[str], Array, int | None]:
    """The names and coded values of the rows on the menu, and which is followed at first."""
    if X is None and row is None:
        return [], np.empty((len(tree.columns), 0)), None
    import pandas as pd

    from lessontools.data.inputs import as_frame

    if isinstance(row, Mapping | pd.Series | pd.DataFrame | list | tuple | np.ndarray):
        if isinstance(row, Mapping | pd.Series):
            row = pd.DataFrame([dict(row)], index=[getattr(row, "name", None)])
        elif not isinstance(row, pd.DataFrame):
            row = np.array(row, dtype=object, ndmin=2)
        if len(row) != 1:
            first = "X.iloc[0]" if isinstance(row, pd.DataFrame) else "X[0]"
            raise ValueError(f"row should be one row, such as {first}, but it has {len(row)}.")
        label = row.index[0] if isinstance(row, pd.DataFrame) else None
        return [row_name(label)], tree.encode(row), 0
    if X is None:
        raise ValueError(f"To follow row {row!r}, pass its table too: draw(model, X, row=...).")
    is_sparse = hasattr(X, "toarray")
    index = pd.RangeIndex(X.shape[0]) if is_sparse else as_frame(X).index
    offered = list(range(min(len(index), MOST_ROWS_OFFERED)))
    position = None if row is None else row_position(index, row)
    if position is not None and position not in offered:
        offered.append(position)
    if is_sparse:
        some = X.tocsr()[offered].toarray()
    else:
        some = X.iloc[offered] if hasattr(X, "iloc") else as_frame(X).iloc[offered]
    is_documents = isinstance(X, list) and isinstance(X[0], str)  # for a step that counts words
    values = tree.encode([X[at] for at in offered] if is_documents else some)
    chosen = None if position is None else offered.index(position)
    names = [row_name(index[at], row if at == position else None) for at in offered]
    return names, values, chosen


def row_name(label: Hashable, asked: Any = None) -> str:
    """A row by its label. If it was `asked` for by a position that reads otherwise, by both.

    >>> row_name("D", 3), row_name(3, 3), row_name(250, 3)
    ('Row D', 'Row 3', 'Row 250 (at position 3)')
    """
    if label is None:
        return "This row"
    is_number = isinstance(label, Real) or str(label).isdecimal()
    if isinstance(asked, Integral) and is_number and str(label) != str(asked):
        return f"Row {label} (at position {asked})"
    return f"Row {label}"


def row_position(index: "pd.Index", row: Hashable) -> int:
    import pandas as pd

    if isinstance(row, Integral):
        if -len(index) <= int(row) < len(index):
            return int(row) % len(index)
    elif row in index:
        return index.tolist().index(row)
    raise ValueError(
        f"X has no row {row!r}. Give a position from 0 to {len(index) - 1}"
        + ("." if isinstance(index, pd.RangeIndex) else ", or the row itself, as in X.loc[label].")
    )


def journeys(whole: Tree, drawn: Tree, names: list[str], values: Array) -> list[State]:
    """Where each row ends in the drawing, and a sentence on why."""
    if not names:
        return []
    asked: list[dict[int, None]] = [{} for _ in names]
    for (row, node, _), _ in whole.visits(values):
        for at, feature in zip(row.tolist(), whole.feature[node].tolist(), strict=True):
            asked[at] |= {feature: None} if feature >= 0 else {}
    visits = whole.route(values)
    blends = whole.blend(visits)
    predictions = whole.decide(blends).tolist()
    row, node, weight = drawn.route(values)
    found, refused = [], whole.refused(values)
    verb = re.sub(r"^\w+", r"\g<0>s", verb_of(whole))
    for at, (name, prediction) in enumerate(zip(names, predictions, strict=True)):
        facts = ", ".join(fact_text(whole.columns[each], values[each, at]) for each in asked[at])
        ends = visits[1][visits[0] == at]
        how = ""
        if len(ends) > 1:
            how = f" A gap shares it between {len(ends)} nodes, whose answers are averaged."
        elif not whole.is_leaf[ends[0]]:
            how = " It stops early, at a question that has no branch for it."
        answer = number_text(prediction, 5) if whole.classes is None else prediction
        story = f"{name} {f'has {facts}' if facts else 'is asked nothing'}"
        order = np.argsort(-rounded(weight[row == at], 9), kind="stable")
        if refused[at] >= 0:
            fact = fact_text(whole.columns[refused[at]], values[refused[at], at])
            who = "encoder" if whole.routing.unknown_refused else "model"
            story = f"{name} has {fact}, which the {who} refuses, so there is no prediction."
        else:
            story += f", so the tree {verb} {answer}.{how}"
        journey = {"name": name, "ends": node[row == at][order], "story": story}
        if len(order) > 1:
            journey["shares"] = [_percent(share) for share in weight[row == at][order]]
            journey["average"] = answer
            if whole.classes is not None:
                pairs = zip(whole.classes, blends[at], strict=True)
                journey["average"] = ", ".join(f"{k} {_percent(p)}" for k, p in pairs if p)
        found.append(journey)
    return found


def _percent(share: float) -> str:
    return f"{number_text(100 * share, 3)}%"


def fact_text(column: Column, value: float) -> str:
    if np.isnan(value):
        return f"{column.name} missing"
    if value == column.gap_value:
        return f"{column.name} = {number_text(value, 10)} (a gap to this model)"
    if column.categories is not None:
        text = "something new" if value == UNSEEN else column.categories[int(value)]
    elif column.time:
        text = time_text(value, column.time)
    else:
        text = number_text(value, 10)
    return f"{column.name} = {text}"
