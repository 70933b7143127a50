"""The dependency slice of an answer: the statements and operations that compute it."""

import hashlib
import re
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from operator import attrgetter

from lessontools.instructor.assignments.results import Question
from lessontools.instructor.assignments.review.dataflow import HandIn, Value


@dataclass(frozen=True)
class CodeSlice:
    """`lines` maps (cell index, line number) to source. `operations` are in evaluation order.

    Two slices have the same `digest` if their normalised code is the same.
    """

    lines: dict[tuple[int, int], str]
    answer: Value
    operations: list[Value]
    digest: str


def _find_reachable[T](roots: Iterable[T], get_children: Callable[[T], Iterable[T]]) -> set[T]:
    reachable = set(stack := list(roots))
    while stack:
        children = set(get_children(stack.pop())) - reachable
        reachable |= children
        stack += children
    return reachable


def _select_hand_in(
    hand_ins: Sequence[HandIn], question: Question, cell_index: int | None
) -> HandIn | None:
    """Return the last call for `question`, preferring the cell whose record was graded."""
    names = {question.name, *question.former_names}
    calls = [call for call in hand_ins if call.question_name in names]
    calls = [call for call in calls if call.statement.cell_index == cell_index] or calls
    return calls[-1] if calls else None


def extract_slice(
    code_cells: Sequence[str],
    hand_ins: Sequence[HandIn],
    question: Question,
    cell_index: int | None = None,
) -> CodeSlice | None:
    """Return the slice for `question`, or None if `hand_ins` has no call for it.

    >>> from lessontools.instructor.assignments.review.dataflow import find_hand_ins
    >>> cells = ["a = 1", "b = 2", "hand_in('q', a + 1)"]
    >>> code_slice = extract_slice(cells, find_hand_ins(cells), Question("q", "number", 1))
    >>> list(code_slice.lines.values())
    ['a = 1', "hand_in('q', a + 1)"]
    """
    if (call := _select_hand_in(hand_ins, question, cell_index)) is None:
        return None
    # Seeding and plotting act through global state, which no variable connects to the answer.
    first_order = min(call.previous_order, call.answer.order)
    roots = [(call.answer, call.statement)] + [
        (value, statement)
        for value, statement in call.side_effects
        if value.operation == "seed" or (question.form == "figure" and value.order > first_order)
    ]
    statements = _find_reachable((root[1] for root in roots), attrgetter("dependencies"))
    cell_indices = {statement.cell_index for statement in statements}
    cell_lines = {index: re.split(r"\r\n|\r|\n", code_cells[index]) for index in cell_indices}
    locations = {(s.cell_index, number) for s in statements for number in s.line_numbers}
    values = _find_reachable((root[0] for root in roots), lambda value: value.arguments.values())
    return CodeSlice(
        {
            (index, number): "".join(cell_lines[index][number - 1 : number])
            for index, number in sorted(locations)
        },
        call.answer,
        sorted((value for value in values if not value.is_literal), key=attrgetter("order")),
        hashlib.sha256("".join(sorted(value.digest for value, _ in roots)).encode()).hexdigest(),
    )
