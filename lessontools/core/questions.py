"""Many questions at once, as arrays, and the branch that a value takes at each."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np

from lessontools.core.spans import offsets, spans
from lessontools.core.table import UNSEEN, Array, Table
from lessontools.core.thresholds import midpoints, with_fewest_digits

THRESHOLD, SUBSET, EQUALITY, MULTIWAY = range(4)
STOP, SPREAD = -1, -2  # in place of a branch: stay at this node, or be shared between branches

_NO_QUESTION = {
    "feature": -1,
    "kind": THRESHOLD,
    "n_branches": 0,
    "threshold": np.nan,
    "low": np.nan,
    "high": np.nan,
    "flipped": False,
    "gap": STOP,
    "saw_gaps": False,
    "n_listed": 0,
}
_NOTHING = np.empty(0, dtype=np.intp)


@dataclass(frozen=True, eq=False)
class Questions:
    """Each array has an entry for each question. A leaf's has no branches, and the feature -1.

    All their branches, laid end to end, are numbered as *slots*: if three questions have 2, 0 and
    3 branches, the first has slots 0 and 1, and the last has slots 2, 3 and 4.
    """

    feature: Array
    kind: Array
    n_branches: Array
    threshold: Array  # x <= threshold takes branch 0; minus infinity asks "is x missing?"
    low: Array  # the training values on either side of the threshold
    high: Array
    flipped: Array  # a surrogate may send x <= threshold to branch 1
    gap: Array  # the branch for a gap, or STOP, or SPREAD
    saw_gaps: Array  # whether that was learned from rows with gaps
    n_listed: Array  # how many categories a subset or an equality test lists
    listed: Array  # listed[:, i] is a category and its branch; the questions' lists lie end to end
    surrogates: tuple["Questions", ...] = ()  # what a gap is asked instead, best first

    @classmethod
    def make(
        cls, n: int, lookup: tuple[Array, Array, Array] | None = None, **given: Any
    ) -> "Questions":
        """`n` questions. `lookup` lists question, category and branch, in order."""
        question, *listed = lookup or (_NOTHING,) * 3
        given = {"n_branches": 2, "n_listed": np.bincount(question, minlength=n)} | given
        arrays: dict[str, Any] = {
            name: value if getattr(value, "ndim", 0) else np.array([value]).repeat(n)
            for name, value in (_NO_QUESTION | given).items()
        }
        return cls(**arrays, listed=np.array(listed, dtype=np.intp), surrogates=())

    @classmethod
    def none(cls, n: int) -> "Questions":
        return cls.make(n, n_branches=0)

    @classmethod
    def join(cls, parts: Sequence["Questions"]) -> "Questions":
        if len(parts) == 1:
            return parts[0]
        names = [*_NO_QUESTION, "listed"]
        arrays = {name: np.concatenate([getattr(p, name) for p in parts], -1) for name in names}
        ranks = zip(*(part.surrogates for part in parts), strict=True)
        return cls(**arrays, surrogates=tuple(map(cls.join, ranks)))

    def __len__(self) -> int:
        return len(self.feature)

    def take(self, which: Array) -> "Questions":
        """The questions at these positions, with no question where the position is -1."""
        if len(self) == 0:
            return Questions.none(len(which))
        arrays = {name: getattr(self, name).take(which) for name in _NO_QUESTION}
        if len(blank := (which < 0).nonzero()[0]):
            for name, value in _NO_QUESTION.items():
                arrays[name][blank] = value
        at = (
            spans(self._first_listed[which], arrays["n_listed"])[1]
            if self.listed.size
            else _NOTHING
        )
        surrogates = tuple(each.take(which) for each in self.surrogates)
        return Questions(**arrays, listed=self.listed.take(at, axis=1), surrogates=surrogates)

    def flip(self, which: Array) -> "Questions":
        """The same questions, with yes and no swapped wherever `which` is true."""
        branches = self.listed[1] ^ which.repeat(self.n_listed)
        return replace(self, flipped=which, listed=np.stack([self.listed[0], branches]))

    def lookup(self, question: int) -> Array:
        """The categories that a subset or equality test lists, and the branch of each."""
        return self.listed[:, self._first_listed[question] :][:, : self.n_listed[question]]

    @cached_property
    def is_leaf(self) -> Array:
        return self.n_branches == 0

    @property
    def shares_gaps(self) -> bool:
        """Whether any of them shares a row with a gap between its branches, as C4.5's do."""
        return SPREAD in self.gap

    @cached_property
    def first_slot(self) -> Array:
        return offsets(self.n_branches)

    @cached_property
    def slot_node(self) -> Array:
        """The question that each slot is a branch of."""
        return np.arange(len(self)).repeat(self.n_branches)

    @cached_property
    def slot_branch(self) -> Array:
        return np.arange(len(self.slot_node)) - self.first_slot[self.slot_node]

    @cached_property
    def brief(self) -> Array:
        """The thresholds as they are printed."""
        return with_fewest_digits(self.threshold, self.low, self.high)

    @cached_property
    def only_thresholds(self) -> bool:
        """Whether a known value's branch is simply `x > threshold`."""
        return not (self.kind.any() or self.flipped.any())

    def ask(self, question: Array, x: Array) -> Array:
        """The branch that value `x[i]` takes at `question[i]`, or STOP, or SPREAD."""
        branch = (x > self.threshold.take(question)).astype(np.intp)
        is_gap = np.isnan(x)
        if not self.only_thresholds:
            branch ^= self.flipped.take(question)
            at = ((self.kind != THRESHOLD).take(question) & ~is_gap).nonzero()[0]
            branch[at] = self._ask_categories(question.take(at), x.take(at).astype(np.intp))
        if len(at := is_gap.nonzero()[0]):
            branch[at] = self.gap[question[at]]
        return branch

    def _ask_categories(self, question: Array, category: Array) -> Array:
        # Where its list is silent, a multiway question has a branch for each category,
        # an equality test says no, and a subset stops the row.
        kind = self.kind.take(question)
        branch = np.where(kind == MULTIWAY, category, np.where(kind == EQUALITY, 1, STOP))
        if self.listed.size:
            key = _pair(question, category)
            at = self._listed_pairs[:-1].searchsorted(key)
            branch = np.where(self._listed_pairs.take(at) == key, self.listed[1].take(at), branch)
        return np.where(category == UNSEEN, STOP, branch)

    @cached_property
    def _first_listed(self) -> Array:
        return offsets(self.n_listed)

    @cached_property
    def _listed_pairs(self) -> Array:
        return _pair(np.arange(len(self)).repeat(self.n_listed), self.listed[0])


def _pair(question: Array, category: Array) -> Array:
    """One number for the two, which sorts as they do. It needs 64 bits on any machine."""
    return (question.astype(np.int64) << 32) + category


def threshold_questions(
    table: Table, feature: Array, low: Array, high: Array, gap: Array, saw_gaps: Array
) -> Questions:
    """Cuts halfway from `low` to `high`. On ordered categories, the lower ones become a subset."""
    threshold = midpoints(low, high, table.is_time[feature])
    about: dict[str, Any] = {"feature": feature, "gap": gap, "saw_gaps": saw_gaps}
    if not (n_categories := table.n_categories[feature]).any():
        return Questions.make(len(feature), threshold=threshold, low=low, high=high, **about)
    question, category = spans(np.zeros_like(feature), n_categories)
    lookup = question, category, category > threshold[question]
    return Questions.make(len(feature), lookup, kind=SUBSET, **about)
