"""Notices about patterns in the graded submissions."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping
from importlib.metadata import version

from lessontools.core.messages import counted, listed
from lessontools.instructor.assignments.records import Submission
from lessontools.instructor.assignments.results import ClassResults, Notice, StudentResult
from lessontools.instructor.lms.roster import normalize_id

_MIN_SHARED_WORD_COUNT = 12
_MIN_SHARED_DECIMAL_COUNT = 2


def iter_class_notices(
    results: ClassResults, submissions: Mapping[str, Submission]
) -> Iterator[Notice]:
    """Yield the notices. A grade that a person has decided produces none about its student."""
    graded_results = [
        result
        for result in results.results
        if normalize_id(result.student.id) in submissions
        and len(result.grades) == len(results.questions)
    ]
    for result in graded_results:
        yield from _iter_student_notices(result, submissions[normalize_id(result.student.id)])
    yield from _iter_duplicate_notices(results, graded_results)
    yield from _iter_version_notices(submissions)


def _iter_student_notices(result: StudentResult, submission: Submission) -> Iterator[Notice]:
    student_id, answers = result.student.id, submission.answers
    names = [name for name, grade in result.grades.items() if grade.decided_by == "autograder"]
    decided_names = [name for name in names if result.grades[name].points is not None]
    if repeated_names := [name for name in decided_names if name in submission.twice]:
        message = f"Cells disagree on {listed(repeated_names, 20)}. The latest answer was marked."
        yield Notice(student_id, "two answers", message, needs_action=False)
    if blank_names := [name for name in decided_names if answers.get(name) is None]:
        # A missing record can be an accident, whereas a blank one was left blank.
        has_unrun_cell = any(name not in answers for name in blank_names)
        cause = " A cell was not run, or raised an exception." * has_unrun_cell
        message = f"0 for {listed(blank_names, 20)}.{cause}"
        yield Notice(student_id, "unanswered", message, needs_action=has_unrun_cell)
    elif decided_names and not any(grade.points for grade in result.grades.values()):
        message = "No answer is correct. Check that it is this assignment, on their own sample."
        yield Notice(student_id, "nothing right", message)


def _iter_duplicate_notices(results: ClassResults, graded: list[StudentResult]) -> Iterator[Notice]:
    """Report equal texts, and equal numbers that are correct for only some of the samples."""
    numeric_names = [question.name for question in results.questions if question.form == "number"]
    written_names = [question.name for question in results.questions if question.form == "written"]
    by_numbers: dict[tuple[str, ...], list[StudentResult]] = defaultdict(list)
    by_text: dict[tuple[str, ...], list[StudentResult]] = defaultdict(list)
    for result in graded:
        numbers = tuple(result.grades[name].submitted for name in numeric_names)
        if sum("." in number for number in numbers) >= _MIN_SHARED_DECIMAL_COUNT:
            by_numbers[numbers].append(result)
        for name in written_names:
            words = result.grades[name].submitted.casefold().split()
            if len(words) >= _MIN_SHARED_WORD_COUNT:
                by_text[name, *words].append(result)

    duplicates = [
        ("every number", matches)
        for matches in by_numbers.values()
        if len({tuple(r.grades[name].points for name in numeric_names) for r in matches}) > 1
    ]
    duplicates += [(f"the text of {name!r}", matches) for (name, *_), matches in by_text.items()]
    for description, matches in duplicates:
        if len({result.group_ids or result.student.id for result in matches}) > 1:
            ids = listed([result.student.id for result in matches], 20)
            message = f"These students share {description}: {ids}. Their marks are unchanged."
            yield Notice(
                counted(len(matches), "student"), "same answers", message, needs_action=False
            )


def _iter_version_notices(submissions: Mapping[str, Submission]) -> Iterator[Notice]:
    installed_version = version("scikit-learn")
    version_counts = Counter(submission.scikit_learn for submission in submissions.values())
    for student_version, count in version_counts.items():
        if student_version and student_version.split(".")[:2] != installed_version.split(".")[:2]:
            message = (
                f"They used scikit-learn {student_version}, and the solution ran on"
                f" {installed_version}. If it fits scikit-learn models, pass a tolerance, or mark"
                " with their version."
            )
            yield Notice(counted(count, "student"), "another version", message, needs_action=False)
