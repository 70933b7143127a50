"""Where a model's input comes from: one column of the user's table, and how it was recoded."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import pandas as pd

from lessontools.core.table import Array

Transform = Callable[[Any], Any]  # from the user's X to its rows as some step takes or leaves them


@dataclass(frozen=True)
class Source:
    """A column of the user's table, or else an output of a `step` that cannot be undone."""

    name: str
    position: int
    step: str = ""
    rows: Transform | None = None  # that step's output
    time: str | None = None  # as a Column's, if a step knows it


@dataclass(frozen=True)
class Origin:
    """Call it with a source's coded values, to get the model's input.

    Those are codes of `categories`, if an encoder listed any. Otherwise they are numbers, and
    `recode` never falls as they rise.
    """

    source: Source
    recode: Callable[[Array], Array] | None = None
    categories: tuple[Any, ...] | None = None
    fill: Any = None  # an imputer's value for a gap, while there is no `recode`
    stand_in: Any = None  # a category that an imputer may have made up
    expects_gaps: bool = False
    only_marks_gaps: bool = False
    is_encoded: bool = False  # by one of the steps, and not only by the tree itself
    refuses_unknown: bool = False
    is_closed: bool = False  # the tree has a branch for each of the categories, and no more

    def __call__(self, values: Array) -> Array:
        if self.recode is not None:
            return self.recode(values)
        return values if self.fill is None else np.where(np.isnan(values), self.fill, values)

    def then(self, function: Callable[[Array], Array]) -> "Origin":
        return replace(self, recode=lambda values: function(self(values)), fill=None)

    def filled(self, value: Any, is_made_up: bool) -> "Origin":
        if self.recode is not None:
            found = self.then(lambda values: np.where(np.isnan(values), value, values))
        elif self.fill is None:
            found = replace(self, fill=value, stand_in=value if is_made_up else None)
        else:
            found = self
        return replace(found, expects_gaps=True)

    def marking_gaps(self) -> "Origin":
        marks = self.then(lambda values: np.isnan(values).astype(float))
        return replace(marks, expects_gaps=True, only_marks_gaps=self.categories is None)

    def encoded(self, categories: Sequence[Any], outputs: Callable[[], Array]) -> "Origin | None":
        """`outputs` gives a number for each category, then one for a gap and one for any other.

        None if the categories are rescaled numbers, which the user's table does not have.
        """
        gap = len(categories)
        if self.recode is None:
            if self.fill is not None:
                gap = positions(categories, [self.fill])[0]
            return replace(
                self,
                recode=lambda codes: looked_up(outputs(), codes, gap),
                categories=tuple(categories),
                fill=None,
            )
        if self.categories is None and not self.only_marks_gaps:
            return None
        numbers = pd.Index(categories, dtype=float)
        return self.then(
            lambda values: outputs()[np.where(np.isnan(values), gap, numbers.get_indexer(values))]
        )


def looked_up(table: Array, codes: Array, gap: int) -> Array:
    """`table[code]`, and `table[gap]` for a gap. An unseen category's code, -1, finds the last."""
    return table[np.where(np.isnan(codes), gap, codes).astype(np.intp)]


def positions(categories: Sequence[Any], values: Sequence[Any]) -> list[int]:
    """Each value's code, which is -1 if it is not among the categories."""
    known = {each: code for code, each in enumerate(categories)}
    return [known.get(each, -1) for each in values]


def made_by(step: str, names: Sequence[str], rows: Transform) -> list[Origin]:
    """The trail ends here: these columns are shown as the step leaves them."""
    return [Origin(Source(name, at, step, rows)) for at, name in enumerate(names)]
