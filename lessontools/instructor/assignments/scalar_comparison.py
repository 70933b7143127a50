"""Compare numbers and labels, allowing for rounding and for equivalent spellings."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from decimal import Decimal
from math import isclose, log

from lessontools.course.marking.numeric import Number, unit
from lessontools.course.marking.reading import label, label_among, read_number
from lessontools.instructor.assignments.answer_records import is_sentence
from lessontools.instructor.assignments.comparison import CORRECT, OTHER_VALUE, Comparison
from lessontools.instructor.assignments.json_values import Json
from lessontools.instructor.assignments.name_matching import is_unambiguous_alias
from lessontools.instructor.assignments.ties import Observations

_RELATIVE_TOLERANCE = 2e-6  # float32 arithmetic
_ROUNDING_CODE_PATTERN = re.compile(r"round\w*\(|[:%]\.\d")
_FEATURE_INDEX_PATTERN = re.compile(r"\b(?:x\[(\d+)\]|(?:x|f|feature_)(\d+)\b)", re.IGNORECASE)
_UNIT_PATTERN = re.compile(r"\s*\([^()]*\)$")
RUNNER_UP = Comparison(
    "undecided", "a close runner-up", "Check the measure that the question asks for.", diverges=True
)
# Each maps the expected number to what another convention gives, with the advice for that case.
_CONVENTIONS = [
    ("the opposite sign", lambda x: -x, "Check the sign."),
    ("100 times smaller", lambda x: x / 100, "Check whether a percentage is asked for."),
    ("100 times larger", lambda x: x * 100, "Check the units."),
    ("1,000 times smaller", lambda x: x / 1000, "Check the units."),
    ("1,000 times larger", lambda x: x * 1000, "Check the units."),
    ("one minus the expected value", lambda x: 1 - x, "Check which proportion is asked for."),
    ("nats in place of bits", lambda x: x * log(2), "Check the base of the logarithm."),
    ("bits in place of nats", lambda x: x / log(2), "Check the base of the logarithm."),
    ("the square of the expected value", lambda x: x * x, "Check whether a root is asked for."),
    ("the root of the expected value", lambda x: abs(x) ** 0.5, "Check for a square root."),
]


@dataclass(frozen=True)
class Context:
    """What a comparison knows besides the two answers.

    `student_code` is searched as text. A `record_version` of 1 keeps that release's allowance of
    one step in the third significant digit.
    """

    observations: Observations
    tolerance: float | None = None
    student_code: str = ""
    record_version: int = 2


def parse_number(value: Json) -> float | None:
    return None if value is None or isinstance(value, bool | list | dict) else read_number(value)


def count_decimals(number: float) -> int:
    """Return the decimal places of `number`, ignoring floating-point noise.

    >>> count_decimals(0.1 + 0.2), count_decimals(1200.0)
    (1, 0)
    """
    return max(0, -int(Decimal(f"{number:.7g}").normalize().as_tuple().exponent))


def is_rounding(rounded: float, exact: float, decimals: int) -> bool:
    """Return whether `exact` rounds to `rounded`. A half may go either way."""
    return count_decimals(rounded) <= decimals and abs(rounded - exact) <= 0.50001 * 10**-decimals


def is_equal_number(actual: float, expected: float) -> bool:
    relative_tolerance = 1e-12 if expected % 1 == 0 and abs(expected) > 99 else _RELATIVE_TOLERANCE
    return isclose(actual, expected, rel_tol=relative_tolerance, abs_tol=1e-9)


def _find_precision(actual: Sequence[float], expected: Sequence[float], context: Context) -> int:
    """Return the decimal places to which `actual` may have been rounded."""
    magnitude = max(map(abs, expected))
    if magnitude < 1e-9:
        return 9
    decimals = max(map(count_decimals, actual))
    # 0.95 may be the exact accuracy of another model, so two digits need rounding in the code.
    is_rounded = _ROUNDING_CODE_PATTERN.search(context.student_code) or any(
        re.search(rf"(?<![\d.]){number:g}0*(?!\d)", context.student_code)
        for number in (actual[0], actual[0] * 100)
    )
    is_perfect_score = all(number == 1 for number in actual)
    digit_count = 2 if is_rounded and magnitude < 10 and not is_perfect_score else 3
    min_decimals = count_decimals(unit(magnitude, digit_count))
    if is_rounded and any(actual):
        min_decimals = min(min_decimals, 3)
    return max(decimals, min_decimals)


def match_numbers(
    actual: Sequence[float], expected: Sequence[float], context: Context
) -> list[bool]:
    """Return whether each number of `actual` is its counterpart, or a rounding of it."""
    if not actual:
        return []
    decimals = _find_precision(actual, expected, context)

    def matches(number: float, reference: float) -> bool:
        if is_equal_number(number, reference):
            return True
        if context.tolerance is not None:
            return abs(number - reference) <= context.tolerance * (1 + 1e-9)
        if is_rounding(number, reference, decimals):
            return True
        if context.record_version == 1 and reference % 1 and Number(reference).judge(number):
            return True
        return count_decimals(reference) < 7 and any(  # the solution rounded its own answer
            is_rounding(reference, exact, count_decimals(reference))
            and (is_equal_number(number, exact) or is_rounding(number, exact, decimals))
            for exact in context.observations.unrounded_numbers
        )

    return [matches(*pair) for pair in zip(actual, expected, strict=True)]


def is_percentage(actual: Sequence[float], expected: Sequence[float], context: Context) -> bool:
    """Return whether `expected` are fractions, and `actual` are the same as percentages."""
    are_fractions = all(isinstance(x, float) and abs(x) <= 1 for x in expected)
    if not (actual and are_fractions and max(map(abs, actual)) > 1):
        return False
    return all(match_numbers([number / 100 for number in actual], expected, context))


def relate_numbers(
    actual: Sequence[float], expected: Sequence[float], context: Context
) -> Comparison:
    """Classify numbers that do not match: by another convention, or by their distance."""
    for relation, convert, message in _CONVENTIONS:
        if all(match_numbers(actual, list(map(convert, expected)), context)):
            is_integer_coincidence = all(x % 1 == 0 for x in expected) and "root" in message
            if not is_integer_coincidence:
                return Comparison("undecided", relation, message)
    is_count, is_proportion = (lambda x: x % 1 == 0), (lambda x: 0 < x < 1)
    for counts, proportions in ((actual, expected), (expected, actual)):
        if all(map(is_count, counts)) and max(counts) > 1 and all(map(is_proportion, proportions)):
            message = "Check whether a count or a proportion is asked for."
            return Comparison("undecided", "a count for a proportion, or the reverse", message)
    matches = match_numbers(actual, expected, context)
    pairs = [
        pair for *pair, is_match in zip(actual, expected, matches, strict=True) if not is_match
    ]
    relative_deviation = None
    if context.tolerance is None and all(reference for _, reference in pairs):
        relative_deviation = max((abs(x / reference - 1) for x, reference in pairs), default=0)
    return Comparison(
        "different",
        OTHER_VALUE,
        "Check the formula, the rows that you used and each setting in the question.",
        deviation=max((abs(x - reference) for x, reference in pairs), default=0),
        relative_deviation=relative_deviation,
    )


def resolve_feature_index(text: str, expected: str, context: Context) -> str:
    """Replace scikit-learn's `x[4]` in `text` by that column's name, if `expected` names it."""
    if match := _FEATURE_INDEX_PATTERN.search(text):
        index = int((match[1] or match[2])[:6])
        for columns in context.observations.column_lists:
            is_column = match[0] in columns
            if not is_column and index < len(columns) and label(columns[index]) == label(expected):
                return text.replace(match[0], columns[index], 1)
    return text


def match_label(actual: Json, expected: Json, context: Context) -> bool:
    if actual == expected:  # including True and 1
        return True
    if isinstance(actual, str) and isinstance(expected, str):
        actual = resolve_feature_index(actual, expected, context)
        # Without its unit, or a ColumnTransformer's prefix, a name must not be another column's.
        short_name = label(_UNIT_PATTERN.sub("", expected).rpartition("__")[2])
        if label(actual.rpartition("__")[2]) == short_name != label(expected) or (
            "__" in actual and label(actual.rpartition("__")[2]) == label(expected)
        ):
            return not context.observations.are_alternatives([actual, expected])
    return label_among(actual, [label(expected)]) == label(expected)


def relate_labels(actual: Sequence[Json], expected: Sequence[Json], context: Context) -> Comparison:
    """A label is evidence of an error only if it is recognisably one of the other choices."""
    choices = [*actual, *expected]
    is_yes_or_no = set(map(label, choices)) <= {"yes", "no"}
    if is_yes_or_no or context.observations.are_alternatives(choices):
        return Comparison("different", "another of the choices", "Compare the candidates again.")
    if any(map(is_sentence, actual)):
        return Comparison("undecided", "a sentence", "Give only the name or value.")
    message = "Use the names that appear in the data."
    return Comparison("undecided", "a label that the solution does not use", message)


def _is_alias(actual: Json, expected: Json, context: Context) -> bool:
    if not (isinstance(actual, str) and isinstance(expected, str)):
        return False
    alternatives = context.observations.find_alternatives(expected)
    return (
        bool(alternatives)
        and is_unambiguous_alias(actual, expected, alternatives)
        and not context.observations.are_alternatives([actual, expected])
    )


def compare_scalars(actual: Json, expected: Json, context: Context) -> Comparison:
    """Compare the records of a number or a label."""
    if isinstance(expected, dict):
        expected = expected["items"][0]
    readings = [actual]
    if isinstance(actual, dict):  # a Series or dictionary of one item
        readings = actual["items"] + actual.get("names", []) * isinstance(expected, str)
    number, reference = parse_number(readings[0]), parse_number(expected)
    if number is None or reference is None:
        if any(match_label(reading, expected, context) for reading in readings):
            return CORRECT
        if _is_alias(readings[-1], expected, context):
            return CORRECT
        if context.observations.is_runner_up([expected], readings[-1:]):
            return RUNNER_UP
        return relate_labels(readings[-1:], [expected], context)
    if "%" in str(actual) and abs(reference) > 1:
        number *= 100
    if all(match_numbers([number], [reference], context)):
        return CORRECT
    if not isinstance(expected, int) and is_percentage([number], [reference], context):
        return Comparison("correct", "the expected value as a percentage")
    return relate_numbers([number], [reference], context)
