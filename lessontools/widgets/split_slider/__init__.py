"""Drag a cut across the points, and watch its score."""

from typing import Any

import numpy as np
import pandas as pd

from lessontools.core.grower.rows import Rows
from lessontools.core.impurity import MEASURES, Criterion, Measure
from lessontools.core.table import Table, Target
from lessontools.data.inputs import find_feature, read_problem
from lessontools.views.digits import decimal_text, decimals_for, rounded
from lessontools.views.precision import telling_decimals
from lessontools.widgets.parts.chart_state import (
    MOST_CATEGORIES,
    State,
    axis_state,
    can_chart,
    on_axis,
    sample_rows,
    scatter_state,
)
from lessontools.widgets.parts.figures import evenly
from lessontools.widgets.shell import Interactive, still_table, still_text
from lessontools.widgets.split_slider.split_state import ColumnCuts, find_cuts, run_state

MOST_COLUMNS = 8
MOST_CLASSES = 50
_MOST_POINTS = 600
_BYTES_FOR_CUTS = 76_000
_MOST_LINES_STILL = 15


def split_slider(
    X: Any, y: Any, feature: str | int | None = None, criterion: Criterion | None = None
) -> Interactive:
    """Drag a cut along one column. The two groups, the arithmetic and the score curve follow.

    It starts on `feature`, or on the column with the best cut, and offers up to eight columns.
    `criterion` is as in `split_table`. A text column steps through sets of its categories.
    Of a large table it shows some of the points and cuts, always with the best, and says so.

    >>> import lessontools as lt
    >>> lt.split_slider(*lt.load("flats"))
    Split slider on area: 8 rows, variance 0.7873 before any cut
    Best by variance: area ≤ 67.5, weighted 0.0993, gain 0.6880
    """
    table, target, measure = read_problem(X, y, criterion)
    if target.classes is not None and len(target.classes) > MOST_CLASSES:
        raise ValueError(
            f"{target.name} has {len(target.classes):,} classes, and the slider can show "
            f"{MOST_CLASSES}. Merge the rare ones or, for a quantity, pass criterion='variance'."
        )
    kin = [each for each in MEASURES.values() if each.numeric == measure.numeric]
    measures = [measure, *(each for each in kin if each is not measure)]
    rows = Rows.at_root(target)
    offered = _best_columns(
        table, rows, measures, None if feature is None else find_feature(table, feature)
    )
    first, in_order = offered[0], sorted(offered, key=lambda cuts: cuts.feature)
    before = [float(each.impurity(rows.stats)[0]) for each in measures]
    decimals = decimals_for(before[0]) if measure.numeric else 4

    shown = sample_rows(target, _MOST_POINTS)
    state = scatter_state(table, target, [first.feature], shown)
    del state["x"], state["points"]["x"]
    if target.classes is not None:
        del state["points"]["y"]  # the script finds each class's lane
    allowances = _allowances(offered, target)
    state["columns"] = [
        _column_state(cuts, table, shown, allowances[cuts.feature], rows, decimals)
        for cuts in in_order
    ]
    state |= {
        "column": in_order.index(first),
        "criteria": [each.title for each in measures],
        "before": rounded(before, decimals + 2),
        "totals": rows.stats[:1, 0] if measure.numeric else rows.stats[:, 0],
    }
    if len(offered) < len(table.columns):
        state["note"] += (
            f" The menu has {len(offered)} of the {len(table.columns)} columns, chosen by their"
            " best cuts. Name another with feature=."
        )
    summary = _summary(offered, len(target.values), before[0], decimals)
    still = still_text(summary) + still_table(_some_cuts(first, decimals))
    return Interactive("split_slider", state, summary, still, uses=["chart"])


def _best_columns(
    table: Table, rows: Rows, measures: list[Measure], wanted: int | None
) -> list[ColumnCuts]:
    """The columns for the menu: the one asked for, then the best."""
    found: list[ColumnCuts] = []
    size = float(measures[0].impurity(rows.stats)[0]) or 1.0
    for feature, column in enumerate(table.columns):
        fits = can_chart([column])
        if cuts := fits and find_cuts(table, rows, feature, measures):
            found.append(cuts)
            found.sort(key=lambda c: (c.feature != wanted, -round(c.gain.max() / size, 10)))
            del found[MOST_COLUMNS:]
        elif feature == wanted:
            why = "only one value" if fits else f"over {MOST_CATEGORIES} categories"
            raise ValueError(f"{column.name!r} has {why}, so it has no slider. Choose another.")
    if not found:
        raise ValueError(
            "There is nothing to cut. X needs a column with at least two different values and, "
            f"if it is text, at most {MOST_CATEGORIES}."
        )
    return found


def _allowances(offered: list[ColumnCuts], target: Target) -> dict[int, int]:
    """How many cuts each column may show. What a short one leaves goes to the others."""
    cost = 95 if target.classes is None else 125 + 4 * len(target.classes)
    left, allowances = _BYTES_FOR_CUTS // cost, {}
    shares = {cuts.feature: 3 if cuts is offered[0] else 1 for cuts in offered}
    for cuts in sorted(offered, key=lambda each: len(each.questions) / shares[each.feature]):
        fair = left * shares[cuts.feature] // sum(shares.values())
        allowances[cuts.feature] = min(fair, len(cuts.questions))
        left -= allowances[cuts.feature]
        del shares[cuts.feature]
    return allowances


def _column_state(
    cuts: ColumnCuts, table: Table, shown: Any, allowance: int, rows: Rows, decimals: int
) -> State:
    values, runs = table.values[cuts.feature], cuts.runs()
    axis = axis_state(cuts.column, values)
    mean = float(rows.means[0]) if cuts.measures[0].numeric else 0.0
    is_whole = allowance == len(cuts.questions)
    most = allowance if is_whole else max(allowance // len(runs), 2)
    return {
        "axis": axis,
        "x": on_axis(values[shown], axis),
        "runs": [run_state(cuts, run, most, axis, mean, decimals) for run in runs],
        "ties": [len(winners) for winners in cuts.winners],
    }


def _summary(offered: list[ColumnCuts], n_rows: int, before: float, decimals: int) -> str:
    """The first column's best cut by each criterion, then each other column's by the first."""
    first = offered[0]
    lines = [
        f"Split slider on {first.column.name}: {n_rows} rows, "
        f"{first.measures[0].title} {decimal_text(before, decimals)} before any cut"
    ]
    for cuts in offered:
        for scores, winners in zip(cuts.scores, cuts.winners, strict=True):
            at, ties = winners[0], len(winners) - 1
            label = f"by {scores.measure.title}" if cuts is first else "of another column"
            weighted = decimal_text(scores.weighted[at], decimals)
            gain = _gain_text(scores.gain[at], decimals)
            tied = f" (tied with {ties} more)" if ties else ""
            lines.append(f"Best {label}: {cuts.text(at)}, weighted {weighted}, gain {gain}{tied}")
            if cuts is not first:
                break
    return "\n".join(lines)


def _gain_text(gain: float, decimals: int) -> str:
    return decimal_text(gain, telling_decimals(gain, decimals))


def _some_cuts(cuts: ColumnCuts, decimals: int) -> pd.DataFrame:
    spread = evenly(len(cuts.questions), _MOST_LINES_STILL)
    scores = cuts.scores[0]
    return pd.DataFrame(
        {
            "question": cuts.text(at),
            "left rows": int(scores.weights[0, at]),
            "right rows": int(scores.weights[1, at]),
            f"weighted {scores.measure.title}": decimal_text(scores.weighted[at], decimals),
            "gain": _gain_text(scores.gain.item(at), decimals),
        }
        for at in np.union1d(spread, cuts.winners[0][:1])
    )
