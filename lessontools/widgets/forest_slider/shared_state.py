"""What the sliders for a forest and for a boosted model both show."""

import numpy as np

from lessontools.core.table import Array, Column, Table, Target
from lessontools.models.ensembles import Ensemble
from lessontools.widgets.parts.chart_state import State, scatter_state, target_span


def recoding_note(found: Ensemble) -> str:
    note = "For this model, text and gaps were marked by 0/1 columns, and gaps filled in."
    has_text = any(column.categories is not None for column in found.table.columns)
    is_changed = found.is_recoded and (has_text or np.isnan(found.table.values).any())
    return f"{note if is_changed else ''} {found.opened.output_steps.describe()}".strip()


def against_target(target: Target, rows: Array) -> State:
    """A scatter whose `y` is the target. Its `x` is to be filled with values of `place`."""
    blank = Table((Column(""),), np.zeros((1, len(target.values))))
    ends = target_span(target) if target.classes is None else (0, 1)
    return scatter_state(blank, target, [0], rows) | {"ends": ends}


def place(target: Target, output: Array, rows: Array) -> Array:
    """From 0 to 1: the share given to a row's true class, or its prediction within the span."""
    if target.classes is not None:
        return output[rows, target.values[rows]]
    low, high = target_span(target)
    return (output[rows, 0] - low) / (high - low or 1)
