"""Chapter 20: inside XGBoost and LightGBM. No key needs either library."""

from itertools import count
from math import ceil, floor

import numpy as np

import lessontools as lt
from lessontools.core.table import Array
from lessontools.course import kinds
from lessontools.course.kinds import Exercise, Mistake
from lessontools.studies.boosting import leaf_value, similarity, split_gain


def _sums(counts: Array) -> tuple[Array, Array]:
    """Σg and Σh at p = 0.5, from counts of (no, yes) along the last axis."""
    return (counts[..., 0] - counts[..., 1]) / 2, counts.sum(axis=-1) / 4


def _replies() -> tuple[Array, Array]:
    cuts = lt.split_table(*lt.load("replies")).set_index("threshold")
    return _sums(np.array(cuts.loc[18.5, ["left_counts", "right_counts"]].tolist()))


def check_1() -> Exercise:
    """The value of the quick replies' leaf."""
    (g, other_g), (h, other_h) = _replies()
    slips = [
        Mistake(leaf_value(g, h), "λ left out", "Add it to Σh."),
        Mistake(-leaf_value(g, h, 1), "a lost minus sign", "A yes has g = p − 1, below zero."),
        Mistake(leaf_value(g, 4 * h, 1), "rows counted for Σh", "Each row has h = p(1 − p)."),
        Mistake(similarity(g, h, 1), "the similarity", "A leaf's value has no square."),
        Mistake(leaf_value(other_g, other_h, 1), "the other leaf", "Quick replies go left."),
    ]
    return kinds.Number(leaf_value(g, h, 1), "Add up g and h over the leaf's rows.", slips)


def check_2() -> Exercise:
    """The gain of that split."""
    g, h = _replies()
    gain, children = float(split_gain(g, h, 1)), similarity(g, h, 1).sum()
    slips = [
        Mistake(split_gain(g, h, 0), "λ left out", "It goes into all three similarities."),
        Mistake(children, "the parent left out", "Subtract the parent's similarity."),
        Mistake(gain / 2, "the paper's half", "XGBoost itself prints the gain without it."),
        Mistake(children - similarity(g.sum(), h.sum()), "no λ in the parent", "It pays λ too."),
        Mistake(children - similarity(g.sum(), h.sum(), 2), "λ twice in the parent", "Once."),
    ]
    return kinds.Number(gain, "Work out three similarities: left, right and parent.", slips)


def check_3() -> Exercise:
    """The fewest rows at p = 0.02 whose Hessians reach one."""
    p = 0.02
    rows = 1 / (p * (1 - p))
    slips = [
        Mistake(1, "the setting read as rows", "It is a total of Hessians."),
        Mistake(round(1 / p), "p taken for h", "A row's Hessian is p(1 − p)."),
        Mistake(floor(rows), "rounded down", "That many rows fall just short."),
        Mistake(4, "p = 0.5", "These rows have a much smaller Hessian."),
    ]
    return kinds.Number(
        ceil(rows), "Find one row's Hessian first.", slips, ignore=kinds.LEADING_AT_LEAST
    )


def check_4() -> Exercise:
    """The smallest whole λ at which no cut of the customers pays γ = 1."""
    cuts = lt.split_table(*lt.load("churn"))
    g, h = _sums(np.array([cuts["left_counts"].tolist(), cuts["right_counts"].tolist()]))

    def first_below(price: float) -> int:
        return next(brake for brake in count() if split_gain(g, h, brake).max() < price)

    slips = [
        Mistake(first_below(1) - 1, "the last λ that still splits", "Go one further."),
        Mistake(first_below(2), "the paper's half", "XGBoost compares the whole gain with γ."),
    ]
    return kinds.Number(first_below(1), "Try each λ in turn, and look at the best gain.", slips)
