"""Compare two splits, however each is written."""

from contextlib import suppress
from dataclasses import replace
from typing import Any

import pandas as pd

from lessontools.course.marking.reading import label, read_items, read_number
from lessontools.course.marking.reading_splits import SIGN, read_split, spellings
from lessontools.course.marking.splits import BestSplit
from lessontools.data.inputs import as_frame
from lessontools.instructor.assignments.comparison import CORRECT, Comparison
from lessontools.instructor.assignments.json_values import Json
from lessontools.instructor.assignments.scalar_comparison import (
    Context,
    match_numbers,
    resolve_feature_index,
)

_ADVICE = "Score every candidate split in the same way, then compare them."


def _get_parts(split: Json) -> tuple[str, Json]:
    name, *_, value = SIGN.split(split) if isinstance(split, str) else split
    return str(name).strip(), value


def _resolve_feature(split: Json, name: str, context: Context) -> Json:
    if isinstance(split, str):
        return resolve_feature_index(split, name, context)
    feature = f"x[{split[0]}]" if type(split[0]) is int else str(split[0])
    return [resolve_feature_index(feature, name, context), *split[1:]]


def _compare_directly(actual: Json, expected: Json, X: Any, context: Context) -> Comparison:
    name, value = _get_parts(expected)
    table = pd.DataFrame() if X is None else as_frame(X)
    has_real_rows = not table.empty and label(name) in spellings(table)
    if not has_real_rows:
        is_numeric = read_number(value) is not None
        table = pd.DataFrame({name: [0.0, 1.0, 2.0] if is_numeric else [*read_items(value), "?"]})
    reference = read_split(expected, table)
    try:
        split = read_split(actual, table)
    except ValueError:
        if context.observations.are_alternatives([_get_parts(actual)[0], name]):
            return Comparison("different", "a split on another feature", _ADVICE)
        message = "Use the names that appear in the data."
        return Comparison("undecided", "a split with an unknown name", message)
    if split.column != reference.column:
        return Comparison("different", "a split on another feature", _ADVICE)
    agreement = (split.branch(table) == reference.branch(table))[table[split.column].notna()]
    if split.threshold is None or reference.threshold is None:
        if agreement.all() or not agreement.any():
            return CORRECT
        return Comparison("different", "other categories of the same feature", _ADVICE)
    if all(match_numbers([split.threshold], [reference.threshold], context)):
        is_on_boundary = split.threshold == reference.threshold and has_real_rows
        if agreement.all() or not is_on_boundary:
            return CORRECT
        message = "Check which side a value equal to the threshold goes to."
        return Comparison("undecided", "the same threshold with another inequality", message)
    if has_real_rows and agreement.all():
        message = "A threshold lies halfway between two neighbouring values."
        return Comparison("undecided", "another threshold for the same partition", message)
    return Comparison("different", "another threshold of the same feature", _ADVICE)


def compare_splits(
    actual: Json, expected: Json, context: Context, sample: Any, allow_ties: bool
) -> Comparison:
    """If `expected` is the best split of `sample`, so that its ties are known, accept those."""
    X, y = sample or (None, None)
    actual = _resolve_feature(actual, _get_parts(expected)[0], context)
    expected = _resolve_feature(expected, _get_parts(actual)[0], context)
    comparison = _compare_directly(actual, expected, X, context)
    if comparison.status == "correct" or y is None or context.tolerance is not None:
        return comparison
    with suppress(ValueError):  # no tree can be grown on these rows as they are
        best_split = BestSplit(X, y, hint="")
        if best_split.judge(expected):
            verdict = best_split.judge(actual)
            if verdict and allow_ties:
                return Comparison("correct", "a split that ties with the solution's", diverges=True)
            if verdict.mistake:
                return replace(comparison, mistake=verdict.mistake, message=verdict.message)
    return comparison
