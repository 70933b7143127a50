"""The forms of answer, and the JSON value that records each. See docs/assignments.md."""

import ast
import inspect
import json
import re
from collections.abc import Iterator, Mapping
from contextlib import suppress
from textwrap import dedent, shorten
from typing import Any

import numpy as np

from lessontools.core.messages import counted
from lessontools.course.marking.functions import quietly, stopped
from lessontools.course.marking.reading import HOW_TO_TYPE, is_blank, only_item, read_number
from lessontools.course.marking.reading_splits import HOW_TO_TYPE as HOW_TO_TYPE_A_SPLIT
from lessontools.course.marking.reading_splits import SIGN
from lessontools.instructor.assignments.figure_records import find_figure, record_figure
from lessontools.instructor.assignments.json_values import (
    Json,
    compute_digest,
    format_key,
    format_value,
    to_json_value,
)
from lessontools.instructor.assignments.model_records import record_model

FORM_INSTRUCTIONS = {
    "number": HOW_TO_TYPE,
    "label": 'Give one name or value, such as "yes".',
    "split": HOW_TO_TYPE_A_SPLIT,
    "list": "Give a list, such as [3, 1, 2], or an array, Series or dictionary.",
    "set": 'Give a list, in any order, such as ["a", "b"].',
    "function": "Give the function itself: its name, with no brackets after it.",
    "model": "Give the fitted model itself: what `.fit(X, y)` returns.",
    "figure": "Give the matplotlib Figure or Axes, as from `fig, ax = plt.subplots()`.",
    "code": "Give the function or class itself: its name, with no brackets after it.",
    "written": "Write your answer between the quotation marks.",
}
MANUAL_FORMS = ("written", "figure", "code")
NONE_LABEL = "None"  # a real answer, as in max_depth=None; JSON's null means no answer
MAX_LABEL_LENGTH, MAX_TEXT_LENGTH, MAX_RECORD_LENGTH = 500, 20_000, 1_000_000
_SPLIT_PATTERN = re.compile(r"[^\W\d][^.,<>=]{0,60}?([<>=≤≥]=? *\S+| in \{.*\})")
_BASE64_PATTERN = re.compile(r"[A-Za-z0-9+/]+=*")


def is_sentence(value: object) -> bool:
    """Return whether `value` is prose, which cannot be compared automatically.

    >>> is_sentence("It fits noise."), is_sentence("worst concave points")
    (True, False)
    """
    return isinstance(value, str) and len(value.split()) >= (3 if value[-1:] in ".!?" else 6)


def infer_form(answer: object, has_inputs: bool = True, has_rubric: bool = False) -> str:
    """Return the form of `answer`.

    >>> [infer_form(answer) for answer in (0.5, True, "age <= 3", ("age", 3.5), [1, 2], abs)]
    ['number', 'label', 'split', 'split', 'list', 'function']
    """
    if find_figure(answer) is not None:
        return "figure"
    if callable(answer) and has_rubric and (isinstance(answer, type) or not has_inputs):
        return "code"
    if hasattr(answer, "predict"):
        return "model"
    if callable(answer):
        return "function"
    if isinstance(answer, str):
        if not has_rubric and _SPLIT_PATTERN.fullmatch(answer):
            return "split"
        return "written" if has_rubric or is_sentence(answer.strip()) else "label"
    if isinstance(answer, set | frozenset):
        return "set"
    try:
        value = to_json_value(answer)
    except ValueError:
        return "written" if has_rubric else "label"
    if isinstance(answer, tuple) and list(map(type, value)) == [str, float]:
        return "split"
    if isinstance(value, list | dict):
        return "list"
    is_label = isinstance(value, bool | str | None) and not isinstance(answer, float)
    return "label" if is_label else "number"


def _iter_named_items(value: Json, name: str) -> Iterator[tuple[str, Json]]:
    if isinstance(value, list | dict):
        for key, item in value.items() if isinstance(value, dict) else enumerate(value):
            yield from _iter_named_items(item, f"{name} / {key}")
    else:
        yield name, value


def _record_collection(answer: Any) -> Json:
    """Labels are stored in lists, not as JSON keys, because Jupyter sorts keys when it saves.

    >>> _record_collection({"S": 9, "C": 4})
    {'names': ['S', 'C'], 'items': [9, 4]}
    >>> _record_collection([[1, 2], [3, 4]])
    {'shape': [2, 2], 'items': [1, 2, 3, 4]}
    """
    if isinstance(answer, Mapping) or (hasattr(answer, "keys") and np.ndim(answer) == 1):
        pairs = [
            pair
            for key, item in answer.items()
            for pair in _iter_named_items(to_json_value(item), format_key(key))
        ]
        items = [item for _, item in pairs]
        if isinstance(answer, Mapping) or answer.dtype.kind in "iuf":
            return {"names": [name for name, _ in pairs], "items": items}
        return items
    value = to_json_value(answer)
    if not (value and isinstance(value, list) and all(isinstance(row, list) for row in value)):
        return value
    table = {"shape": [len(value), len(value[0])], "items": [item for row in value for item in row]}
    if len(set(map(len, value))) > 1:
        return table["items"]
    if hasattr(answer, "columns"):
        table["rows"] = list(map(format_key, answer.index))
        table["columns"] = list(map(format_key, answer.columns))
    return table


def call_on_cases(function: Any, cases: Any) -> list[Json]:
    """Return the result of `function` for each case. A tuple is several arguments."""
    return [
        to_json_value(quietly(function, *(case if isinstance(case, tuple) else (case,))))
        for case in cases
    ]


def _record_behaviour(form: str, answer: Any, inputs: Any) -> Json:
    if inputs is None or inputs is ...:
        example = "on=X_test" if form == "model" else "on=[(1, 2), (5, 0)] for two calls"
        raise ValueError(f"A {form} needs `on=`: the inputs to try it on, as in {example}.")
    is_usable = hasattr(answer, "predict") if form == "model" else callable(answer)
    if isinstance(answer, type) or not is_usable:
        raise ValueError(f"This question takes a {form}. {FORM_INSTRUCTIONS[form]}")
    try:
        if form == "model":
            return record_model(answer, inputs)
        cases = list(inputs)
        results = call_on_cases(answer, cases)
    except Exception as error:  # any exception from a student's code is feedback
        if isinstance(error, NotImplementedError) or "ellipsis" in str(error):
            return None
        raise ValueError(f"Your {form} {stopped(error)}") from error
    if all(result is None for result in results):
        return None
    digests = list(map(compute_digest, cases))
    return {"results": results, "inputs": compute_digest(cases), "cases": digests}


def _record_source(answer: Any) -> Json:
    """`empty` marks code that still has a `...` blank. With no source, the cell is shown."""
    source = answer if isinstance(answer, str) else ""
    members = vars(answer).values() if isinstance(answer, type) else [answer]
    with suppress(OSError, TypeError):  # a notebook keeps the source of functions only
        source += "\n".join(dedent(inspect.getsource(m)) for m in members if inspect.isfunction(m))
    with suppress(SyntaxError):
        statements = (node for node in ast.walk(ast.parse(source)) if isinstance(node, ast.stmt))
        if any(getattr(getattr(node, "value", None), "value", None) is ... for node in statements):
            return {"source": source, "empty": True}  # a reviewer still reads it
    return {"source": source}


def _is_scalar(value: Json) -> bool:
    return isinstance(value, str | int | float | None) and len(str(value)) <= MAX_LABEL_LENGTH


def _is_flat_list(value: Json) -> bool:
    return isinstance(value, list) and all(map(_is_scalar, value))


def _is_labelled_collection(value: Json) -> bool:
    if not (isinstance(value, dict) and "items" in value):
        return False
    if not all(map(_is_flat_list, value.values())):
        return False
    match value:
        case {"names": names, "items": items}:
            return len(names) == len(items) and "shape" not in value
        case {"shape": [int(row_count), int(column_count)], "items": items}:
            labels = value.get("rows", [0] * len(items)), value.get("columns", [0])
            has_valid_labels = list(map(len, labels)) == value["shape"] or len(value) == 2
            return row_count > 0 and row_count * column_count == len(items) and has_valid_labels
    return False


def is_valid_record(form: str, value: Json) -> bool:
    """Return whether `value` is a version 1 or 2 record of `form`. A file may have been edited."""
    is_named_scalar = _is_labelled_collection(value) and len(value["items"]) == 1
    match form, value:
        case "number", _:
            is_number = _is_scalar(value) and read_number(value) is not None
            return is_number or is_named_scalar or value == NONE_LABEL
        case "label", _:
            return _is_scalar(value) or is_named_scalar
        case "split", str():
            return _is_scalar(value) and bool(SIGN.search(value))
        case "split", _:
            return _is_flat_list(value) and len(value) in (2, 3)
        case "list" | "set", str():
            return _is_scalar(value)
        case "list" | "set", _:
            return _is_flat_list(value) or _is_labelled_collection(value)
        case "function", list() | {"results": list()}:
            return True
        case "model", {"predictions": predictions, "class": str(), "parameters": dict()}:
            return _is_flat_list(predictions)
        case "model", _:
            return _is_flat_list(value)
        case "figure", {"png": str(png)}:
            return bool(_BASE64_PATTERN.fullmatch(png))
        case ("code", {"source": str(text)}) | ("written", str(text)):
            return len(text) <= MAX_TEXT_LENGTH
    return False


def _convert_answer(form: str, answer: Any, inputs: Any) -> Json:
    if form in ("function", "model"):
        return _record_behaviour(form, answer, inputs)
    if form == "code":
        return _record_source(answer)
    if form == "figure" and (figure := find_figure(answer)) is not None:
        return record_figure(figure)
    if callable(answer) or hasattr(answer, "predict"):
        raise ValueError(
            f"That is a {infer_form(answer)}, not its result. {FORM_INSTRUCTIONS[form]}"
        )
    if isinstance(answer, Iterator):
        answer = list(answer)
    if form in ("list", "set") or (form in ("number", "label") and hasattr(answer, "keys")):
        answer = _record_collection(answer)
        return answer if isinstance(answer, dict) or form in ("list", "set") else only_item(answer)
    value = to_json_value(answer if form == "split" else only_item(answer))
    return value.strip() if isinstance(value, str) else value


def record_answer(form: str, answer: Any, inputs: Any = None) -> Json:
    """Return the record of `answer`, or None if it is blank.

    Raise a ValueError that says how to give the answer if it does not have `form`.
    """
    if answer is None and form in ("number", "label"):
        return NONE_LABEL
    if is_blank(answer) and not (isinstance(answer, dict) and None in answer.values()):
        return None
    if (value := _convert_answer(form, answer, inputs)) is None:
        return None
    max_length = MAX_TEXT_LENGTH if form in ("written", "code") else MAX_RECORD_LENGTH
    if len(value if isinstance(value, str) else json.dumps(value)) > max_length:
        raise ValueError(f"It is longer than {max_length:,} characters. Hand in less.")
    if not is_valid_record(form, value):
        description = "text" if form == "written" else f"a {form}"
        raise ValueError(
            f"This question takes {description}, and got {format_answer('list', value)}. "
            f"{FORM_INSTRUCTIONS[form]}"
        )
    return value


def record_unparsed_answer(answer: object, error: ValueError) -> Json:
    """Keep an answer of the wrong form for a reviewer to read. It is never compared."""
    if hasattr(answer, "__name__") or type(answer).__repr__ is object.__repr__:
        text = getattr(answer, "__name__", type(answer).__name__)  # a repr would hold an address
    else:
        text = str(answer)[:MAX_TEXT_LENGTH]
    return {"unparsed": text, "error": shorten(str(error), MAX_LABEL_LENGTH)}


def format_model(description: Mapping[str, Json]) -> str:
    parameters = sorted(description["parameters"].items())
    arguments = ", ".join(f"{name}={format_value(value)}" for name, value in parameters)
    return f"{description['class']}({arguments})"


def format_answer(form: str, value: Json, max_item_count: int = 12) -> str:
    """Return a record as display text.

    >>> format_answer("model", ["no", "yes"])
    "predictions for 2 rows: ['no', 'yes']"
    """
    match form, value:
        case _, {"unparsed": str(text)} | {"source": str(text)} | str(text):
            return text
        case _, {"png": _}:
            return "an empty figure" if value.get("empty") else "a figure"
        case "model", {"class": str(), "parameters": dict(), "predictions": predictions}:
            return f"{format_model(value)}, with {format_answer(form, predictions)}"
        case "model", list():
            return f"predictions for {counted(len(value), 'row')}: {format_value(value, 5)}"
        case "function", {"results": list(results)} | list(results):
            return f"results for {counted(len(results), 'case')}: {format_value(results)}"
        case _, {"names": names, "items": items} if _is_labelled_collection(value):
            return format_value(dict(zip(names, items, strict=True)), max_item_count)
        case _, {"shape": [_, width], "items": items} if width and _is_labelled_collection(value):
            rows = [items[start : start + width] for start in range(0, len(items), width)]
            labels = f" for rows {format_value(value['rows'])}" if "rows" in value else ""
            return format_value(rows, max_item_count) + labels
    return format_value(value, max_item_count)
