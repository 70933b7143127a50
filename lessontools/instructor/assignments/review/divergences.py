"""Find where a student's slice diverges from the solution's, and which divergences matter."""

import ast
import math
from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from lessontools.instructor.assignments.review.code_slices import CodeSlice
from lessontools.instructor.assignments.review.dataflow import RECEIVER, Value

MIN_ACCEPTANCE_RATE = 2 / 3  # of the students who have a divergence, for it to be harmless
MAX_EXPRESSION_LENGTH = 300
_SEED_PARAMETERS = {"random_state", "seed"}


class Signature(NamedTuple):
    """The identity of a divergence across students and questions.

    `parameter` is empty if the operation itself is added or missing.
    """

    is_missing: bool
    operation: str
    parameter: str = ""
    label: str = ""


@dataclass(frozen=True)
class Divergence:
    """`submitted` and `expected` are the operation in the student's code and in the solution's."""

    signature: Signature
    order: float
    submitted: Value | None
    expected: Value | None

    def format_summary(self) -> str:
        """Return one sentence, with code in backticks."""
        operation, parameter = self.signature.operation, self.signature.parameter
        if operation == "literal":
            return "The answer is a typed constant."
        if not self.expected:
            return f"Has `{format_expression(self.submitted)}`, which the solution does not."
        if not self.submitted:
            if isinstance(self.expected.node, ast.Call):
                return f"Does not call `{operation}`."
            return f"Lacks the solution's `{format_expression(self.expected)}`."
        submitted = _format_argument(self.submitted, parameter)
        expected = _format_argument(self.expected, parameter)
        if not isinstance(self.submitted.node, ast.Call) or parameter == RECEIVER:
            submitted, expected = map(format_expression, (self.submitted, self.expected))
            if submitted == expected:
                return f"`{submitted}` has other inputs than in the solution."
            return f"Has `{submitted}` where the solution has `{expected}`."
        if not submitted:
            return f"`{operation}` is called without `{expected}`."
        if not expected:
            return f"`{operation}` is called with `{submitted}`, which the solution omits."
        if submitted == expected:
            return f"`{operation}` gets `{submitted}`, computed differently from the solution's."
        return f"`{operation}` gets `{submitted}` instead of `{expected}`."


def format_expression(value: Value | None) -> str:
    """Return the first line of the source of `value`, truncated."""
    try:
        return ast.unparse(value.node).partition("\n")[0][:MAX_EXPRESSION_LENGTH] if value else ""
    except RecursionError:
        return "..."


def _format_argument(call: Value, parameter: str) -> str:
    if (value := call.arguments.get(parameter)) is None or not isinstance(call.node, ast.Call):
        return ""
    nodes = {str(index): node for index, node in enumerate(call.node.args)}
    nodes |= {keyword.arg or "**": keyword.value for keyword in call.node.keywords}
    node = nodes.get(parameter)
    # A constant is shown by value, even if the code passes it in a variable.
    is_variable = isinstance(node, ast.Name) and not value.is_literal
    text = ast.unparse(node) if node and is_variable else format_expression(value)
    return text if parameter.isdecimal() else f"{parameter}={text}"


def _index_operations(code_slice: CodeSlice) -> dict[tuple[str, str, str], Value]:
    """Map each (operation, parameter, argument label) to its first occurrence."""
    index: dict[tuple[str, str, str], Value] = {}
    for value in code_slice.operations:
        if value.label == value.operation or value is code_slice.answer:
            index.setdefault((value.operation, "", ""), value)
            for parameter, argument in value.arguments.items():
                index.setdefault((value.operation, parameter, argument.label), value)
    return index


def _compare_slices(submitted: CodeSlice, expected: CodeSlice) -> Iterator[Divergence]:
    actual, reference = _index_operations(submitted), _index_operations(expected)
    for key, value in actual.items():
        operation, parameter, label = key
        if key not in reference:
            candidates = [v for k, v in reference.items() if k[:2] == key[:2] and k not in actual]
            counterpart = candidates[0] if candidates else reference.get((operation, "", ""))
            # Every seed other than the solution's is the same divergence.
            label = "" if parameter in _SEED_PARAMETERS else label
            yield Divergence(
                Signature(False, operation, parameter, label), value.order, value, counterpart
            )
    parameters = {key[:2] for key in actual}
    next_order = math.inf
    for (operation, parameter, _), value in reversed(reference.items()):
        signature = Signature(True, operation, parameter)
        if call := actual.get((operation, "", "")):
            next_order = call.order
            if (operation, parameter) not in parameters:
                yield Divergence(signature, call.order, call, value)
        elif not parameter:  # sorted just before the next operation that both slices have
            yield Divergence(signature, next_order - 0.5, None, value)


def find_divergences(submitted: CodeSlice, expected: CodeSlice) -> list[Divergence]:
    """Return the divergences of `submitted` from `expected`, in evaluation order."""
    is_constant = submitted.answer.is_literal and not submitted.answer.module_path
    if is_constant and not expected.answer.is_literal:
        return [Divergence(Signature(False, "literal"), 0, submitted.answer, expected.answer)]
    return sorted(
        _compare_slices(submitted, expected),
        # Within one call, a changed input is the consequence of an earlier divergence.
        key=lambda item: (item.order, item.signature.parameter in (RECEIVER, "0", "1")),
    )


type GradedAnswer = tuple[Collection[Signature], bool]


def find_harmless_signatures(students: Iterable[Sequence[GradedAnswer]]) -> set[Signature]:
    """Return the divergences that the class's accepted answers show to be only another idiom.

    Each student is a sequence of (signatures, whether the autograder accepted the answer). They
    are evidence for a divergence if all their answers that have it were accepted, and evidence
    against it if one was not accepted and has no more suspect divergence to explain that.

    >>> idiom, mistake = Signature(False, "accuracy_score"), Signature(True, "dropna")
    >>> students = [[({idiom}, True)], [({idiom, mistake}, False)], [({idiom, mistake}, False)]]
    >>> find_harmless_signatures(students) == {idiom}
    True
    """
    # For each signature and each student who has it: their answers that were not accepted.
    rejections: dict[Signature, list[list[Collection[Signature]]]] = defaultdict(list)
    for answers in students:
        for signature in {signature for signatures, _ in answers for signature in signatures}:
            rejections[signature].append(
                [found for found, is_accepted in answers if not is_accepted and signature in found]
            )
    accepted_counts = {signature: cases.count([]) for signature, cases in rejections.items()}
    suspects: set[Signature] = set()
    for signature in sorted(rejections, key=lambda s: (accepted_counts[s] / len(rejections[s]), s)):
        accepted_count = accepted_counts[signature]
        unexplained_count = sum(
            any(map(suspects.isdisjoint, rejected)) for rejected in rejections[signature]
        )
        evidence_count = accepted_count + unexplained_count
        if not accepted_count or accepted_count < MIN_ACCEPTANCE_RATE * evidence_count:
            suspects.add(signature)
    return set(rejections) - suspects
