"""Leave out rows that are not cases: empty ones, footnotes, totals, and those with no target."""

import math
from functools import cache

import numpy as np
import pandas as pd

from lessontools.core.messages import counted, listed
from lessontools.data.columns import is_text, labels, spelling
from lessontools.data.numbers import read_number
from lessontools.data.report import Report

_TOTALS = ("total", "totals", "total:", "grand total", "sum")
ROUNDING = 0.001  # how far a printed total may be from the sum of the printed figures
LONGEST_GROUP = 10_000  # rows under one subtotal
SURE = 5_000  # odds against chance at which a sum is taken for a total


def usable_rows(table: pd.DataFrame, keep_totals: bool, report: Report) -> pd.DataFrame:
    """The table without such rows, which must not sway any column's kind."""
    filled = table.count(axis=1).to_numpy()
    if empty := int(np.count_nonzero(filled == 0)):
        report.note("empty rows", f"Skipped {counted(empty, 'empty row')}.")
        table, filled = table[filled > 0], filled[filled > 0]
    notes: list[str] = []
    is_wide = np.count_nonzero(filled > 2) > len(filled) / 2  # so that a lone cell is no case
    while is_wide and filled[len(table) - 1] == 1:
        if read_number(note := spelling(table.iloc[-1].dropna().iloc[0])):
            break
        table, notes = table.iloc[:-1], [note, *notes]
    if notes:
        report.note("footnote", f"Skipped below the table: {listed(notes, 2)}.")
    if not keep_totals and (is_total := _totals(table, report)).any():
        table = table[~is_total]
    return with_target(table, report)


def with_target(table: pd.DataFrame, report: Report) -> pd.DataFrame:
    keep = table[report.target].notna().to_numpy()
    if not keep.any():
        raise ValueError(f"The target {report.target!r} has no values. Choose another column.")
    if rows := table.index[~keep].tolist():
        text = f"Left out {counted(len(rows), 'row')} without a target: row {listed(rows)}."
        report.warn("no target", text, report.target)
    return table[keep] if rows else table


def _totals(table: pd.DataFrame, report: Report) -> np.ndarray:
    """Which rows are the sum of those since the last subtotal or, at the end, of all above."""
    readings = cache(lambda name: _readings(table[name]))
    is_total = np.zeros(len(table), bool)

    def odds(at: int, *starts: int) -> float:
        """Against a row's being such a sum by chance. A total adds up in much of its width."""
        names = [name for name, cell in table.iloc[at].items() if read_number(spelling(cell))]
        recent = slice(max(at - 50, *starts), at)  # one larger value there saves adding up the rest
        each = {
            name: against
            for name in names
            for values in readings(name)
            if not (np.abs(values[recent]) > abs(values[at])).any()
            for start in starts
            if (against := _odds(values[start:at][~is_total[start:at]], values[at])) > 1
        }
        is_wide = len(each) >= min(3, len(names) / 2) or report.target in each
        if not (each and is_wide):
            return 1
        # A blank where no case has one counts against chance too.
        is_unlike = (table.iloc[at].isna() & table.iloc[max(starts) : at].notna().all()).any()
        return math.prod(each.values()) * (100 if is_unlike else 1)

    def has_column_sums(index: int, start: int) -> bool:
        """Return whether at least half of the row's numbers are the sums of their columns."""
        names = [name for name, cell in table.iloc[index].items() if read_number(spelling(cell))]
        sum_count = sum(
            any(
                _is_sum(values[first:index][~is_total[first:index]], values[index])
                for values in readings(name)
                for first in (start, 0)
            )
            for name in names
        )
        return 2 * sum_count >= len(names) > 0

    start = 0
    while found := [at for at in _sums(readings(report.target), start) if odds(at, start) >= SURE]:
        is_total[found[0]], start = True, found[0] + 1
    last = int(np.flatnonzero(table[report.target].notna()).max(initial=0))
    for at in range(max(start, last - 2, 1), min(last + 3, len(table))):  # a mean may follow
        label = str(next(iter(table.iloc[at].dropna()), ""))
        is_labelled = (
            at >= last and label.casefold() in _TOTALS and table.isin([label]).sum().sum() == 1
        )
        if (is_labelled and has_column_sums(at, start)) or (against := odds(at, start, 0)) >= SURE:
            is_total[at], start = True, at + 1
        elif against > 1 and at == last:
            said = f"Row {table.index[at]} is the sum of rows above, perhaps by chance: kept."
            report.warn("possible total", f"{said} If it is a total, delete it.")
        elif is_labelled and at == last:
            message = f"Row {table.index[at]} is labelled {label!r} but is not a sum: kept."
            report.warn("possible total", f"{message} If it is a total, delete it.")
    if rows := table.index[is_total].tolist():
        others = f" Likewise row {listed(rows[:-1])}." * (len(rows) > 1)
        said = f"Row {rows[-1]} was left out as a total of rows above.{others}"
        report.warn("total row", f"{said} To keep such rows, pass keep_totals=True.")
    return is_total


def _sums(readings: np.ndarray, start: int) -> list[int]:
    """The rows whose value is near the sum of those from `start` down to them."""
    group = np.nan_to_num(readings[:, start : start + LONGEST_GROUP], posinf=0, neginf=0)
    is_near = np.abs(group.cumsum(axis=1) - 2 * group) < ROUNDING * np.abs(group)
    return (start + np.flatnonzero(is_near.any(axis=0))).tolist()


def _is_sum(values: np.ndarray, total: float) -> bool:
    return bool(total and abs(np.nansum(values) - total) <= ROUNDING * abs(total))


def _odds(above: np.ndarray, total: float) -> float:
    """Roughly, the odds against these values' adding up to the total by chance; 1 if they do not.

    They rise with the number of terms, and with the number of values that the total could have had.

    >>> _odds(np.array([10.0, 20, 30]), 60), _odds(np.array([17.0, 25, 31]), 73)
    (54.0, 657.0)
    """
    terms = above[np.isfinite(above) & (above != 0)]
    miss, size = abs(terms.sum() - total), abs(total)
    if len(terms) < 3 or not miss <= ROUNDING * size < math.inf or np.abs(terms).max() >= size:
        return 1
    step = (math.gcd(*map(round, 1e6 * terms)) or 1) / 1e6
    if miss > step * len(terms) / 2:  # more than rounding each term explains
        return 1
    if np.allclose(terms[-2:], [total / 4, total / 2], rtol=0.01):  # as in 1, 1, 2, 4, 8
        return 2
    return float(len(terms) ** 2 * size / max(step, 2 * miss))


def _readings(column: pd.Series) -> np.ndarray:
    """A column as rows of numbers. Text has one for each decimal mark, which is not yet known."""
    if not is_text(column):
        return np.atleast_2d(column if column.dtype.kind == "f" else np.zeros(len(column)))
    numbers = {cell: n.readings for cell in labels(column) if (n := read_number(cell))}
    values = [{cell: each.get(mark) for cell, each in numbers.items()} for mark in ".,"]
    return np.array([column.map(each, na_action="ignore").astype(float) for each in values])
