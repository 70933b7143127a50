"""Group the answers to a question that one decision can settle."""

import ast
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass

from lessontools.instructor.assignments.results import Question
from lessontools.instructor.assignments.review.answers import Answer, Work, compute_digest
from lessontools.instructor.assignments.review.code_slices import extract_slice
from lessontools.instructor.assignments.review.dataflow import find_hand_ins, parse_cell
from lessontools.instructor.assignments.review.divergences import (
    Divergence,
    GradedAnswer,
    find_divergences,
    find_harmless_signatures,
)


@dataclass(frozen=True)
class GroupedAnswer:
    """`divergences` omits the harmless ones, unless there are no others."""

    answer: Answer
    group_key: str
    divergences: list[Divergence]


def _is_autograded(question: Question) -> bool:
    """Other questions are never accepted automatically, so they are no evidence of harm."""
    return question.form not in ("written", "figure", "code") and not question.rubric


def _compute_group_key(answer: Answer, divergences: Sequence[Divergence]) -> str:
    form, grade = answer.question.form, answer.automatic
    if form == "written" or answer.code_slice is None:
        return answer.labels[0]
    signatures = sorted({divergence.signature for divergence in divergences})
    code: object = signatures if signatures or form == "figure" else answer.code_slice.digest
    if form == "code":  # a rubric can reward what the slice omits, such as `raise` or a docstring
        nodes = (node for statement in parse_cell(grade.submitted) for node in ast.walk(statement))
        code = [answer.code_slice.digest, *(type(node).__name__ for node in nodes)]
    return compute_digest(repr([grade.points, grade.relation, grade.mistake, code]))


def group_answers(answers: Sequence[Answer], solution_cells: Sequence[str]) -> list[GroupedAnswer]:
    """Return the reviewable answers, each with the key of its group within its question."""
    reviewable = [answer for answer in answers if answer.is_reviewable]
    divergences: dict[Answer, list[Divergence]] = {}
    evidence: dict[Work, list[GradedAnswer]] = defaultdict(list)
    if any(answer.question.form != "written" for answer in reviewable):
        hand_ins = find_hand_ins(solution_cells)
        questions = {answer.question.name: answer.question for answer in answers}
        solution_slices = {
            name: extract_slice(solution_cells, hand_ins, question)
            for name, question in questions.items()
            if question.form != "written"
        }
        for answer in answers:
            expected = solution_slices.get(answer.question.name)
            if expected and (answer.is_reviewable or answer.is_accepted) and answer.code_slice:
                divergences[answer] = find_divergences(answer.code_slice, expected)
                if _is_autograded(answer.question):
                    signatures = {divergence.signature for divergence in divergences[answer]}
                    evidence[answer.work].append((signatures, answer.is_accepted))
    harmless = find_harmless_signatures(evidence.values())
    grouped = []
    for answer in reviewable:
        found = divergences.get(answer, [])
        significant = [item for item in found if item.signature not in harmless]
        if not significant and _is_autograded(answer.question):
            significant = found  # one of them made a difference on this student's rows
        grouped.append(GroupedAnswer(answer, _compute_group_key(answer, significant), significant))
    return grouped
