"""What other libraries do not record, found from the rows: gaps, and values beside a threshold."""

from dataclasses import replace

import numpy as np

from lessontools.core.table import Array
from lessontools.core.thresholds import SHORT, to_digits, with_fewest_digits
from lessontools.core.tree import Tree


def with_neighbours(tree: Tree, values: Array) -> Tree:
    """Another library's tree, with the values beside each threshold, and the gaps it meets."""
    old = tree.questions
    low, high = np.full(len(old), -np.inf), np.full(len(old), np.inf)
    saw_gaps = old.saw_gaps.copy()
    for node, x in _values_met(tree, values):
        saw_gaps[node[np.isnan(x)]] = True
        below = x.astype(np.float32) <= old.threshold[node]
        np.maximum.at(low, node[below], x[below])
        np.fmin.at(high, node[~below], x[~below])
    # Only the training rows have the threshold halfway between its neighbours.
    with np.errstate(invalid="ignore"):
        halfway = np.abs(low / 2 + high / 2 - old.threshold) < 1e-6 * (np.abs(low) + np.abs(high))
    halfway &= not tree.routing.states_thresholds
    low, high = np.where(halfway, low, old.low), np.where(halfway, high, old.high)
    return replace(tree, questions=(replace(old, low=low, high=high, saw_gaps=saw_gaps)))


def with_digits_for(tree: Tree, values: Array) -> Tree:
    """A booster's thresholds, with the digits that these rows need. Its bins span whole columns."""
    old, compared = tree.questions, tree.as_compared(values)
    low, high = old.low.copy(), old.high.copy()
    for at in np.unique(old.feature[np.isfinite(old.threshold)]):
        nodes = np.flatnonzero((old.feature == at) & np.isfinite(old.threshold))
        x = np.sort(np.append(values[at, ~np.isnan(compared[at])], [-np.inf, np.inf]))
        place = x.astype(compared.dtype).searchsorted(old.threshold[nodes], side="right")
        below, above, printed = x[place - 1], x[place], old.high[nodes]
        with np.errstate(invalid="ignore"):
            middle = below / 2 + above / 2
            # Only the training rows have a threshold halfway between two values, or on the lower.
            is_theirs = np.isclose([middle, below], printed, rtol=1e-12, atol=0).any(axis=0)
        is_long = is_theirs & (to_digits(printed, SHORT) != printed) & np.isfinite(middle)
        printed[is_long] = with_fewest_digits(middle[is_long], below[is_long], above[is_long])
        printed = np.where(np.abs(printed) < 1e6, to_digits(printed, 9), printed)
        # A threshold may be a row's own value, and rounding must not carry it past that row.
        for digits in range(9, 18):
            is_past = (above < printed) | (printed < below)
            own = np.where(above < printed, above, below)[is_past]
            printed[is_past] = [float(f"{each:.{digits}g}") for each in own]
        low[nodes], high[nodes] = below if tree.columns[at].time else printed, printed
    return replace(tree, questions=replace(old, low=low, high=high))


def with_gaps_of(tree: Tree, values: Array) -> Tree:
    """Where an earlier step fills gaps, only the rows can say which questions met any."""
    old, is_placed = tree.questions, tree.asks_about(tree.routing.gaps_placed)
    saw_gaps = old.saw_gaps & ~is_placed
    for node, x in _values_met(tree, values):
        saw_gaps[node[np.isnan(x) & is_placed[node]]] = True
    return replace(tree, questions=replace(old, saw_gaps=saw_gaps))


def _values_met(tree: Tree, values: Array) -> list[tuple[Array, Array]]:
    """Level by level: the node that each row goes on from, and its value there."""
    moving = [(row[~ends], node[~ends]) for (row, node, _), ends in tree.visits(values)]
    return [(node, values[tree.feature[node], row]) for row, node in moving]
