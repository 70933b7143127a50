"""Any model's predictions over one or two columns, as blocks on a grid, for `raster.js`."""

from base64 import b64encode
from collections.abc import Callable, Iterable
from typing import Any

import numpy as np

from lessontools.core.table import Array, Table, Target
from lessontools.views.digits import rounded
from lessontools.widgets.parts.chart_state import State, target_span

SIDES = (200, 120, 72, 44, 28)  # cells along an axis; the finest that fits is used
MOST_BYTES = 54_000
MOST_CLASSES = 8


def can_raster(table: Table, target: Target) -> bool:
    plain = all(column.is_number for column in table.columns)
    few_classes = target.classes is None or len(target.classes) <= MOST_CLASSES
    return len(table.columns) <= 2 and plain and few_classes


def packed(values: Any) -> str:
    """Whole numbers from 0 to 255, as text that the script's `unpack` reads."""
    return b64encode(np.asarray(values).astype(np.uint8).tobytes()).decode()


def levels(shares: Array) -> Array:
    """Shares from 0 to 1, in the 250 steps that are enough for a picture."""
    return rounded(250 * np.clip(shares, 0, 1), 0).astype(np.uint8)


def centres(axis: State, n_cells: int) -> Array:
    """The middles of cells that look equally wide on the axis."""
    shares, knee = (np.arange(n_cells) + 0.5) / n_cells, axis.get("knee")
    ends = np.array([axis["min"], axis["max"]])
    low, high = np.arcsinh(ends / knee) if knee else ends
    along = low + shares * (high - low)
    return np.sinh(along) * knee if knee else along


def raster_state(
    scatter: State, n_features: int, target: Target, predict: Callable[[Array], Iterable[Array]]
) -> State:
    """`predict(values[feature, cell])` gives each layer's class shares, or quantity, at each cell.

    A block is its left, right, bottom and top cell edges, and then the `levels` of its prediction.
    """
    low, high = (0.0, 1.0) if target.classes is not None else target_span(target)
    for side in SIDES:
        lines = [centres(scatter[name], side) for name in "xy"[:n_features]]
        cells = np.array([line.ravel() for line in np.meshgrid(*lines)])
        layers, size = [], 0
        for output in predict(cells):
            grid = levels((output - low) / (high - low or 1)).reshape(-1, side, output.shape[1])
            layers.append(_blocks(grid))
            size += layers[-1].size
            if size > MOST_BYTES and side != SIDES[-1]:
                break
        else:
            break
    shape = {"across": side, "up": len(grid), "depth": grid.shape[2]}
    return shape | {"layers": [packed(layer) for layer in layers], "ends": [low, high]}


def _blocks(grid: Array) -> Array:
    """Runs of equal cells along each line, merged upwards while the next line has the same run."""
    n_lines, n_cells, _ = grid.shape
    starts = np.ones((n_lines, n_cells), dtype=bool)
    starts[:, 1:] = (grid[:, 1:] != grid[:, :-1]).any(axis=2)
    line, left = np.nonzero(starts)
    right = np.append(left[1:], 0)
    right[right == 0] = n_cells
    runs = np.column_stack([left, right, grid[line, left]])
    order = np.lexsort((line, *runs.T))
    runs, line = runs[order], line[order]
    continues = (runs[1:] == runs[:-1]).all(axis=1) & (np.diff(line) == 1)
    first, last = np.append(True, ~continues), np.append(~continues, True)
    return np.column_stack([runs[first, :2], line[first], line[last] + 1, runs[first, 2:]])
