"""The `expect=` argument of a hand-out: public facts about an answer, checked by `lt.hand_in`.

`lt.assign` derives them from trial runs, and keeps only those that hold for every trial id.
"""

from collections.abc import Iterator, Mapping, Sequence
from math import isclose
from typing import Any

from lessontools.core.messages import counted
from lessontools.course.marking.functions import same, stopped
from lessontools.instructor.assignments.answer_records import call_on_cases
from lessontools.instructor.assignments.json_values import Json, format_value

_EXAMPLE_TOLERANCE = 1e-3  # admits a function that rounds to three decimals


def _get_items(value: Json) -> list[Json]:
    if isinstance(value, dict):
        return list(value["items"])
    return value if isinstance(value, list) else [value]


def _get_shape(value: Json) -> list[int]:
    return value["shape"] if "shape" in value else [len(_get_items(value))]


def derive_expectations(form: str, answers: Sequence[Json]) -> dict[str, Json]:
    """Return the scale and shape common to `answers`, the solution's records for several ids.

    >>> derive_expectations("list", [[0.9, 0.8], [0.7, 1.0]])
    {'scale': 'fraction', 'shape': [2]}
    """
    if form not in ("number", "list") or None in answers:
        return {}
    expectations: dict[str, Json] = {}
    items = [item for answer in answers for item in _get_items(answer)]
    if all(isinstance(item, float) for item in items) and any(item % 1 for item in items):
        if all(0 <= item <= 1 for item in items):
            expectations["scale"] = "fraction"
        elif all(5 < item <= 100 for item in items):
            expectations["scale"] = "above 1"
    if form == "list" and not any(isinstance(answer, str) for answer in answers):
        shapes = list(map(_get_shape, answers))
        # The length of a list of names or integers may be the answer: "Which columns ...?"
        is_public = any(isinstance(item, float) and item % 1 for item in items) or (
            len(shapes[0]) == 2 and not any(isinstance(item, str) for item in items)
        )
        if is_public and all(shape == shapes[0] for shape in shapes):
            expectations["shape"] = shapes[0]
    return expectations


def iter_expectation_warnings(value: Json, expectations: Mapping[str, Json]) -> Iterator[str]:
    """Yield a warning for each way in which the record `value` has the wrong scale or shape."""
    if isinstance(value, str):
        return
    numbers = [item for item in _get_items(value) if isinstance(item, int | float)]
    if expectations.get("scale") == "fraction" and numbers:
        if max(numbers) > 2:
            yield "This question expects a value from 0 to 1, not a percentage or a count."
        elif max(numbers) < 0:
            yield "This question expects a value from 0 to 1. Check the sign."
    if expectations.get("scale") == "above 1" and numbers and max(numbers) <= 1:
        yield "This question expects a value above 1. Check its sign and units: a percentage?"
    if not (expected_shape := expectations.get("shape")):
        return
    shape = _get_shape(value)
    if len(expected_shape) == 1 and expected_shape[0] not in (shape[0], len(_get_items(value))):
        yield f"This question expects {counted(expected_shape[0], 'item')}, not {shape[0]}."
    elif len(expected_shape) == 2 and shape != expected_shape:
        expected_text, text = (" × ".join(map(str, item)) for item in (expected_shape, shape))
        yield f"This question expects a table of shape {expected_text}, not {text}."


def _matches_example(actual: Json, expected: Json) -> bool:
    if isinstance(actual, int | float) and isinstance(expected, int | float):
        return isclose(actual, expected, abs_tol=_EXAMPLE_TOLERANCE / 1.99)
    return same(actual, expected, _EXAMPLE_TOLERANCE)


def run_examples(function: Any, cases: Any, expected_results: Sequence[Json]) -> list[str]:
    """Return one line for each visible test case, which says whether `function` passes it."""
    lines = []
    for case, expected in zip(cases, expected_results, strict=False):
        arguments = ", ".join(map(format_value, case if isinstance(case, tuple) else (case,)))
        try:
            (actual,) = call_on_cases(function, [case])
        except Exception as error:  # any exception from a student's code is feedback
            lines.append(f"✗ Example ({arguments}) {stopped(error)}")
            continue
        outcome = f"Example ({arguments}) gives {format_value(actual)}"
        is_passed = _matches_example(actual, expected)
        lines.append(
            f"✓ {outcome}." if is_passed else f"✗ {outcome}; expected {format_value(expected)}."
        )
    return lines
