"""Axes and points, in the form that `chart.js` draws."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from lessontools.core.table import Array, Column, Table, Target
from lessontools.core.times import time_ticks
from lessontools.views.boxes import span_of
from lessontools.views.digits import leading_power, number_text, rounded

State = dict[str, Any]

MOST_POINTS = 1000
MOST_CATEGORIES = 60  # more do not fit along an axis


def can_chart(columns: Sequence[Column]) -> bool:
    """Whether these columns fit on the two axes of one chart."""
    few_names = all(len(column.categories or ()) <= MOST_CATEGORIES for column in columns)
    return len(columns) <= 2 and few_names


def axis_state(column: Column, values: Array) -> State:
    """The stretch of axis that `lt.regions` shows. A long tail is squeezed; gaps get a lane."""
    known = values[~np.isnan(values)]
    low, high = span_of(column, values)
    axis: State = {"label": column.name, "min": low, "max": high}
    if len(known) < len(values):
        axis["gaps"] = True
    if column.categories is not None:
        return axis | {"categories": [str(each) for each in column.categories]}
    if column.time and len(known):
        return axis | {"ticks": time_ticks(low, high, column.time)}
    if known.any() and known.min() >= 0:
        typical = float(np.median(known[known > 0]))
        if known.max() > 15 * typical:
            knee = float(f"{typical / 2:.1g}")
            return axis | {"min": -0.2 * knee, "max": 1.2 * known.max(), "knee": knee}
    return axis | {"whole": True} if (known % 1 == 0).all() else axis


def _places(values: Array, axis: State, seed: int) -> Array:
    """Where values go on an axis, with only the digits that show. Categories are spread a bit."""
    if "categories" in axis:
        return rounded(values + np.random.default_rng(seed).uniform(-0.3, 0.3, len(values)), 2)
    return on_axis(values, axis)


def on_axis(values: Any, axis: State) -> Array:
    """Values with only the digits that show on this axis."""
    size = axis.get("knee", axis["max"] - axis["min"])
    return rounded(values, (2 if "knee" in axis else 3) - leading_power(size))


def sample_rows(target: Target, most: int = MOST_POINTS) -> Array:
    """The rows to draw: all of them, or a fixed sample in which every class appears."""
    n_rows = len(target.values)
    if n_rows <= most:
        return np.arange(n_rows)
    order = np.random.default_rng(0).permutation(n_rows)
    if target.classes is not None:
        is_first = np.zeros(n_rows, dtype=bool)
        is_first[np.unique(target.values[order], return_index=True)[1]] = True
        order = np.concatenate([order[is_first], order[~is_first]])
    return order[:most]


def sample_note(n_shown: int, n_rows: int) -> str:
    if n_shown == n_rows:
        return ""
    return f"The points are a sample of {n_shown:,} rows. Every number uses all {n_rows:,}."


def tones(values: Array, span: Sequence[float]) -> Array:
    """Quantities as shares of the way from the lowest to the highest, which colour them."""
    return rounded((values - span[0]) / (span[1] - span[0] or 1), 2)


def target_span(target: Target) -> tuple[float, float]:
    return float(target.values.min()), float(target.values.max())


def legend_state(name: str, classes: Array | None, span: Sequence[float]) -> State:
    """What `legend` shows: the classes or, without any, the two ends of the colour scale."""
    if classes is None:
        return {"target": name, "span": [number_text(end) for end in span]}
    return {"target": name, "classes": [str(each) for each in classes.tolist()]}


def scatter_state(
    table: Table, target: Target, features: Sequence[int], rows: Array | None = None
) -> State:
    """Axes `x` and `y`, `points`, a `legend`, and a `note` that says if the points are a sample.

    Two features make the two axes. One is drawn against the target.

    >>> from lessontools.data.inputs import read_xy
    >>> scatter_state(*read_xy({"area": [30, 60]}, [1.3, 2.2]), [0])["points"]["y"]
    array([1.3, 2.2])
    """
    rows = sample_rows(target) if rows is None else rows
    lines = [(table.columns[feature], table.values[feature]) for feature in features]
    classes = None if target.classes is None else tuple(target.classes.tolist())
    lines.append((Column(target.name, classes), target.values.astype(float)))
    state: State = {"points": {}, "note": sample_note(len(rows), len(target.values))}
    for seed, (name, (column, values)) in enumerate(zip("xy", lines, strict=False)):
        state[name] = axis_state(column, values)
        state["points"][name] = _places(values[rows], state[name], seed)
    if classes is None:
        state["points"]["tone"] = tones(target.values[rows], target_span(target))
    else:
        state["points"]["k"] = target.values[rows]
    return state | {"legend": legend_state(target.name, target.classes, target_span(target))}
