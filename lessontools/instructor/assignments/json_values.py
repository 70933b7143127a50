"""Convert Python, NumPy and pandas values to JSON values, and format those for display."""

import hashlib
import json
from collections.abc import Collection, Iterator, Mapping
from dataclasses import asdict, is_dataclass
from datetime import date, timedelta
from decimal import Decimal
from math import isfinite
from numbers import Real
from textwrap import shorten
from typing import Any

import numpy as np

from lessontools.course.marking.reading import is_array

type Scalar = str | int | float | None
type Json = Any

_PANDAS_MISSING_TYPES = ("NAType", "NaTType")
_PANDAS_SCALAR_TYPES = ("Interval", "Period")


def to_json_value(value: object) -> Json:
    """Return `value` as JSON. Raise ValueError for a type that has only its `repr` to compare.

    >>> to_json_value((np.float64(0.5), np.array([1, 2]), {3: float("nan")}))
    [0.5, [1, 2], {'3': 'nan'}]
    """
    if is_array(value):
        value = np.asarray(value).tolist()
    if value is None or isinstance(value, int | str):
        return value
    if isinstance(value, Real | Decimal):
        return float(value) if isfinite(value) else str(float(value))
    if is_dataclass(value) and not isinstance(value, type):
        value = asdict(value)
    if isinstance(value, Mapping):
        return {format_key(key): to_json_value(item) for key, item in value.items()}
    if isinstance(value, set | frozenset):
        return sorted(map(to_json_value, value), key=str)
    if isinstance(value, Collection):
        return [to_json_value(item) for item in value]
    type_name = type(value).__name__
    if type_name in _PANDAS_MISSING_TYPES:
        return "nan"
    if isinstance(value, date | timedelta) or type_name in _PANDAS_SCALAR_TYPES:
        return str(value)
    raise ValueError(f"An object of type {type_name} cannot be compared with another.")


def format_key(key: object) -> str:
    """Return a dictionary key or an index label as text.

    >>> format_key(("a", np.int64(1)))
    'a / 1'
    """
    return " / ".join(map(format_key, key)) if isinstance(key, tuple) else str(key)


def iter_scalars(value: Json) -> Iterator[Scalar]:
    """Yield the leaves of a JSON value, depth first."""
    if isinstance(value, dict | list):
        for item in value.values() if isinstance(value, dict) else value:
            yield from iter_scalars(item)
    else:
        yield value


def compute_digest(value: object) -> str:
    """Return a short hash of `value`, or "" if it has no JSON form."""
    try:
        text = json.dumps(to_json_value(value), sort_keys=True)
    except ValueError:
        return ""
    return hashlib.sha256(text.encode()).hexdigest()[:16]


def format_value(value: Json, max_item_count: int = 12) -> str:
    """Return a JSON value as short display text.

    >>> format_value([1 / 3, "a", 2], max_item_count=2)
    "[0.33333333, 'a', …]"
    """
    if isinstance(value, list | dict):
        if isinstance(value, dict):
            items = [f"{key}: {format_value(value[key])}" for key in list(value)[:max_item_count]]
        else:
            items = [format_value(item) for item in value[:max_item_count]]
        text = ", ".join(items + ["…"] * (len(value) > max_item_count))
        return f"{{{text}}}" if isinstance(value, dict) else f"[{text}]"
    if isinstance(value, float):
        return f"{value:.8g}"
    return shorten(repr(value), 200, placeholder=" …")
