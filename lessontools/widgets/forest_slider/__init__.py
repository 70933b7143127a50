"""Add the trees of a forest, or of a boosted model, one at a time."""

from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from lessontools.core.messages import counted
from lessontools.core.table import Array, Target
from lessontools.data.inputs import as_frame
from lessontools.models.ensemble_fitting import read_ensemble
from lessontools.models.ensembles import Ensemble
from lessontools.views.digits import decimal_text, rounded
from lessontools.widgets.forest_slider.boosting_state import boosting_slider
from lessontools.widgets.forest_slider.rasters import can_raster, levels, packed, raster_state
from lessontools.widgets.forest_slider.shared_state import against_target, place, recoding_note
from lessontools.widgets.parts.chart_state import (
    State,
    sample_note,
    sample_rows,
    scatter_state,
    target_span,
)
from lessontools.widgets.parts.figures import landmarks, score_text
from lessontools.widgets.parts.tree_state import tree_state
from lessontools.widgets.shell import Interactive, still_table, still_text

MOST_LABELLED = 30  # rows that are listed by name
MOST_MARKS = 12_000  # points times trees
MOST_NODES = 400  # in all the trees that are drawn, unless that leaves no question


def forest_slider(X: Any, y: Any, model: Any = None, n_trees: int | None = None) -> Interactive:
    """Add trees one by one: each one's rows, the average of those so far, and the error.

    `model` is scikit-learn's random forest, extra trees, bagged trees or boosting, or
    XGBoost's or LightGBM's, perhaps at the end of a Pipeline. A fitted one must come with its
    training rows, and `n_trees` keeps its first trees. Otherwise a seeded copy is fitted, with text
    and gaps turned into numbers. The default is a random forest of 50 trees, or 20 past 20,000
    rows. A boosted model shows its residuals. The limits are 1,000 trees, and 20 million rows
    times trees.

    A row's out-of-bag prediction averages the trees that never drew it. A row that every tree so
    far has drawn has none, and is not counted; the curve is dotted until every row counts.

    >>> import lessontools as lt
    >>> print(lt.forest_slider(*lt.load("afternoons"), n_trees=3).summary.splitlines()[0])
    A forest of 3 trees on 12 rows.
    """
    found = read_ensemble(X, y, model, n_trees)
    if found.is_boosted:
        return boosting_slider(found)
    table, target = found.table, found.target
    n_rows = len(target.values)
    rows = sample_rows(target, int(np.clip(MOST_MARKS // found.n_trees, MOST_LABELLED, 300)))
    has_regions = can_raster(table, target)
    if has_regions:
        scatter = scatter_state(table, target, range(len(table.columns)), rows)
    else:
        scatter = against_target(target, rows)
    state: State = {"scatter": scatter, "rows": n_rows, **_bags(found, rows, not has_regions)}
    state["error"] = "RMSE" if target.classes is None else "error"
    state["note"] = f"{sample_note(len(rows), n_rows)} {recoding_note(found)}".strip()
    if n_rows <= MOST_LABELLED:
        state["labels"] = [str(label) for label in as_frame(X).index]
    if has_regions:
        state["raster"] = raster_state(
            scatter,
            len(table.columns),
            target,
            lambda cells: found.tree_outputs(found.prepare(cells)),
        )
    else:
        state |= _tops(found)
    uses = ["chart", "raster", "forest"] + ["tree"] * (not has_regions)
    return Interactive("forest_slider", state, *_words(state, found.n_trees), uses)


def _bags(found: Ensemble, rows: Array, with_votes: bool) -> State:
    """For each tree: its draws, its own error on the rows it left out, and the forest's so far."""
    target, lines = found.target, []
    total = np.zeros((len(target.values), 1 if target.classes is None else len(target.classes)))
    voters = np.zeros(len(total))
    for draws, output in zip(found.draws(), found.tree_outputs(found.inputs), strict=True):
        left_out = draws == 0
        total[left_out] += output[left_out]
        voters += left_out
        average = total / np.maximum(voters, 1)[:, None]
        errors = found.error(output, left_out), found.error(average, voters > 0)
        own, forest = (None if each is None else score_text(each, target) for each in errors)
        line = {"draws": packed(draws[rows].clip(0, 255)), "drawn": draws.sum()}
        line |= {"leftOut": left_out.sum(), "own": own, "oob": forest}
        line["judged"] = np.count_nonzero(voters)
        line["noise"] = _standard_error(errors[1], line["judged"], target)
        if with_votes:  # 255 is no level, so it marks a row without a vote
            line["votes"] = packed(
                np.where(voters[rows], levels(place(target, average, rows)), 255)
            )
        lines.append(line)
    return {name: [line[name] for line in lines] for name in lines[0]}


def _standard_error(error: float | None, n_rows: int, target: Target) -> float | None:
    """How far an error rate on so many rows is from the truth, by luck alone."""
    if error is None or target.classes is None:
        return None
    return float(rounded(np.sqrt(error * (1 - error) / n_rows), 3))


def _tops(found: Ensemble) -> State:
    """Each tree's first questions, as deep as there is room for."""
    sizes = [found.opened.read(number).inner for number in range(found.n_trees)]
    fits = [sum((tree.depth <= depth).sum() for tree in sizes) <= MOST_NODES for depth in (2, 3)]
    kept = ("parent", "children", "asks", "edge", "rows", "unit", "counts", "says", "tone", "notes")
    states = []
    for number in range(found.n_trees):
        top = found.top(number, 1 + sum(fits))
        # The slider itself says which tree this is, which leaves the notes on earlier steps.
        top = replace(top, meaning=replace(top.meaning, notes=top.meaning.notes[1:]))
        state = tree_state(top, target_span(found.target))
        states.append({name: state[name] for name in kept if name in state})
    return {
        "tops": states,
        "named": state.get("named"),
        "leaves": [tree.n_leaves for tree in sizes],
    }


def _words(state: State, n_trees: int) -> tuple[str, str]:
    head = f"A forest of {counted(n_trees, 'tree')} on {state['rows']:,} rows."
    at = [k for k in landmarks(n_trees) if state["oob"][k - 1] is not None]
    if not at:
        summary = f"{head}\nEvery tree saw every row, so there is no out-of-bag error."
        return summary, still_text(summary)
    title = f"out-of-bag {state['error']}"
    errors = ", ".join(f"{k}: {state['oob'][k - 1]}" for k in at)
    lines = [(k, state["judged"][k - 1], state["oob"][k - 1]) for k in at]
    table = still_table(pd.DataFrame(lines, columns=["trees", "rows left out so far", title]))
    notes = []
    if state["rows"] in state["judged"]:
        whole = state["judged"].index(state["rows"]) + 1
        notes.append(f"It counts every row from {counted(whole, 'tree')} on.")
    if state["noise"][-1] is not None:
        notes.append(f"Its standard error at the end is {decimal_text(state['noise'][-1], 3)}.")
    summary = "\n".join([head, f"The {title}, by the number of trees. {errors}", *notes])
    return summary, still_text(head) + table + still_text(" ".join(notes))
