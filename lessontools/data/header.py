"""Find the header among a table's first rows, or notice that there is none."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from statistics import median_high

import numpy as np
import pandas as pd

from lessontools.core.messages import counted, listed
from lessontools.data.choices import Choices, folded, tidy
from lessontools.data.columns import spelling
from lessontools.data.numbers import read_number
from lessontools.data.report import Report

HEAD_ROWS = 200
MAX_BLOCK_COUNT = 10_000  # bounds the search where a class has the name of a column
_YEAR = re.compile(r"(19|20)\d\d")  # a number that often names a column


def filled(row: Iterable[str]) -> list[str]:
    return list(filter(str.strip, row))


def column_names(header: Iterable[object], source: str) -> list[str]:
    """Tidy names, one for every column and no two alike.

    >>> column_names(["", " bill "], "customers.csv")
    ['column 1', 'bill']
    """
    names = [tidy(str(name)) or f"column {number}" for number, name in enumerate(header, 1)]
    if repeated := [name for name, count in Counter(names).items() if count > 1]:
        raise ValueError(
            f"{source} repeats a column name: {listed(repeated)}."
            " The header must give each column a name of its own."
        )
    return names


def find_header(rows: list[list[str]], choices: Choices, report: Report) -> tuple[int, list[str]]:
    """How many rows come before the data, and the columns' names. A title has few cells.

    >>> find_header([["Sales"], [], ["month", "sold"], ["May", "4"]], Choices(), Report("sales"))
    (3, ['month', 'sold'])
    """
    source, target = report.source, folded(choices.target or "\0")
    counts = {at: len(cells) for at, row in enumerate(rows) if (cells := filled(row))}
    if not counts:
        raise ValueError(f"{source} is empty. It needs a header and some rows.")
    usual = median_high(counts.values())
    wide = [at for at in counts if counts[at] >= min(usual, max(2, usual / 2))]
    naming = [at for at in wide if target in map(folded, rows[at])]
    has_header = choices.header
    if has_header is None:
        has_header = choices.names is None or bool(naming) and not _is_data(rows, naming[0], 1)
    # A header may leave its first cell blank, above the row labels.
    full = [at for at in wide if counts[at] + (not rows[at][0]) >= usual]
    at = next(at for at in counts if counts[at] >= min(usual, 2))
    if has_header:
        at = max(naming or full[:1], key=counts.__getitem__)
    if has_header and at == max(counts):
        raise ValueError(f"{source} has a header ({listed(rows[at])}) but no rows below it.")
    if has_header and not choices.header and _is_data(rows, at, 1 if naming else 0.5):
        raise ValueError(
            f"{source} seems to have no header: row {at + 1} ({listed(filled(rows[at]))}) looks"
            f" like data. Name its {counted(usual, 'column')} with names=[...], or pass"
            f" header=False to call them 'column 1' to 'column {usual}'. If that row is the header,"
            " pass header=True."
        )
    if above := [" ".join(filled(rows[title])) for title in counts if title < at]:
        start = "The header is" if has_header else "The table starts at"
        report.note("title", f"{start} row {at + 1}. Skipped: {listed(above, 2)}.")
    width = max(n for row in rows[at:] for n, cell in enumerate(row, 1) if cell.strip())
    first = rows[at][:width]  # without the separators that some programs leave at a row's end
    header = first if has_header else [""] * len(first)
    if choices.names is not None:
        if not len(first) <= len(choices.names) <= len(rows[at]):
            raise ValueError(
                f"names has {counted(len(choices.names), 'name')}, but row {at + 1} of {source} has"
                f" {counted(len(header), 'cell')}. Give one name for each column."
            )
        header = list(choices.names)
    return at + has_header, column_names(header, source)


def _is_data(rows: list[list[str]], at: int, share: float) -> bool:
    """Whether this share of a row's cells are numbers, or come again further down their column."""
    row = [cell.strip() for cell in rows[at]]
    below = [other for other in rows[at + 1 :] if other != rows[at]]
    seen = {(column, cell.strip()) for other in below for column, cell in enumerate(other)}
    numbers = {cell for cell in row if read_number(cell) and not _YEAR.fullmatch(cell)}
    alike = [cell in numbers or (n, cell) in seen for n, cell in enumerate(row) if cell]
    is_numbering = filled(row) == [str(number) for number in range(len(alike))]  # as pandas writes
    return sum(alike) >= share * len(alike) and not is_numbering


def is_header_repeat(cells: Iterable[str], names: Sequence[str]) -> bool:
    """Return whether a row's `cells` are the column `names`, in any order and letter case."""
    labels = [folded(cell) or f"column {number}" for number, cell in enumerate(cells, 1)]
    return sorted(labels[: len(names)]) == sorted(map(folded, names))


def drop_repeated_headers(table: pd.DataFrame, report: Report) -> pd.DataFrame:
    """Join the blocks of a table: drop each repeat of the header, and the titles above it."""
    target, names = table[report.target], list(table)
    if pd.api.types.is_numeric_dtype(target):
        return table
    folded_names = set(map(folded, names))
    matches = [cell for cell in target.unique() if folded(str(cell)) in folded_names]

    def get_cells(index: int) -> list[str]:
        return ["" if pd.isna(cell) else spelling(cell) for cell in table.iloc[index]]

    def is_title(index: int) -> bool:
        cells = filled(get_cells(index))
        return not cells or (len(cells) == 1 and not read_number(cells[0]))

    candidates = np.flatnonzero(target.isin(matches))[:MAX_BLOCK_COUNT]
    header_indices = [index for index in candidates if is_header_repeat(get_cells(index), names)]
    if not header_indices:
        return table
    is_kept = np.ones(len(table), bool)
    for index in header_indices:
        cells = get_cells(index)
        if any(
            cell and folded(cell) != folded(name) for cell, name in zip(cells, names, strict=True)
        ):
            raise ValueError(
                f"Row {table.index[index]} of {report.source} repeats the header in another order"
                f" ({listed(cells)}). Give every block the same column order."
            )
        first = index
        while first and is_title(first - 1):
            first -= 1
        is_kept[first : index + 1] = False
    rows = listed(table.index[header_indices].tolist())
    report.note("repeated header", f"The header repeats in row {rows}: skipped, with any title.")
    return table[is_kept].infer_objects()
