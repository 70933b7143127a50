"""Render the review page: every answer that was not accepted, grouped, with no student named."""

import hashlib
from collections import Counter, defaultdict
from collections.abc import Callable, Sequence
from functools import partial

from lessontools.instructor.assignments.results import Grade
from lessontools.instructor.assignments.review import decision_files
from lessontools.instructor.assignments.review.answers import Answer, Work
from lessontools.instructor.assignments.review.divergences import format_expression
from lessontools.instructor.assignments.review.grouping import GroupedAnswer, group_answers
from lessontools.instructor.assignments.review.manual_grading import SHORT_LABEL_LENGTH, Review
from lessontools.instructor.assignments.review.redaction import Redactor
from lessontools.instructor.assignments.templating import format_image_url, reflow_text, render_page
from lessontools.instructor.private_marker import add_json_marker

MAX_CODE_LENGTH = 20_000
MAX_DIVERGENCE_COUNT = 6
MAX_CONTEXT_ANSWER_LENGTH = 200


def _split_code(item: GroupedAnswer) -> list[str]:
    """Return the code before, at and after the first divergence."""
    answer = item.answer
    submission, name = answer.work.submission, answer.question.name
    if answer.question.form == "written" or answer.code_slice is None:
        code = answer.automatic.code or submission.code.get(name, "")
        index = submission.answer_cell_indices.get(name)
        if not code and index is not None and answer.question.form != "written":
            code = submission.code_cells[index]
        return [code, "", ""]
    start = end = (-1, 0)
    if item.divergences and (value := item.divergences[0].submitted):
        start = value.cell_index, getattr(value.node, "lineno", 0)
        end = value.cell_index, getattr(value.node, "end_lineno", 0)
    segments = ["", "", ""]
    for location, line in answer.code_slice.lines.items():
        segments[0 if location < start else 1 if location <= end else 2] += f"{line}\n"
    return segments


def _format_other_answers(answer: Answer, review: Review) -> str:
    """A written answer quotes its author's own numbers, which a marker may want to check."""
    grades = answer.work.results[0].grades
    return "\n".join(
        f"{question.name}: {grades[question.name].submitted[:MAX_CONTEXT_ANSWER_LENGTH]}"
        for question in review.results.questions
        if question.form not in ("written", "figure", "code") and question.name in grades
    )


def _get_override(answer: Answer) -> float | None:
    """Return the points typed into marks.csv, if every author's grade is overridden."""
    grades = [
        result.grades.get(answer.question.name, Grade(None)) for result in answer.work.results
    ]
    return grades[0].points if all(grade.decided_by == "override" for grade in grades) else None


def _serialize_answer(
    item: GroupedAnswer,
    same_work: Sequence[GroupedAnswer],
    review: Review,
    redact_text: Callable[[str], str],
) -> dict[str, object]:
    answer, grade = item.answer, item.answer.automatic
    is_written = answer.question.form == "written"
    first = item.divergences[0] if item.divergences else None
    summaries = dict.fromkeys(
        divergence.format_summary()
        for divergence in item.divergences
        # The arguments of an added operation add nothing to its summary.
        if divergence.expected or not divergence.signature.parameter or divergence is first
    )
    submitted = redact_text(grade.submitted)
    return {
        "labels": answer.labels,
        "shortLabel": answer.labels[0][:SHORT_LABEL_LENGTH],
        "digest": answer.digest,
        "codeDigests": answer.code_digests,
        "groupKey": item.group_key,
        "shareKey": int.from_bytes(hashlib.sha256(item.group_key.encode()).digest()[:4]),
        "automaticPoints": grade.points,
        "overridePoints": _get_override(answer),
        "relation": redact_text(grade.mistake or grade.relation),
        "message": "" if is_written else redact_text(grade.message),
        "submitted": reflow_text(submitted) if is_written else submitted,
        "expected": "" if is_written else redact_text(grade.expected),
        "image": format_image_url(grade.image),
        "expectedImage": format_image_url(grade.expected_image),
        "code": [redact_text(segment[-MAX_CODE_LENGTH:]) for segment in _split_code(item)],
        "divergences": [redact_text(text) for text in list(summaries)[:MAX_DIVERGENCE_COUNT]],
        "solutionCode": format_expression(first.expected) if first else "",
        "affectedQuestions": [
            other.answer.question.name
            for other in same_work
            if other is not item and first
            if any(divergence.signature == first.signature for divergence in other.divergences)
        ],
        "otherAnswers": redact_text(_format_other_answers(answer, review)) if is_written else "",
    }


def _create_redactor(review: Review, items_by_work: dict[Work, list[GroupedAnswer]]) -> Redactor:
    student_texts = (
        " ".join(
            text for item in items for text in (item.answer.automatic.submitted, *_split_code(item))
        )
        for items in items_by_work.values()
    )
    instructor_texts = [*review.solution_cells]
    for question in review.results.questions:
        instructor_texts += [question.prompt, question.model_answer, *question.rubric]
    roster = [result.student for result in review.results.results]
    return Redactor(roster, student_texts, " ".join(instructor_texts))


def render_review_page(review: Review) -> str:
    """Return the page's HTML. Call it after overrides, which the page shows as settled."""
    items = group_answers(review.answers, review.solution_cells)
    group_sizes = Counter((item.answer.question.name, item.group_key) for item in items)
    items_by_work = defaultdict(list)
    for item in items:
        items_by_work[item.answer.work].append(item)
    redactor = _create_redactor(review, items_by_work)

    def get_sort_key(item: GroupedAnswer) -> tuple[bool, int, str, str]:
        """Undecided first, then large groups. Never roster order, which would identify authors."""
        answer, size = item.answer, group_sizes[item.answer.question.name, item.group_key]
        return answer.automatic.points is not None, -size, item.group_key, answer.labels[0]

    answers_by_question = defaultdict(list)
    for item in sorted(items, key=get_sort_key):
        work = item.answer.work
        redact_text = partial(redactor.redact_text, authors=[r.student for r in work.results])
        serialized = _serialize_answer(item, items_by_work[work], review, redact_text)
        answers_by_question[item.answer.question.name].append(serialized)
    questions = [q for q in review.results.questions if q.name in answers_by_question]
    header = {
        "format": decision_files.FORMAT,
        "version": decision_files.VERSION,
        "assignment": review.original_title,
    }
    state = {
        "file": add_json_marker(header, "marks"),
        "readableVersions": decision_files.READABLE_VERSIONS,
        "questions": [
            {
                "name": question.name,
                "form": question.form,
                "maxPoints": question.marks,
                "rubric": list(question.rubric.items()),
                "answers": answers_by_question[question.name],
            }
            for question in questions
        ],
        "decisions": [decision.serialize() for item in items for decision in item.answer.decisions],
    }
    return render_page(
        "review.html",
        review.results.title,
        "marks",
        scripts=["decision_store.js", "review_view.js", "review_controller.js"],
        questions=questions,
        state=state,
        decisions_directory=decision_files.DECISIONS_DIRECTORY,
    )
