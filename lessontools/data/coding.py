"""One column of X or y as the core's numbers: its own, or the codes of its categories."""

from collections import Counter
from dataclasses import replace
from functools import partial

import numpy as np
import pandas as pd

from lessontools.core.messages import listed
from lessontools.core.table import UNSEEN, Array, Column
from lessontools.core.times import time_text
from lessontools.data.choices import folded
from lessontools.data.misread import could_be_misread, refuse_misread
from lessontools.data.times import as_numbers, time_kind

_NUMBER_KINDS = {"integer", "floating", "mixed-integer-float", "decimal", "empty"}
_TIME_READERS = {
    "date": lambda texts: pd.to_datetime(texts, format="ISO8601", utc=True),  # 01/02 is ambiguous
    "time": lambda texts: pd.to_datetime(texts, format="mixed").dt.time,
    "duration": pd.to_timedelta,
}


def read_column(series: pd.Series, column: Column, as_categories: bool) -> tuple[Column, Array]:
    kind = pd.api.types.infer_dtype(series)
    if kind == "complex":
        raise ValueError(f"Complex data not supported: column {column.name!r} has no order to cut.")
    if not as_categories and (column.time or kind in _NUMBER_KINDS):
        return column, numbers_of(series, column)
    if kind == "categorical" and series.cat.ordered and not column.time:
        codes, categories = series.cat.codes.to_numpy(), series.cat.categories
        column = replace(column, ordered=True)
    else:
        codes, categories = pd.factorize(comparable(series, column), sort=True)
        is_text = kind in ("string", "mixed", "mixed-integer") and not column.time
        if is_text and could_be_misread(categories.tolist()):
            refuse_misread(series)
    column = replace(column, categories=tuple(categories.tolist()))
    return column, np.where(codes < 0, np.nan, codes)


def comparable(series: pd.Series, column: Column | None = None) -> pd.Series:
    """A column that mixes text with other things can only be sorted as text."""
    if column and column.time:
        text = partial(time_text, kind=column.time)
        return (
            pd.Series(numbers_of(series, column))
            .astype("category")
            .map(text, "ignore")
            .astype(object)
        )
    if pd.api.types.infer_dtype(series) in ("mixed", "mixed-integer"):
        return series.map(str, na_action="ignore")
    return series + 0.0 if series.dtype == float else series  # minus zero becomes zero


def codes_of(series: pd.Series, column: Column, exact: bool) -> Array:
    codes, found = pd.factorize(comparable(series, column))
    categories, seen = column.categories or (), found.tolist()
    known = {each: code for code, each in enumerate(categories)}
    recode = [known.get(each, UNSEEN) for each in seen]
    if UNSEEN in recode:
        # Try the spelling: a column that mixed 2 and "5more" was read as text.
        for spell in [str] if exact else [str, lambda each: folded(str(each))]:
            spellings = Counter(map(spell, categories))
            known = {spell(each): code for code, each in enumerate(categories)}
            for at, each in enumerate(map(spell, seen)):
                if recode[at] == UNSEEN and spellings[each] == 1:
                    recode[at] = known[each]
    only_words = all(isinstance(each, str) and each[:1].isalpha() for each in categories)
    if found.dtype.kind in "iufb" and set(recode) == {UNSEEN} and categories and only_words:
        raise ValueError(
            f"{column.name!r} holds {listed(seen, 2)} here, but the tree was fitted on words such "
            f"as {listed(categories, 2)}. Pass the column as it was in training."
        )
    return np.array([*recode, np.nan])[codes]


def numbers_of(series: pd.Series, column: Column) -> Array:
    try:
        if column.time and pd.api.types.infer_dtype(series) == "string":
            series = _TIME_READERS[column.time](series)
        if (kind := time_kind(series)) and (kind == "date") != ((column.time or kind) == "date"):
            raise ValueError(f"it holds {kind}s")
        numbers = as_numbers(series) if kind else series.to_numpy(dtype=float, na_value=np.nan)
        if column.time == "date" and ((numbers < 1) | (numbers >= 10_000)).any():
            raise ValueError("its numbers are not years")
    except (TypeError, ValueError) as error:
        wanted = f"{column.time or 'number'}s"
        raise ValueError(f"{column.name!r} should hold {wanted} here, but: {error}.") from None
    if np.isinf(numbers).any():
        raise ValueError(
            f"{column.name!r} holds an infinity. Replace it with a number, or with a gap (NaN)."
        )
    return numbers
