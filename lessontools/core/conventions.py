"""How a library applies its trees, and what it means by their numbers."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from lessontools.core.table import UNSEEN, Array, Column

NEAR_ZERO = float(np.float32(1e-35))  # LightGBM reads any number this small as 0


@dataclass(frozen=True)
class Routing:
    """The small rules in which libraries differ as they apply a tree. The defaults are ours."""

    in_32_bits: bool = False  # a value is rounded to 32 bits before it meets a threshold
    unknown_is_gap: bool = False  # a new category goes where gaps go, and does not stop the row
    unknown_says_no: bool = False  # it has the code after the last, which is in no set
    unknown_is_error: bool = False  # the model refuses it
    exact_spelling: bool = False  # " Yes" is a new category, not "yes"
    larger_by_rows: bool = False  # the larger side has more rows, whatever they weigh
    usual_gap: str = "larger"  # unless learned, a gap's side: "larger", "no", or that of "zero"
    states_thresholds: bool = False  # `low` and `high` are both the number to print
    exact_shares: bool = False  # class shares that differ only by rounding error are no tie
    # Columns, by name, that reach the tree through an imputer or an encoder.
    gaps_placed: frozenset[str] = frozenset()  # a gap gets a value, and goes where that goes
    unknown_placed: frozenset[str] = frozenset()  # a new category has the code after the last
    unknown_refused: frozenset[str] = frozenset()  # it is an error, as is a gap that is not placed

    def as_compared(self, values: Array, columns: Sequence[Column]) -> Array:
        """`values[column, row]` as the questions meet them."""
        if self == Routing():
            return values
        values = values.astype(np.float32 if self.in_32_bits else float)
        for at, column in enumerate(columns):
            if column.gap_value is not None:
                slack = 0 if self.in_32_bits else NEAR_ZERO
                values[at, np.abs(values[at] - column.gap_value) <= slack] = np.nan
            if column.name in self.unknown_placed or (
                self.unknown_says_no and column.categories is not None
            ):
                values[at, values[at] == UNSEEN] = len(column.categories or ())
            elif self.unknown_is_gap and column.categories is not None:
                values[at, values[at] == UNSEEN] = np.nan
        return values

    def refuses_new(self, column: Column) -> bool:
        """Whether the model, or its encoder, refuses a new category of this column."""
        is_own = column.categories is not None and column.name not in self.unknown_placed
        return column.name in self.unknown_refused or (self.unknown_is_error and is_own)

    def refuses_gaps(self, column: Column) -> bool:
        return column.name in self.unknown_refused - self.gaps_placed


@dataclass(frozen=True)
class Meaning:
    """What a reader must be told about a tree's numbers."""

    counts: str = "rows"  # what `weight` is: "rows", a bootstrap's "draws", "weight", "cover"
    rate: float | None = None  # in boosting, a leaf's value times this is added to a total
    notes: tuple[str, ...] = ()
