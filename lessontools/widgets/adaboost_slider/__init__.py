"""Step through AdaBoost, and watch the weights move."""

from itertools import islice, pairwise, product
from math import log
from typing import Any

import numpy as np
import pandas as pd

from lessontools.core.messages import counted, listed
from lessontools.core.table import Array, Table, Target
from lessontools.core.tree import Tree
from lessontools.data.inputs import as_frame, read_xy
from lessontools.data.limits import check_size, check_whole_number
from lessontools.studies.boosting import AdaBoostRound, adaboost, require_two_classes
from lessontools.views.digits import decimal_text, rounded, short_text
from lessontools.views.precision import quotient, term_decimals
from lessontools.widgets.parts.chart_state import (
    MOST_CATEGORIES,
    State,
    can_chart,
    on_axis,
    sample_rows,
    scatter_state,
)
from lessontools.widgets.parts.tree_state import typeset
from lessontools.widgets.shell import Interactive, titled_table

MOST_ROUNDS = 30
MOST_ROWS = 100_000
MOST_POINTS = 300
MOST_LISTED = 20  # rows that are named, and whose weights are written out


def adaboost_slider(X: Any, y: Any, rounds: int = 10) -> Interactive:
    """AdaBoost round by round: the rows' weights, the stump that they lead to, and the vote.

    X has one or two columns, and y two classes. Every weight starts at one. A stump's odds are
    the weight that it gets right over the weight that it gets wrong. They multiply the weights of
    its wrong rows, and their logarithm is its say. The limits are 30 rounds and 100,000 rows.

    >>> import lessontools as lt
    >>> lt.adaboost_slider(*lt.load("churn"), rounds=3)
    AdaBoost for 3 rounds on 12 rows.
     round        stump odds    say  vote right
         1  bill ≤ 82.5    5 1.6094          10
         2 bill ≤ 117.5    9 2.1972          10
         3   tenure ≤ 7   11 2.3979          12
    """
    table, target = _read(X, y, rounds)
    found = list(islice(adaboost(as_frame(X), y), rounds))
    if not found:
        raise ValueError("No stump beats a coin here, so AdaBoost cannot start. Try other columns.")
    if not found[0].is_wrong.any():
        raise ValueError("One stump gets every row right, so no weight moves. Try other columns.")

    n_rows, rows = len(target.values), sample_rows(target, MOST_POINTS)
    scatter = scatter_state(table, target, range(len(table.columns)), rows)
    sides, inside = _cells(table, scatter, [each.stump for each in found])
    state: State = {"scatter": scatter, "rows": n_rows, "cells": sides, "rounds": []}
    if n_rows <= MOST_LISTED:
        state["labels"] = [str(label) for label in as_frame(X).index]

    total, in_cells = np.zeros(n_rows), np.zeros(len(sides))
    for each in found:
        votes = _votes(each.stump, inside)
        total += log(each.odds) * _votes(each.stump, table.values)
        in_cells += log(each.odds) * votes
        is_outvoted = (total > 0) != target.values
        line = _words(each) | {
            "share": rounded(each.weight[rows] / each.weight.mean(), 3),
            "wrong": np.flatnonzero(each.is_wrong[rows]),
            "outvoted": np.flatnonzero(is_outvoted[rows]),
            "right": n_rows - is_outvoted.sum(),
            "stump": (votes > 0).astype(int),
            "vote": (in_cells > 0).astype(int),
        }
        if "labels" in state:
            line["weights"] = [short_text(weight, 2) for weight in each.weight]
            line["next"] = [short_text(weight, 2) for weight in each.new_weight]
            line["totals"] = [decimal_text(vote, 2) for vote in total]
        state["rounds"].append(line)

    head = f"AdaBoost for {counted(len(found), 'round')} on {n_rows:,} rows."
    if len(found) < rounds:
        state["ending"] = "After that, no stump beats a coin."
        head += f" {state['ending']}"
    frame = pd.DataFrame(
        [
            (number, line["asks"], line["odds"], line["say"], line["right"])
            for number, line in enumerate(state["rounds"], 1)
        ],
        columns=["round", "stump", "odds", "say", "vote right"],
    )
    summary, still = titled_table(head, frame)
    return Interactive("adaboost_slider", state, summary, still, uses=["chart"])


def _read(X: Any, y: Any, rounds: int) -> tuple[Table, Target]:
    check_whole_number("rounds", rounds, 1, MOST_ROUNDS)
    check_size("X", len(as_frame(X)), "rows", MOST_ROWS, "Pass a sample of them.")
    table, target = read_xy(X, y)
    require_two_classes(target)
    if not can_chart(table.columns):
        names = [column.name for column in table.columns]
        fitting = [column.name for column in table.columns if can_chart([column])]
        raise ValueError(
            f"The picture has room for two columns, of at most {MOST_CATEGORIES} categories each, "
            f"and X has {listed(names)}. "
            + (f"Choose some, as in X[{fitting[:2]}]." if fitting else "Merge the rare ones.")
        )
    return table, target


def _votes(stump: Tree, values: Array) -> Array:
    """Plus one for the second class, and minus one for the first."""
    return np.where(stump.blend(stump.route(values)).argmax(axis=1), 1, -1)


def _cells(table: Table, scatter: State, stumps: list[Tree]) -> tuple[list[Any], Array]:
    """Cut the chart wherever any stump does. Gives each cell's sides, and a row inside it."""
    axes = []
    for feature, (column, name) in enumerate(zip(table.columns, "xy", strict=False)):
        axis = scatter[name]
        if column.categories is None:
            cuts = [stump.threshold[0] for stump in stumps if stump.feature[0] == feature]
            edges = np.unique([axis["min"], *filter(np.isfinite, cuts), axis["max"]])
        else:
            edges = np.arange(len(column.categories) + 1) - 0.5
        strips: list[Any] = [(on_axis(ends, axis), sum(ends) / 2) for ends in pairwise(edges)]
        axes.append(strips + [("gaps", np.nan)] * ("gaps" in axis))
    cells = list(product(*axes))
    inside = np.array([[middle for _, middle in cell] for cell in cells]).T
    return [[side for side, _ in cell] for cell in cells], inside


def _words(found: AdaBoostRound) -> State:
    """The stump in words, and its arithmetic with enough digits for a calculator to agree."""
    stump, odds = found.stump, found.odds
    places, _ = term_decimals(log, [odds], log(odds), 4, least=2)
    terms, _ = term_decimals(quotient, found.totals, odds, places, least=2)
    answers = [str(answer) for answer in stump.prediction]
    if stump.is_leaf[0]:
        asks, rule = "nothing", f"{answers[0]} for every row"
    else:
        question = stump.question(0)
        asks = typeset(str(question), question.column.name)
        rule = f"{answers[1]} if {asks}, else {answers[2]}"
        if answers[1] == answers[2]:
            rule = f"{answers[1]} on both sides of {asks}"
    return {
        "asks": asks,
        "rule": rule,
        "sums": [short_text(total, terms) for total in found.totals],
        "odds": short_text(odds, places),
        "say": decimal_text(log(odds), 4),
    }
