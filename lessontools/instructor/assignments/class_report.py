"""Render the instructor's page: a to-do list, each question's results, and the totals."""

import math
import statistics
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from lessontools.instructor.assignments.results import (
    ClassResults,
    Grade,
    Notice,
    Question,
    StudentResult,
)
from lessontools.instructor.assignments.review.decision_files import REVIEW_PAGE
from lessontools.instructor.assignments.templating import render_page

MAX_BIN_COUNT, MAX_MISTAKE_COUNT = 12, 5


class _QuestionSummary(NamedTuple):
    """`undecided_ids` omits students whose total is overridden: nothing waits for their marks."""

    question: Question
    outcome_counts: Counter[str]
    mean: float | None
    common_mistakes: list[tuple[str, int]]
    unexplained_count: int
    unreviewed_count: int
    undecided_ids: list[str]


def _classify_grade(grade: Grade, question: Question) -> str:
    if grade.points is None:
        return "undecided"
    if grade.points >= question.marks:
        return "full"
    if grade.points:
        return "part"
    return "none" if grade.submitted or grade.image else "blank"


def _summarize_question(question: Question, results: Sequence[StudentResult]) -> _QuestionSummary:
    graded = [(result, grade) for result in results if (grade := result.grades.get(question.name))]
    grades = [grade for _, grade in graded]
    points = [grade.points for grade in grades if grade.points is not None]
    penalized = [grade for grade in grades if _classify_grade(grade, question) in ("part", "none")]
    mistakes = Counter(grade.mistake for grade in penalized if grade.mistake)
    return _QuestionSummary(
        question,
        Counter(_classify_grade(grade, question) for grade in grades),
        statistics.fmean(points) if points else None,
        mistakes.most_common(MAX_MISTAKE_COUNT),
        len(penalized) - mistakes.total(),
        sum(grade.decided_by == "autograder" for grade in penalized),
        [r.student.id for r, grade in graded if grade.points is None and r.total_override is None],
    )


def _compute_histogram(totals: Sequence[float], max_total: float) -> list[tuple[float, int]]:
    """Return each bin's lower edge and count.

    >>> _compute_histogram([0, 1.5, 2, 2], 2)
    [(0, 1), (1, 1), (2, 2)]
    """
    upper_edge = max(max_total, *totals)
    widths = (digit * 10**exponent for exponent in range(309) for digit in (1, 2, 5))
    width = next(width for width in widths if upper_edge / width <= MAX_BIN_COUNT)
    counts = Counter(max(0, math.floor(total / width)) for total in totals)
    return [(index * width, counts[index]) for index in range(math.floor(upper_edge / width) + 1)]


def _group_by_kind(notices: Iterable[Notice]) -> dict[str, list[Notice]]:
    groups = defaultdict(list)
    for notice in notices:
        groups[notice.kind].append(notice)
    return groups


def render_class_page(results: ClassResults) -> str:
    """Return the page's HTML. Its to-do list has only what is still open in `results`."""
    students, notices = results.results, results.notices
    totals = [total for total in map(results.compute_total, students) if total is not None]
    return render_page(
        "class.html",
        results.title,
        "marks",
        results=results,
        review_page=REVIEW_PAGE,
        open_notices=_group_by_kind(notice for notice in notices if notice.needs_action),
        other_notices=_group_by_kind(notice for notice in notices if not notice.needs_action),
        student_names={result.student.id: result.student.name for result in students},
        graded_count=sum(bool(result.grades) for result in students),
        summaries=[_summarize_question(question, students) for question in results.questions],
        totals=totals,
        histogram=_compute_histogram(totals, results.out_of) if totals else [],
        median=statistics.median(totals) if totals else None,
    )
