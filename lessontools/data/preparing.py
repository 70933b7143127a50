"""From a table as it was read to X and y, with every decision on record."""

import numpy as np
import pandas as pd

from lessontools.core.messages import listed
from lessontools.data import limits
from lessontools.data.choices import Choices, Kind, find_column, folded
from lessontools.data.columns import Habits, as_text, guess_kind, is_text, labels, without
from lessontools.data.converting import NO_INFINITY, Converter, refuse
from lessontools.data.hazards import warn_of_hazards
from lessontools.data.header import column_names, drop_repeated_headers
from lessontools.data.misread import could_be_misread
from lessontools.data.numbers import GAP_WORDS
from lessontools.data.report import LEFT_OUT, Loaded, Report
from lessontools.data.roles import choose_features, settle_target
from lessontools.data.rows import usable_rows, with_target
from lessontools.data.times import TIMES, as_numbers, time_kind


def prepare(table: pd.DataFrame, choices: Choices, report: Report, habits: Habits) -> Loaded:
    """Give every column a kind, leave out what cannot be used, and say so in the report."""
    source = report.source
    if table.empty:
        raise ValueError(f"{source} is empty. It needs some columns and some rows.")
    limits.check_shape(source, *table.shape)
    names = column_names(table.columns if choices.names is None else choices.names, source)
    if len(names) != table.shape[1]:
        raise ValueError(f"names must have one name for each of {table.shape[1]} columns.")
    times = dict(table.attrs.get(TIMES, {}))
    if choices.target is None:
        raise ValueError(
            f"Say which column of {source} to predict, as in target={names[-1]!r}."
            f" Its columns are {listed(names, 30)}."
        )
    target = report.target = find_column(choices.target, names, source)
    asked = choices.kinds_among(names, source)
    if asked.get(target) in LEFT_OUT:
        raise ValueError(f"{target!r} is the target, so kinds cannot leave it out.")

    table = drop_repeated_headers(table.set_axis(names, axis=1), report)
    declared = {name: _declared(column, name == target) for name, column in table.items()}
    if choices.task == "quantity":
        declared[target] = "number"
    declared |= asked
    cells = {name: _cells(table[name], declared[name], choices).array for name in names}
    table = usable_rows(pd.DataFrame(cells, table.index, copy=False), choices.keep_totals, report)
    kinds = {name: _kind(column, declared[name]) for name, column in table.items()}
    converter = Converter(choices, report, habits)
    for name, kind in kinds.items():
        if kind in ("number", "date", "time") and is_text(table[name]):
            converter.learn(table[name], str(kind))
    cells = {name: _convert(table[name], kinds[name], converter, times).array for name in names}
    # Words such as NA have only now become gaps.
    table = with_target(pd.DataFrame(cells, table.index, copy=False), report)

    y = settle_target(table.pop(target), choices.task, report)
    X = table[choose_features(table, kinds, asked, report)]
    report.rows = len(y)
    warn_of_hazards(X, y, report)
    X = pd.DataFrame({name: _packed(column).array for name, column in X.items()}, X.index)
    if times := {name: times[name] for name in X if name in times and X[name].dtype == float}:
        X.attrs[TIMES] = times
    return Loaded(X, y.astype(y.cat.categories.dtype) if is_text(y) else y, report)


def _declared(column: pd.Series, is_target: bool) -> Kind | None:
    """What a source says of a column by giving it the category dtype."""
    if not is_text(column) or time_kind(column):
        return None
    if is_target:
        return None if column.cat.categories.dtype.kind in "iuf" else "verbatim"
    return column.cat.categories.tolist() if column.cat.ordered else "verbatim"


def _cells(column: pd.Series, kind: Kind | None, choices: Choices) -> pd.Series:
    """A column as floats, as pandas' own dates or times, or as text."""
    if kind in (None, "number", "date", *LEFT_OUT) and column.count() and time_kind(column):
        return column.astype(object) if is_text(column) else column
    if kind in (None, "number", *LEFT_OUT) and column.dtype.kind in "iuf":
        return _without_codes(column.astype(float), choices)
    return without(as_text(column), set(map(folded, choices.gaps)))


def _without_codes(numbers: pd.Series, choices: Choices) -> pd.Series:
    codes = pd.to_numeric([gap.replace(",", ".") for gap in choices.gaps], errors="coerce")
    return numbers.mask(numbers.isin(codes)) if choices.gaps else numbers


def _kind(column: pd.Series, declared: Kind | None) -> Kind:
    if not column.count() and declared not in LEFT_OUT:
        return "empty"
    if declared and declared not in ("number", "date"):
        return declared
    if not is_text(column):
        return "date" if time_kind(column) == "date" else "number"
    guess = guess_kind(column)
    return guess if guess in ("time", "empty") else declared or guess


def _convert(
    column: pd.Series, kind: Kind, converter: Converter, times: dict[str, str]
) -> pd.Series:
    name = str(column.name)
    if isinstance(kind, list):
        return converter.to_levels(column, kind)
    if kind == "empty":
        return pd.Series(np.nan, column.index)
    if kind in ("category", "verbatim", *LEFT_OUT):
        return converter.to_categories(column) if kind == "category" else column
    if not is_text(column) and (typed := time_kind(column)):
        times[name], numbers, at = typed, as_numbers(column), column.notna().argmax()
        converter.note_times(name, typed, str(column.iloc[at]), numbers[at])
        return pd.Series(numbers)
    if is_text(column):
        column = without(column, GAP_WORDS)
        if kind == "date":
            times[name] = "date"
            return converter.to_dates(column)
        if kind == "time":
            column, times[name] = converter.to_hours(column)
            return column
        column = _without_codes(converter.to_numbers(column), converter.choices)
    values = column.to_numpy() + 0.0  # minus zero becomes zero
    refuse(column, values[np.isinf(values)].tolist(), NO_INFINITY)
    # Integers where nothing is lost, so that a file with 3.0 loads as one with 3 does.
    is_whole = name not in times and ((values == np.rint(values)) & (np.abs(values) < 2**63)).all()
    return pd.Series(values.astype(np.int64) if is_whole else values)


def _packed(column: pd.Series) -> pd.Series:
    """Categories as plain text, unless they have an order or could be taken for numbers."""
    if not is_text(column) or column.cat.ordered:
        return column
    plain = pd.Series(column.cat.categories.array.take(column.array.codes, allow_fill=True))
    return plain.astype("category") if could_be_misread(labels(column)) else plain
