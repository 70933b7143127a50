"""Move the threshold on a predicted probability, and see what each kind of mistake costs."""

from numbers import Real
from typing import Any

import numpy as np
import pandas as pd

from lessontools.core.table import Array
from lessontools.studies.thresholds import Chances, read_chances
from lessontools.views.digits import decimal_text, number_text, rounded
from lessontools.widgets.parts.chart_state import State
from lessontools.widgets.shell import Interactive, titled_table
from lessontools.widgets.threshold_slider.stops import break_even, stop_between, stops, value_of

# What a miss and a false alarm cost, at each stop of the second slider.
PRICES = [(1, 10), (1, 5), (1, 3), (1, 2), (1, 1), (2, 1), (3, 1), (5, 1), (10, 1), (20, 1)]
MOST_MARKERS, MOST_TIES, BARS = 40, 4, 50


def threshold_slider(
    y: Any, chances: Any, *, miss: float = 1, false_alarm: float = 1, positive: Any = None
) -> Interactive:
    """A threshold on a probability, with its confusion matrix, ROC curve, precision and cost.

    `y` has the true classes, and `chances` is a model's `predict_proba` for the same rows, whole
    or as one column. Use rows that the model was not fitted to. A row is called `positive` when
    its chance is above the threshold. That class is the second in sorted order unless you name
    it, which also sets one of several classes against the rest. `miss` and `false_alarm` are what
    each mistake costs.

    >>> import lessontools as lt
    >>> X, y = lt.load("churn")
    >>> chances = lt.CARTClassifier(max_depth=2).fit(X, y).predict_proba(X)
    >>> lt.threshold_slider(y, chances, miss=5)
    Threshold slider: 12 rows, of which 5 are yes. A miss costs 5 and a false alarm 1.
    Area under the ROC curve 0.971, average precision 0.943
             threshold  found  missed  false alarms  cleared recall precision cost
           a half: 0.5      4       1             0        7  0.800     1.000    5
       break-even: 1/6      5       0             2        5  1.000     0.714    2
    cheapest here: 1/6      5       0             2        5  1.000     0.714    2
    """
    for name, cost in {"miss": miss, "false_alarm": false_alarm}.items():
        if not isinstance(cost, Real) or not 0 < float(cost) < 1e15:
            raise ValueError(f"{name} should be a cost above zero, such as 5, not {cost!r}.")
    rows, own = read_chances(y, chances, positive), (float(miss), float(false_alarm))
    by_ratio = {round(np.log(each[0] / each[1]), 9): each for each in [*PRICES, own]}
    prices = [by_ratio[ratio] for ratio in sorted(by_ratio)]
    cheapest = [_cheapest(rows, *each) for each in prices]
    wanted = [break_even(*each) for each in prices]
    texts = stops(rows, wanted + [text for tied, _ in cheapest for text in tied])
    place = {value_of(text): at for at, text in enumerate(texts)}
    alarms, found = rows.called(list(place))
    missed, called = len(rows.yes) - found, found + alarms
    axis = _axis(rows)
    state: State = {
        "target": rows.target,
        "classes": rows.names,
        "texts": texts,
        "thresholds": np.maximum(list(place), 0),
        "half": place[0.5],
        "found": found,
        "missed": missed,
        "alarms": alarms,
        "cleared": len(rows.no) - alarms,
        "recall": rounded(found / len(rows.yes), 3),
        "rate": rounded(alarms / len(rows.no), 3),
        "precision": rounded(found / np.where(called, called, np.nan), 3),
        "base": rounded(len(rows.yes) / (len(rows.yes) + len(rows.no)), 3),
        "area": decimal_text(rows.area_under_roc, 3),
        "average": decimal_text(rows.average_precision, 3),
        "price": prices.index(own),
        "prices": [
            {
                "miss": number_text(each[0], 12),
                "alarm": number_text(each[1], 12),
                "costs": each[0] * missed + each[1] * alarms,
                "even": place[value_of(even)],
                "cheapest": [place[value_of(text)] for text in tied],
                "more": more,
            }
            for each, even, (tied, more) in zip(prices, wanted, cheapest, strict=True)
        ],
        "axis": axis,
        "note": _note(rows),
        **_spread(rows, axis),
    }
    title, frame = _title(rows, state), _landmarks(state)
    summary, still = titled_table(title, frame)
    return Interactive("threshold_slider", state, summary, still, uses=["chart"])


def _cheapest(rows: Chances, miss: float, false_alarm: float) -> tuple[list[str], int]:
    """A threshold for each outcome that costs least, and how many more are tied with those."""
    alarms, found = rows.outcomes
    costs = miss * (len(rows.yes) - found) + false_alarm * alarms
    tied = np.flatnonzero(costs <= costs.min() * (1 + 1e-12))
    even = break_even(miss, false_alarm)
    at_even = rows.outcome_at(value_of(even))
    texts = [even if at == at_even else stop_between(rows, at, at + 1) for at in tied[:MOST_TIES]]
    return texts, len(tied) - len(texts)


def _axis(rows: Chances) -> State:
    """With a rare class, all that matters happens near zero, so the rest is squeezed."""
    share = len(rows.yes) / (len(rows.yes) + len(rows.no))
    return {"min": 0, "max": 1} | ({"knee": float(f"{share / 2:.1g}")} if share < 0.02 else {})


def _spread(rows: Chances, axis: State) -> State:
    """Each class's chances: a marker a row or, for many rows, bars. Heights run from 0 to 1."""
    if len(rows.no) + len(rows.yes) <= MOST_MARKERS:
        return {"markers": [_stacked(each) for each in (rows.no, rows.yes)]}
    edges = np.arange(BARS + 1) / BARS
    if knee := axis.get("knee"):
        edges = knee * np.sinh(edges * np.arcsinh(1 / knee))
    counts = [-np.diff(above) for above in rows.called([-1, *edges[1:-1], 1])]
    return {"edges": edges, "bars": [rounded(each / each.max(), 3) for each in counts]}


def _stacked(chances: Array) -> State:
    near = rounded(chances * 25, 0)
    below, alike = np.arange(len(near)) - near.searchsorted(near), np.bincount(near.astype(int))
    return {"x": rounded(chances), "height": rounded((below + 0.5) / max(alike.max(), 5), 3)}


def _note(rows: Chances) -> str:
    if np.isin(rows.levels[1:4], (0, 1)).all():
        return (
            "Every chance is 0 or 1, so a threshold has nothing to move. They come from "
            "predict and not predict_proba, or from a tree whose leaves are all pure."
        )
    if rows.area_under_roc < 0.5:
        no, yes = rows.names
        return f"These chances rank the rows worse than a guess. Are they for {no}, and not {yes}?"
    return ""


def _title(rows: Chances, state: State) -> str:
    price, n = state["prices"][state["price"]], len(rows.yes)
    lines = [
        f"Threshold slider: {len(rows.no) + n:,} rows, of which {n:,} {'is' if n == 1 else 'are'} "
        f"{rows.names[1]}. A miss costs {price['miss']} and a false alarm {price['alarm']}.",
        f"Area under the ROC curve {state['area']}, average precision {state['average']}",
        state["note"],
    ]
    return "\n".join(filter(None, lines))


def _landmarks(state: State) -> pd.DataFrame:
    price = state["prices"][state["price"]]
    named = [("a half", state["half"]), ("break-even", price["even"])]
    lines = [
        {
            "threshold": f"{name}: {state['texts'][at]}",
            "found": state["found"][at],
            "missed": state["missed"][at],
            "false alarms": state["alarms"][at],
            "cleared": state["cleared"][at],
            "recall": decimal_text(state["recall"][at], 3),
            "precision": decimal_text(state["precision"][at], 3).replace("nan", "-"),
            "cost": number_text(price["costs"][at], 12),
        }
        for name, at in [*named, *(("cheapest here", at) for at in price["cheapest"])]
    ]
    return pd.DataFrame(lines)
