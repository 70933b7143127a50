"""`forest_slider` for a boosted model: the residuals, round by round."""

import numpy as np
import pandas as pd

from lessontools.core.messages import counted
from lessontools.core.table import Array
from lessontools.models.ensembles import ADAPTIVE, Ensemble
from lessontools.views.digits import leading_power, number_text, rounded
from lessontools.views.precision import MOST_EXTRA
from lessontools.widgets.forest_slider.rasters import can_raster, centres
from lessontools.widgets.forest_slider.shared_state import against_target, recoding_note
from lessontools.widgets.parts.chart_state import State, sample_note, sample_rows, scatter_state
from lessontools.widgets.parts.figures import landmarks, score_text
from lessontools.widgets.shell import Interactive, still_table, still_text

EVERY_ROUND, MOST_STOPS = 20, 40  # the slider stops at each early round, then ever more rarely
MOST_POINTS, MOST_LISTED, CURVE_CELLS = 150, 12, 240


def boosting_slider(found: Ensemble) -> Interactive:
    """A residual is the target less the prediction; for classes, 1 less the true class's share."""
    table, target, n_rounds = found.table, found.target, found.n_trees
    rows = sample_rows(target, MOST_POINTS)
    later = np.geomspace(min(EVERY_ROUND, n_rounds), n_rounds, MOST_STOPS - EVERY_ROUND)
    stops = sorted({*range(min(EVERY_ROUND, n_rounds)), *later.round().astype(int).tolist()})
    is_curve = target.classes is None and len(table.columns) == 1 and can_raster(table, target)
    scatter = scatter_state(table, target, [0], rows) if is_curve else against_target(target, rows)
    truth = target.values if target.classes is None else np.ones(len(target.values))
    is_listed = target.classes is None and len(truth) <= MOST_LISTED
    # Numbers that a student checks with a pencil need a digit more than a picture does.
    decimals = (4 if is_listed else 3) - leading_power(np.ptp(truth))

    sizes, errors, residuals, guesses = [], [], [], []
    for round_, output in enumerate(found.stage_outputs(found.inputs)):
        own = 0 if target.classes is None else target.values
        residual = truth - output[np.arange(len(output)), own]
        sizes.append(number_text(np.sqrt(np.mean(residual**2))))
        if round_ in stops:
            places = _listing_decimals(truth, residual, decimals) if is_listed else decimals
            residuals.append(rounded(residual[rows], places))
            guesses.append(rounded(output[rows, 0], places))
            errors.append(score_text(found.error(output) or 0, target))
    state: State = {"scatter": scatter, "stops": stops, "sizes": sizes, "residuals": residuals}
    state |= {
        "truth": rounded(truth[rows], decimals),
        "rate": getattr(found.model, "learning_rate", None),
    }
    state["note"] = f"{sample_note(len(rows), len(truth))} {recoding_note(found)}".strip()
    if isinstance(found.model, ADAPTIVE):
        state["reweights"] = True
    if target.classes is not None:
        state["errors"] = errors
    if is_listed:
        state["guesses"] = guesses
    if is_curve:
        grid = centres(scatter["x"], CURVE_CELLS)
        fits = [output[:, 0] for output in found.stage_outputs(found.prepare(grid[None]))]
        state["cells"] = CURVE_CELLS
        state["fits"] = [_turns(fits[k], decimals) for k in stops]
        state["additions"] = [_turns(fits[k + 1] - fits[k], decimals) for k in stops[:-1]]

    head = f"Boosting for {counted(n_rounds, 'round')} on {len(truth):,} rows."
    lines = [(k, sizes[k]) for k in [0, *landmarks(n_rounds)]]
    listed = ", ".join(f"{k}: {size}" for k, size in lines)
    summary = f"{head}\nThe training residuals' root mean square, by round. {listed}"
    frame = pd.DataFrame(lines, columns=["round", "root mean square of the training residuals"])
    still = still_text(head) + still_table(frame)
    return Interactive("forest_slider", state, summary, still, ["chart", "boosting"])


def _listing_decimals(truth: Array, residual: Array, decimals: int) -> int:
    """Enough that each listed target, less its listed prediction, is its listed residual."""
    for places in range(decimals, decimals + MOST_EXTRA):
        redone = rounded(truth, decimals) - rounded(truth - residual, places)
        if np.allclose(redone, rounded(residual, places), rtol=0, atol=0.1**places / 2):
            return places
    return decimals


def _turns(curve: Array, decimals: int) -> list[Array]:
    """A step function as the cells where it changes, and its value from each of them on."""
    curve = rounded(curve, decimals)
    turns = np.flatnonzero(np.diff(curve, prepend=np.inf))
    return [turns, curve[turns]]
