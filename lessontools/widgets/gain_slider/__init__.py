"""Turn XGBoost's λ and γ, and watch a split's gain and its leaves."""

from numbers import Real
from typing import Any

import numpy as np
import pandas as pd

from lessontools.core.table import Array, Table
from lessontools.core.thresholds import midpoints
from lessontools.data.inputs import find_feature, read_xy
from lessontools.studies.boosting import leaf_value, require_two_classes, similarity, split_gain
from lessontools.views.digits import decimal_text, number_text, rounded, short_text
from lessontools.views.precision import MOST_EXTRA, term_decimals
from lessontools.widgets.parts.chart_state import State, axis_state
from lessontools.widgets.parts.figures import evenly
from lessontools.widgets.shell import Interactive, still_table, still_text

MOST_CUTS = 40
LAMBDAS = [0, 0.5, 1, 2, 3, 5, *(lead * 10**power for power in range(1, 7) for lead in (1, 3))]
USUAL = LAMBDAS.index(1)


def gain_slider(
    X: Any, y: Any, feature: str | int | None = None, base_score: float = 0.5
) -> Interactive:
    """XGBoost's first split: move the cut, λ and γ, and see the gain and the two leaves.

    y has two classes, and every row starts with the probability `base_score` of the second. The
    cuts are those of `feature`, or of the best column that holds numbers and has no gaps. Of a
    long column it shows 40 cuts, and the best for each λ. The gain is as XGBoost prints it,
    without the half that its paper has, and no leaf is too small.

    >>> import lessontools as lt
    >>> print(lt.gain_slider(*lt.load("churn")).summary.splitlines()[1])
    At λ = 1 the best cut is bill ≤ 82.5: gain 3.3460, leaves -1.1111 and 0.5455.
    """
    if not isinstance(base_score, Real) or not 0.001 <= float(base_score) <= 0.999:
        raise ValueError(f"base_score must be a probability, 0.001 to 0.999, not {base_score!r}.")
    table, target = read_xy(X, y)
    classes = require_two_classes(target)
    p = float(base_score)
    rows = np.stack([p - target.values, np.full(len(target.values), p * (1 - p))])

    def best_gain(at: int) -> float:
        return round(float(split_gain(*_cuts(table.values[at], rows)[1], 1).max()), 9)

    chosen = max(_columns(table, feature), key=best_gain)
    column, values = table.columns[chosen], table.values[chosen]
    thresholds, (g, h) = _cuts(values, rows)
    lambdas = [each for each in LAMBDAS if each <= max(30, 3 * rows[1].sum())]
    gains = np.array([split_gain(g, h, each) for each in lambdas]).round(9)
    shown = np.union1d(evenly(len(thresholds), MOST_CUTS), gains.argmax(axis=1))
    gammas = _gammas(gains.max())

    state: State = {
        "x": axis_state(column, values),
        "thresholds": thresholds[shown],
        "questions": [f"{column.name} ≤ {number_text(t, 15)}" for t in thresholds[shown]],
        "lambdas": lambdas,
        "gammas": gammas,
        "lambda": USUAL,
        "cut": np.searchsorted(shown, gains[USUAL].argmax()),
        "splits": [[_split(g[:, at], h[:, at], each, gammas) for at in shown] for each in lambdas],
        "note": f"Every row starts at p = {short_text(p, 6)} for {target.name}: {classes[1]}.",
    }
    if len(shown) < len(thresholds):
        state["note"] += f" These are {len(shown)} of the {len(thresholds):,} cuts, with the best."

    lines = [
        (short_text(each), state["questions"][at], splits[at]["gain"], *splits[at]["values"][:2])
        for each, splits, at in zip(
            lambdas, state["splits"], gains[:, shown].argmax(axis=1), strict=True
        )
    ]
    best = "At λ = {} the best cut is {}: gain {}, leaves {} and {}.".format(*lines[USUAL])
    summary = f"XGBoost's first split, on {len(values):,} rows. {state['note']}\n{best}"
    frame = pd.DataFrame(lines, columns=["λ", "best cut", "gain", "left leaf", "right leaf"])
    still = still_text(summary) + still_table(frame)
    return Interactive("gain_slider", state, summary, still, uses=["chart"])


def _columns(table: Table, feature: str | int | None) -> list[int]:
    """The column that was asked for, or all that would do."""
    fitting = [
        at
        for at, (column, values) in enumerate(zip(table.columns, table.values, strict=True))
        if column.is_number and values.min() < values.max()
    ]
    wanted = fitting if feature is None else [find_feature(table, feature)]
    if not wanted or wanted[0] not in fitting:
        raise ValueError(
            "The slider needs a column of numbers, with two values or more and no gaps. "
            + (
                f"Try feature={table.columns[fitting[0]].name!r}."
                if fitting
                else "X has none. If gaps are the trouble, drop their rows from X and y."
            )
        )
    return wanted


def _cuts(values: Array, rows: Array) -> tuple[Array, Array]:
    """The thresholds, and `sums[g or h, side, cut]`."""
    distinct, position = np.unique(values, return_inverse=True)
    running = np.cumsum([np.bincount(position, each) for each in rows], axis=1)
    left = running[:, :-1]
    return midpoints(distinct[:-1], distinct[1:]), np.stack([left, running[:, -1:] - left], axis=1)


def _gammas(highest: float) -> Array:
    """Round steps from zero to just past the highest gain."""
    rough = max(highest, 0.01) / 30
    power = 10 ** np.floor(np.log10(rough))
    step = next(lead * power for lead in (1, 2.5, 5, 10) if lead * power >= rough)
    return rounded(step * np.arange(int(highest / step) + 2), 6)


def _split(g: Array, h: Array, reg_lambda: float, gammas: Array) -> State:
    """One cut at one λ, for left, right and parent, with the digits that a calculator needs."""
    gain = float(split_gain(g, h, reg_lambda))
    g, h = np.append(g, g.sum()), np.append(h, h.sum())
    similar, values = similarity(g, h, reg_lambda), leaf_value(g, h, reg_lambda)
    terms, _ = term_decimals(lambda a, b, c: a + b - c, similar.tolist(), gain, 4)
    for places in range(4, terms + 2 * MOST_EXTRA):
        shown = rounded(g, places), rounded(h, places), reg_lambda
        redone = [*rounded(similarity(*shown), terms), *rounded(leaf_value(*shown))]
        if redone == [*rounded(similar, terms), *rounded(values)]:
            break
    return {
        "g": [short_text(each, places) for each in g],
        "h": [short_text(each, places) for each in h],
        "similarities": [short_text(each, terms) for each in similar],
        "values": [decimal_text(each) for each in values],
        "gain": decimal_text(gain),
        # XGBoost keeps a split whose gain equals γ, but never one that gains nothing.
        "survives": np.count_nonzero(gammas <= gain + 1e-9) * (gain > 1e-6),
    }
