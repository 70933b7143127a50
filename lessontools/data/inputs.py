"""Turn whatever was passed as X and y into arrays, or say what is wrong with it."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
import pandas as pd

from lessontools.core.grower.candidates import CATEGORICAL
from lessontools.core.impurity import MEASURES, Criterion, Measure, as_measure
from lessontools.core.messages import listed, unknown
from lessontools.core.table import Array, Column, Table, Target
from lessontools.core.tree import Tree
from lessontools.data.coding import codes_of, comparable, numbers_of, read_column
from lessontools.data.times import loaded_dates, time_kind

MOST_INTEGER_CLASSES = 10  # a whole-number target with more values than this is a quantity
MOST_CLASS_COUNTS = 200_000_000  # rows times classes: what scoring one column holds in memory


def find_feature(table: Table, feature: str | int) -> int:
    """The position of a column, given its name or its position."""
    names = [column.name for column in table.columns]
    if str(feature) in names:
        return names.index(str(feature))
    if isinstance(feature, int | np.integer) and 0 <= feature < len(names):
        return int(feature)
    raise unknown("column", feature, names)


def validate_categorical(categorical: str, columns: Sequence[Column]) -> None:
    """Raise if `categorical` is unknown, or is not the default and applies to none of `columns`."""
    if categorical not in CATEGORICAL:
        raise unknown("categorical= option", categorical, CATEGORICAL)
    if categorical != "subset" and columns and all(column.categories is None for column in columns):
        name = columns[0].name
        raise ValueError(
            f"categorical={categorical!r} has no effect, because {listed(c.name for c in columns)} "
            f"{'is' if len(columns) == 1 else 'are'} numeric and split by thresholds. If the "
            f"numbers are categories, mark them: X[{name!r}] = X[{name!r}].astype('category')."
        )


def refuse_pair(X: Any) -> None:
    if isinstance(X, tuple) and X and isinstance(X[0], pd.DataFrame):
        raise TypeError("This is X and y together. Take them apart first: X, y = lt.load(...).")


def as_frame(X: Any) -> pd.DataFrame:
    """X as a DataFrame with text for column names. Unnamed columns become x0, x1, ..."""
    refuse_pair(X)
    if is_sparse(X):
        raise TypeError("X is a sparse matrix. Pass X.toarray() instead.")
    if isinstance(X, str) or np.isscalar(X) or X is None:
        raise TypeError(f"X must be a table, not {X!r}. Get one with X, y = lt.load(...).")
    if not isinstance(X, pd.DataFrame | pd.Series | Mapping | Sequence):
        X = X.to_pandas() if hasattr(X, "to_pandas") else np.asarray(X)
    frame = pd.DataFrame(X, copy=False)
    names = frame.columns.tolist()
    if names == list(range(len(names))):
        frame.columns = pd.Index([f"x{position}" for position in names], dtype=object)
    elif not all(type(name) is str for name in names):
        frame.columns = pd.Index([str(name) for name in names], dtype=object)
    if not frame.columns.is_unique:
        repeated = frame.columns[frame.columns.duplicated()][0]
        raise ValueError(f"X has two columns called {repeated!r}. Rename or drop one of them.")
    return frame


def read_features(X: Any, all_categories: bool = False) -> Table:
    """Read training rows. Text, true/false and pandas categories are categories."""
    frame = as_frame(X)
    if len(frame) == 0:
        raise ValueError("X has no rows. If you filtered it, check that some rows pass the filter.")
    if frame.shape[1] == 0:
        raise ValueError(
            f"X has 0 feature(s) (shape={frame.shape}) while a minimum of 1 is required. "
            "Keep at least one column to ask about."
        )
    dates = loaded_dates(X) if isinstance(X, pd.DataFrame) else []
    if not all_categories and (numbers := _only_numbers(frame)) is not None:
        columns = [Column(name, time="date" if name in dates else None) for name in frame.columns]
        return Table(tuple(columns), np.array(numbers, order="C"))
    columns, values = [], np.empty(frame.shape[::-1])
    for line, (name, series) in zip(values, frame.items(), strict=True):
        column = Column(name, time="date" if name in dates else time_kind(series))
        column, line[:] = read_column(series, column, all_categories)
        columns.append(column)
    return Table(tuple(columns), values)


def encode(X: Any, columns: Sequence[Column], exact: bool = False) -> Array:
    """Code new rows as the training rows were: by column name, or by position if X has no names.

    Unless `exact` is true, " Yes" is the category "yes", provided that it could be no other.
    """
    frame = as_frame(X)
    names, given = [column.name for column in columns], frame.columns.tolist()
    if absent := set(names) - set(given):
        if len(names) != len(given) or "x0" not in (given[0], names[0]):
            raise ValueError(
                f"X has no column {min(absent, key=names.index)!r}. "
                f"Pass the {len(names)} columns the tree was fitted on."
            )
    elif names != given:
        frame = frame[names]
    wants_numbers = all(column.is_number for column in columns)
    if wants_numbers and (numbers := _only_numbers(frame)) is not None:
        return numbers
    values = np.empty(frame.shape[::-1])
    for line, column, (_, series) in zip(values, columns, frame.items(), strict=True):
        is_text = column.categories is not None
        line[:] = codes_of(series, column, exact) if is_text else numbers_of(series, column)
    return values


def read_rows(X: Any, tree: Tree) -> Array:
    """A tree's reader of users' tables."""
    return encode(X, tree.columns, tree.routing.exact_spelling)


def read_problem(X: Any, y: Any, criterion: Criterion | None) -> tuple[Table, Target, Measure]:
    """Read X and y to suit the criterion. Without one: Gini for classes, else variance."""
    measure = None if criterion is None else as_measure(criterion)
    table, target = read_xy(X, y, None if measure is None else measure.numeric)
    return table, target, measure or MEASURES["variance" if target.classes is None else "gini"]


def read_target(y: Any, numeric: bool | None = None) -> Target:
    """Read y as quantities or as classes. Left to decide, `is_quantity` does."""
    if y is None or isinstance(y, str):
        raise ValueError(f"y should hold one answer for each row, such as df['churn'], not {y!r}.")
    if isinstance(y, pd.DataFrame) and y.shape[1] == 1:
        y = y.iloc[:, 0]
    if not isinstance(y, pd.Series):
        if (array := np.asarray(y)).ndim != 1:
            raise ValueError(f"y should be one column, but its shape is {array.shape}.")
        y = pd.Series(y if isinstance(y, list) else array)
    if len(y) == 0:
        raise ValueError("y has no rows. If you filtered it, check that some rows pass the filter.")
    if gaps := int(y.isna().sum()):
        raise ValueError(
            f"y is missing (NaN) in {gaps} of its rows. "
            "Drop them: X[pd.notna(y)], pd.Series(y).dropna()."
        )
    name = "y" if y.name is None else str(y.name)
    if is_quantity(y) if numeric is None else numeric:
        return Target(name, numbers_of(y, Column(name)), None)
    if pd.api.types.is_float_dtype(y) and (y % 1 != 0).any():
        raise ValueError(
            f"Unknown label type: {name} is continuous, not a set of classes. "
            "Use a regressor, such as lt.CARTRegressor(), or measure it by its variance, as in "
            "lt.split_table(X, y, criterion='variance')."
        )
    codes, found = pd.factorize(comparable(y))
    if len(found) * len(y) > MOST_CLASS_COUNTS:
        raise ValueError(
            f"{name} has {len(found):,} classes, too many for {len(y):,} rows. "
            "Merge the rare ones or, if it is a quantity, use a regressor."
        )
    classes, position = np.unique(np.asarray(found), return_inverse=True)
    return Target(name, position[codes], classes)


def is_quantity(y: pd.Series) -> bool:
    """Floats other than a 0/1 flag are quantities, and so are integers with many values."""
    if pd.api.types.is_float_dtype(y):
        return not y.isin([0, 1]).all()
    return pd.api.types.is_integer_dtype(y) and not are_class_labels(y.nunique(), len(y))


def are_class_labels(distinct_count: int, row_count: int) -> bool:
    """Return whether an integer target with `distinct_count` values is taken as classes."""
    return distinct_count <= min(MOST_INTEGER_CLASSES, max(3, row_count / 2))


def read_xy(
    X: Any, y: Any, numeric: bool | None = None, all_categories: bool = False
) -> tuple[Table, Target]:
    table, target = read_features(X, all_categories), read_target(y, numeric)
    if table.values.shape[1] != len(target.values):
        raise ValueError(
            f"X has {table.values.shape[1]} rows but y has {len(target.values)}. "
            "They must be the same rows: if you filtered one, filter the other in the same way."
        )
    return table, target


def read_weights(sample_weight: Any, n_rows: int) -> Array:
    if sample_weight is None:
        return np.ones(n_rows)
    weights = np.array(sample_weight, dtype=float)
    if weights.ndim == 0:
        weights = np.full(n_rows, weights)
    if weights.shape != (n_rows,):
        raise ValueError(f"sample_weight has shape {weights.shape}, but there are {n_rows} rows.")
    if not np.isfinite(weights).all() or weights.min() < 0 or weights.max() == 0:
        raise ValueError("sample_weight must be finite and not negative, and not all zero.")
    if not 1e-100 < weights.max() < 1e100:  # their squares would be zero or infinite
        raise ValueError(
            f"The largest weight, {weights.max():.3g}, is too far from 1 to compute with. "
            "Rescale them, as in sample_weight=weights / weights.max()."
        )
    return weights


def _only_numbers(frame: pd.DataFrame) -> Array | None:
    """A table of plain, finite numbers in one step. None for any other, which needs more care."""
    if not all(isinstance(dtype, np.dtype) and dtype.kind in "iuf" for dtype in frame.dtypes):
        return None
    values = frame.to_numpy(float).T
    return None if np.isinf(values).any() else values


def is_sparse(X: Any) -> bool:
    return hasattr(X, "toarray")


def dense(X: Any) -> Any:
    return X.toarray() if is_sparse(X) else X
