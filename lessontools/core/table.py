"""A table and its target, as the arrays that the engine works on."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

Array = np.ndarray[Any, Any]

UNSEEN = -1  # the code of a category that the training rows did not have


@dataclass(frozen=True)
class Column:
    """A feature's name and, unless it holds numbers, its categories."""

    name: str
    categories: tuple[Any, ...] | None = None
    time: str | None = None  # its numbers stand for a "date", a "time" of day or a "duration"
    ordered: bool = False  # its categories run from low to high
    gap_value: float | None = None  # a number that another library's model takes for a gap
    made_by: str = ""  # the step of a Pipeline whose output it is, if it is not the user's own

    @property
    def is_number(self) -> bool:
        """Whether it holds plain numbers: no categories, dates or times."""
        return self.categories is None and not self.time


@dataclass(frozen=True, eq=False)
class Table:
    """`values[feature, row]` is a number, a category's position in its column, or NaN: a gap."""

    columns: tuple[Column, ...]
    values: Array

    @cached_property
    def n_categories(self) -> Array:
        return np.array([len(column.categories or ()) for column in self.columns])

    @cached_property
    def is_time(self) -> Array:
        return np.array([bool(column.time) for column in self.columns])


@dataclass(frozen=True, eq=False)
class Target:
    """Each row's position in `classes` or, when there are no classes, its quantity."""

    name: str
    values: Array
    classes: Array | None

    @property
    def labels(self) -> Array:
        """Each row's class by name, or its quantity."""
        return self.values if self.classes is None else self.classes[self.values]


def pick(values: Array, feature: Array, row: Array) -> Array:
    """`values[feature, row]`, at a third of the cost, whichever way `values` lies in memory."""
    if values.flags.c_contiguous:
        return values.take(feature * values.shape[1] + row)
    if values.flags.f_contiguous:
        return values.T.take(row * len(values) + feature)
    return values[feature, row]
