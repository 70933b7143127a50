"""Exercises about the splits of a table: score this one, or find the best."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from math import isclose
from typing import Any

import numpy as np
import pandas as pd

from lessontools.core.impurity import Criterion, Measure
from lessontools.core.table import Array
from lessontools.course.marking.numeric import Number, from_counts
from lessontools.course.marking.reading import label
from lessontools.course.marking.reading_splits import HOW_TO_TYPE, Split, branch_stats, read_split
from lessontools.course.marking.verdict import RIGHT, Verdict, report_unparsed, slipped, wrong
from lessontools.course.mistakes import Mistake, data_values, right_value
from lessontools.data.inputs import as_frame, read_problem
from lessontools.studies.splits import split_table
from lessontools.views.digits import number_text


def impurity_of(y: Any, criterion: Criterion | None = None) -> Number:
    """The impurity of some labels, or the variance of some numbers, with the usual mistakes.

    >>> impurity_of([1.0, 3.0, 5.0, 7.0], "variance").judge(6.67).mistake
    'variance divided by n − 1'
    """
    branch = np.zeros(len(y))
    measure = read_problem(branch[:, None], y, criterion)[2]
    return from_counts(
        branch_stats(branch, y, measure.numeric), "impurity", criterion or measure.name
    )


def score_of(
    X: Any, y: Any, split: Any, quantity: str = "weighted", criterion: Criterion | None = None
) -> Number:
    """A score of one split, with the usual mistakes. A bare column has a branch for each value.

    >>> import lessontools as lt
    >>> score_of(*lt.load("churn"), "bill <= 82.5").judge("5/21")
    ✓ Right.
    """
    X, measure = as_frame(X), read_problem(X, y, criterion)[2]
    branch = read_split(split, X).branch(X)
    if (branch < 0).any():
        raise ValueError(f"The column of {split!r} has gaps. Give the counts to from_counts.")
    if len(set(branch)) < 2:
        raise ValueError(f"The split {split!r} sends every row the same way.")
    return from_counts(
        branch_stats(branch, y, measure.numeric), quantity, criterion or measure.name
    )


@dataclass(frozen=True, eq=False)
class BestSplit:
    """The best question about X, or about one `feature`. Any tied winner is right.

    `criterion` and `categorical` are those of `split_table`. `by` is "gain" or "gain_ratio".
    With `column_only`, the winner's column is enough. A mistake's value is a split.

    >>> import lessontools as lt
    >>> BestSplit(*lt.load("churn")).judge("bill <= 70").mistake
    'a data value in place of a midpoint'
    """

    X: Any
    y: Any
    feature: str | None = None
    criterion: Criterion | None = None
    categorical: str = "subset"
    by: str = "gain"
    column_only: bool = False
    hint: str = "Score every candidate in the same way, then compare them."
    mistakes: Sequence[Mistake] = ()

    @cached_property
    def frame(self) -> pd.DataFrame:
        frame = as_frame(self.X)
        return frame if self.feature is None else frame[[self.feature]]

    @cached_property
    def _measure(self) -> Measure:
        return read_problem(self.frame, self.y, self.criterion)[2]

    def _candidates(self, criterion: Criterion | None) -> pd.DataFrame:
        return split_table(self.frame, self.y, None, criterion, self.categorical)

    @cached_property
    def _table(self) -> pd.DataFrame:
        return self._candidates(self.criterion)

    @cached_property
    def _winners(self) -> pd.DataFrame:
        return _top(self._table, self._table[self.by])

    @property
    def key(self) -> str:
        return self._winners["question"].iloc[0]

    def _read(self, answer: Any) -> Split:
        return read_split(
            answer.replace(" or missing", "") if isinstance(answer, str) else answer, self.frame
        )

    def _splits(self, questions: Any) -> list[Split]:
        return [self._read(each) for each in questions if "is missing" not in str(each)]

    @cached_property
    def winners(self) -> list[Split]:
        return self._splits(self._winners["question"])

    @cached_property
    def slips(self) -> list[tuple[list[Split], Mistake]]:
        """The splits that each of the exercise's own mistakes leads to."""
        return [(self._splits([mistake.value]), mistake) for mistake in self.mistakes]

    @cached_property
    def usual_slips(self) -> list[tuple[list[Split], Mistake]]:
        return [
            (self._splits(rivals["question"]), Mistake(None, name, hint))
            for rivals, name, hint in self._usual_mistakes()
        ]

    def _is_among(self, split: Split, others: list[Split]) -> bool:
        """Whether the split divides the rows as one of the others does, by the same column."""
        ours = split.branch(self.frame)
        return any(
            self.column_only or _alike(ours, other.branch(self.frame))
            for other in others
            if other.column == split.column
        )

    def _usual_mistakes(self) -> Iterator[tuple[pd.DataFrame, str, str]]:
        table, title = self._table, self._measure.title
        if self.by == "gain_ratio":
            hint = "Divide each gain by its split information before you compare."
            yield _top(table, table["gain"]), "the largest gain, not gain ratio", hint
        hint = "Weight each child's impurity by its share of the rows before you compare."
        if "impurities" in table:
            plain = table["impurities"].map(np.mean)
        else:
            plain = (table["left_impurity"] + table["right_impurity"]) / 2
        yield _top(table, -plain), "the winner when children are not weighted", hint
        hint = "The best split leaves the lowest weighted impurity, which is the highest gain."
        yield _top(table, -table[self.by]), "the worst split taken for the best", hint
        for other in () if self._measure.numeric else ("gini", "entropy"):
            rival = self._candidates(other)
            yield _top(rival, rival[self.by]), "the winner by another measure", f"Use {title}."

    def judge(self, answer: Any) -> Verdict:
        try:
            split = self._read(answer)
        except ValueError as error:
            return report_unparsed(str(error))
        verdict = self.diagnose(split)
        return wrong(self._standing(split), self.hint) if verdict is None else verdict

    def diagnose(self, split: Split) -> Verdict | None:
        """None for a split that is neither the best nor a slip: it just scores less."""
        values = self.frame[split.column]
        is_multiway = self.categorical == "multiway" and not pd.api.types.is_numeric_dtype(values)
        if split.is_bare and not (self.column_only or is_multiway or values.nunique() == 2):
            return Verdict(
                "incomplete", f"That names a column. Give the whole split. {HOW_TO_TYPE}"
            )
        if self._is_among(split, self.winners):
            return self._judge_threshold(split)
        for splits, mistake in self.slips:
            if self._is_among(split, splits):
                return slipped(mistake)
        if len(set(split.branch(self.frame)) - {-1}) < 2:
            return wrong("That question sends every row the same way, so it splits nothing.")
        if split.threshold is not None:  # the right gap, named by the value on its far side
            beside = Split(split.column, split.threshold, strict=not split.strict)
            if self._is_among(beside, self.winners):
                return slipped(data_values(split.threshold, split.threshold)[0])
        for splits, mistake in self.usual_slips:
            if self._is_among(split, splits):
                return slipped(mistake)
        return None

    def midpoint(self, split: Split) -> Number:
        """The threshold that belongs in a split's gap. Its mistakes are the values each side."""
        values, branch = self.frame[split.column], split.branch(self.frame)
        low, high = values[branch == 0].max(), values[branch == 1].min()
        return Number((low + high) / 2, mistakes=data_values(low, high))

    def _judge_threshold(self, split: Split) -> Verdict:
        if split.threshold is not None and not self.column_only:
            midpoint = self.midpoint(split)
            verdict = midpoint.judge(split.threshold)
            if verdict.mistake:
                return verdict
            if not verdict:
                return wrong("That divides the rows well.", midpoint.mistakes[0].hint)
        tied = self._winners["feature" if self.column_only else "question"].nunique() > 1
        return Verdict("right", "It is a tie: another question scores the same.") if tied else RIGHT

    def _standing(self, split: Split) -> str:
        branch = split.branch(self.frame)
        if self.column_only or (branch < 0).any():
            return f"Another {'column' if self.column_only else 'question'} does better."
        stats = branch_stats(branch, self.y, self._measure.numeric)
        value, best = right_value(stats, self.by, self._measure), self._table[self.by].max()
        if value > best or isclose(value, best):
            kind = "one branch for each value" if self.categorical == "multiway" else "one value"
            return f"That is not one of the candidates here, which ask about {kind}."
        merit = f"{label(self.by)} of {number_text(value, 3)}"
        return f"That split has a {merit}, and another does better."


def _top(table: pd.DataFrame, merit: pd.Series) -> pd.DataFrame:
    return table[np.isclose(merit, merit.max(), rtol=1e-9, atol=1e-12)]


def _alike(one: Array, other: Array) -> bool:
    """Whether two numberings of the branches put the same rows together."""
    return bool((pd.factorize(one)[0] == pd.factorize(other)[0]).all())
