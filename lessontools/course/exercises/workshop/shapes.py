"""What kind of thing each step must return. Any other raises `Misshapen`, saying what is wanted."""

from collections.abc import Callable
from numbers import Real
from typing import Any

import numpy as np

from lessontools import plain
from lessontools.course.marking.steps import Misshapen
from lessontools.plain import Fork, Leaf, Question


def is_number(value: Any) -> bool:
    return isinstance(value, Real) and not isinstance(value, bool)


def number(result: Any) -> float:
    if not is_number(result):
        raise Misshapen("It should give one number.")
    return float(result)


def list_of(result: Any, is_item: Callable[[Any], bool], items: str) -> list[Any]:
    result = result.tolist() if isinstance(result, np.ndarray) else result
    if not isinstance(result, list | tuple) or not all(map(is_item, result)):
        raise Misshapen(f"It should give a list of {items}.")
    return list(result)


def is_question(value: Any) -> bool:
    return isinstance(value, Question) and isinstance(value.feature, str) and is_number(value[1])


def question(result: Any) -> Question | None:
    if result is not None and not is_question(result):
        raise Misshapen("It should give one Question(feature, threshold), or None, and no more.")
    return result


def _is_tree(value: Any) -> bool:
    if isinstance(value, Fork):
        has_leaf = isinstance(value.as_leaf, Leaf) and _is_tree(value.as_leaf)
        return (
            is_question(value.question) and has_leaf and _is_tree(value.yes) and _is_tree(value.no)
        )
    return isinstance(value, Leaf) and is_number(value.n_rows) and is_number(value.impurity)


def tree(result: Any) -> plain.Tree:
    if not _is_tree(result):
        raise Misshapen(
            "Every way through the function must return a Leaf(n_rows, impurity, prediction) or "
            "a Fork(question, yes, no, as_leaf), whose yes and no are trees and whose as_leaf is "
            "a Leaf."
        )
    return result


def prediction(result: Any) -> Any:
    if result is None:
        raise Misshapen("Is a `return` missing, perhaps in front of a call?")
    if not (isinstance(result, str) or is_number(result)):
        raise Misshapen("It should give one prediction, as a leaf's `.prediction` is.")
    return result


def trees(result: Any) -> list[plain.Tree]:
    return list_of(result, _is_tree, "trees")


def sample(result: Any) -> tuple[list[plain.Row], list[str]]:
    if not isinstance(result, list | tuple) or len(result) != 2:
        raise Misshapen("It should give two lists: the rows drawn, then their targets.")
    if any(isinstance(each, np.ndarray) for each in result):
        raise Misshapen("`grow` takes lists, not arrays. An array's `.tolist()` makes one.")
    rows = list_of(result[0], lambda row: isinstance(row, dict), "rows, then one of targets")
    return rows, list_of(result[1], lambda y: isinstance(y, str), "rows, then one of targets")
