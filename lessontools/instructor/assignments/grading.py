"""`lt.mark`: from a class's notebooks to marks, gradebook files and feedback."""

from collections import defaultdict
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from os import PathLike
from pathlib import Path

from lessontools.core.messages import counted, listed
from lessontools.data.limits import check_size
from lessontools.instructor.assignments.autograder import Autograder
from lessontools.instructor.assignments.class_notices import iter_class_notices
from lessontools.instructor.assignments.class_report import render_class_page
from lessontools.instructor.assignments.feedback import (
    get_feedback_file_name,
    render_feedback_pages,
)
from lessontools.instructor.assignments.ledger import (
    AssignmentIdentity,
    format_ledger,
    load_ledger,
)
from lessontools.instructor.assignments.marks_table import (
    MARKS_FILE,
    check_table_copies,
    format_table,
)
from lessontools.instructor.assignments.overrides import (
    apply_overrides,
    build_table_rows,
    merge_table_edits,
    remove_settled_notices,
)
from lessontools.instructor.assignments.question_renames import (
    find_name_mismatch,
    merge_renames,
    rename_answers,
    validate_question_names,
)
from lessontools.instructor.assignments.records import Submission
from lessontools.instructor.assignments.results import ClassResults, Grade, Notice, StudentResult
from lessontools.instructor.assignments.review.decision_files import (
    DECISIONS_DIRECTORY,
    REVIEW_PAGE,
)
from lessontools.instructor.assignments.review.manual_grading import Review
from lessontools.instructor.assignments.review.review_page import render_review_page
from lessontools.instructor.assignments.solution import Solution, read_solution
from lessontools.instructor.assignments.submission_selection import (
    SubmissionSelector,
    get_typed_ids,
    parse_submitted_files,
)
from lessontools.instructor.assignments.table_transaction import (
    commit_transaction,
    read_snapshot,
    recover_transaction,
)
from lessontools.instructor.git_exclusion import keep_out_of_git
from lessontools.instructor.lms.feedback_archives import (
    CANVAS_ARCHIVE,
    MOODLE_ARCHIVE,
    build_feedback_archives,
)
from lessontools.instructor.lms.gradebook_export import (
    MOODLE_FILE,
    WORKSHEET_FILE,
    export_gradebooks,
    iter_zero_total_notices,
)
from lessontools.instructor.lms.roster import index_students, normalize_id, read_roster
from lessontools.instructor.private_marker import add_text_marker

MAX_STUDENT_COUNT = 10_000
_MAX_ATTEMPT_COUNT = 5
_MAX_PRINTED_NOTICE_COUNT = 5  # for each kind


@dataclass(frozen=True)
class Marked:
    """The result of `mark`. `marking.notices` lists what the instructor should know."""

    output_directory: Path
    marking: ClassResults
    git_messages: list[str]

    def __repr__(self) -> str:
        results, directory = self.marking.results, self.output_directory
        graded_count = sum(bool(result.grades) for result in results)
        total_count = sum(self.marking.compute_total(result) is not None for result in results)
        lines = [
            f"Marked {graded_count:,} of {counted(len(results), 'student')}, out of "
            f"{self.marking.out_of:g}. Totals in {directory / MARKS_FILE}: {total_count}."
        ]
        grades = [g for r in results if r.total_override is None for g in r.grades.values()]
        if undecided_count := sum(grade.points is None for grade in grades):
            lines.append(
                f"Waiting for a person: {counted(undecided_count, 'answer')}. "
                f"Open {directory / REVIEW_PAGE}, then run this again."
            )
        for heading, needs_action in (("To do", True), ("For information", False)):
            if notices := [n for n in self.marking.notices if n.needs_action == needs_action]:
                lines += [
                    f"{heading}, in {directory / 'class.html'}:",
                    *_summarize_notices(notices),
                ]
        lines += self.git_messages
        # Students choose file names, which could contain terminal control characters.
        return "\n".join("".join(filter(str.isprintable, line)) for line in lines)


def _summarize_notices(notices: list[Notice]) -> Iterator[str]:
    subjects_by_kind = defaultdict(list)
    for notice in notices:
        subjects_by_kind[notice.kind].append(notice.who)
    for kind, subjects in subjects_by_kind.items():
        printed_subjects = ", ".join(subjects[:_MAX_PRINTED_NOTICE_COUNT])
        ellipsis = ", ..." * (len(subjects) > _MAX_PRINTED_NOTICE_COUNT)
        yield f"  {kind} ({len(subjects)}): {printed_subjects}{ellipsis}"


@dataclass(frozen=True)
class _Inputs:
    solution: Solution
    submissions: Path
    roster: Path
    output_directory: Path
    id_column: str | None
    renamed: Mapping[str, str]


def mark(
    solution: str | PathLike[str],
    submissions: str | PathLike[str],
    roster: str | PathLike[str],
    out: str | PathLike[str],
    id_column: str | None = None,
    *,
    renamed: Mapping[str, str] | None = None,
    release_answers: bool = False,
) -> Marked:
    """Mark a directory of notebooks, or a zip from Moodle or Canvas, into the directory `out`.

    The solution runs once for each student's id. Their notebooks are read, and never run. Call it
    again at any time: marks that people gave are kept. docs/marks.md describes the outputs.

    `id_column` names the roster's column of ids. `renamed` maps a question's name in the
    submissions to its name in the solution. `release_answers=True` adds the expected answers to
    the feedback pages.

    >>> import json, pathlib, tempfile
    >>> import lessontools as lt
    >>> root = pathlib.Path(tempfile.mkdtemp())
    >>> code = 'import lessontools as lt; me = lt.student("s1"); lt.hand_in("leaves", 2 ** 3)'
    >>> solution = root / "homework.ipynb"
    >>> _ = solution.write_text(json.dumps({"cells": [{"cell_type": "code", "source": code}]}))
    >>> _ = (root / "class.csv").write_text("student\\ns1")
    >>> marked = lt.mark(solution, solution, root / "class.csv", out=root / "marks")
    >>> [notice.kind for notice in marked.marking.notices]
    ['no owner', 'missing']
    """
    paths = Path(submissions), Path(roster), Path(out)
    inputs = _Inputs(read_solution(Path(solution)), *paths, id_column, renamed or {})
    git_messages = []
    # If marks.csv is saved meanwhile, start again. The autograder's cache makes that quick.
    for _ in range(_MAX_ATTEMPT_COUNT):
        run = _GradingRun(inputs)
        git_messages += keep_out_of_git(map(Path, (solution, submissions, roster)))
        results = run.grade_class()
        if run.commit_marks(results):
            run.write_reports(results, release_answers)
            return Marked(inputs.output_directory, results, git_messages)
    raise OSError(
        f"{inputs.output_directory / MARKS_FILE} changed during each of {_MAX_ATTEMPT_COUNT}"
        " attempts, so it was not replaced. Close it in your spreadsheet, then run `mark` again."
    )


class _GradingRun:
    """One attempt of `mark`. The constructor reads and validates every input."""

    def __init__(self, inputs: _Inputs) -> None:
        self.solution, self.output_directory = inputs.solution, inputs.output_directory
        names = list(self.solution.questions)
        recover_transaction(self.output_directory)
        self.snapshot = read_snapshot(self.output_directory)
        identity = AssignmentIdentity(self.solution.path.name, self.solution.title, names)
        self.ledger = ledger = load_ledger(self.output_directory, identity)
        renames = merge_renames(ledger.renamed_questions, inputs.renamed, names)
        ledger.renamed_questions = renames

        files = list(parse_submitted_files(inputs.submissions, names, renames))
        submissions = [*filter(None, (f.submission for f in files)), *ledger.submissions.values()]
        validate_question_names([rename_answers(s, renames) for s in submissions], names)
        typed_ids = {id for submission in submissions for id in get_typed_ids(submission)}
        if ledger.submissions:  # keep the id column that the stored marks are keyed by
            typed_ids.update(ledger.get_table())
        self.students = read_roster(inputs.roster, inputs.id_column, typed_ids)
        suggestion = "Split it, and mark each part into its own directory."
        check_size(
            inputs.roster.name, len(self.students), "students", MAX_STUDENT_COUNT, suggestion
        )

        students_by_id = index_students(self.students)
        ledger.update_student_ids(students_by_id)
        self.selector = SubmissionSelector(self.students, ledger.submissions)
        self.selector.select_submissions(files)
        self.submissions = {
            key: rename_answers(submission, renames)
            for key, submission in self.selector.submissions.items()
        }
        self.table_notices = [
            *check_table_copies(self.output_directory),
            *merge_table_edits(ledger, self.output_directory / MARKS_FILE, students_by_id),
            *self._iter_resubmission_notices(),
        ]
        ledger.upload_paths |= self.selector.upload_paths
        ledger.submissions |= self.selector.submissions
        for key in self.selector.group_conflicts:  # so that removing a file resolves the conflict
            ledger.submissions.pop(key, None)

    def _iter_resubmission_notices(self) -> Iterator[Notice]:
        for student in self.students:
            key = normalize_id(student.id)
            old, new = self.ledger.submissions.get(key), self.selector.submissions.get(key)
            if new and self.ledger.overrides.get(key) and (not old or old.answers != new.answers):
                message = "New answers arrived after your override, which still applies. Check it."
                yield Notice(student.id, "changed since override", message)

    def grade_class(self) -> ClassResults:
        """Apply the autograder, then the reviewers' decisions, then the overrides."""
        self.output_directory.mkdir(parents=True, exist_ok=True)
        gitignore = add_text_marker("*", "marks").encode()
        _write_if_changed(self.output_directory / ".gitignore", gitignore)
        results = self._run_autograder()
        solution_cells = [cell.source for cell in self.solution.cells if cell.kind == "code"]
        self.review = Review(results, self.submissions, solution_cells, self.output_directory)
        self.review.apply_decisions()
        override_notices = apply_overrides(self.ledger, results)
        results.notices += iter_class_notices(results, self.submissions)
        remove_settled_notices(results)
        results.notices += [*override_notices, *self.table_notices]
        return results

    def _run_autograder(self) -> ClassResults:
        autograder = Autograder(self.solution, self.output_directory / ".marked.json")
        renames = self.ledger.renamed_questions
        questions = [
            replace(q, former_names=tuple(old for old, new in renames.items() if new == q.name))
            for q in autograder.get_questions()
        ]
        results = ClassResults(self.solution.title, questions, [], list(self.selector.notices))
        outcomes = autograder.grade_submissions(self.submissions)
        for student in self.students:
            result, key = StudentResult(student), normalize_id(student.id)
            results.results.append(result)
            if isinstance(outcome := outcomes.get(key), str):
                results.notices.append(Notice(student.id, "the solution failed", outcome))
            elif outcome:
                self._add_grades(result, outcome, self.submissions[key])
        return results

    def _add_grades(
        self, result: StudentResult, grades: Mapping[str, Grade], submission: Submission
    ) -> None:
        for name, grade in grades.items():
            result.grades[name] = replace(grade, code=grade.code or submission.code.get(name, ""))
        if mismatch := find_name_mismatch(submission, grades):
            unknown_names, missing_names = mismatch
            message = f"No answer has this name, but the notebook answers {listed(unknown_names)}."
            for name in missing_names:
                result.grades[name] = replace(result.grades[name], points=None, message=message)
        if submission.group_ids:
            members = self.selector.get_named_students(submission) | {result.student}
            result.group_ids = tuple(sorted(member.id for member in members))

    def commit_marks(self, results: ClassResults) -> bool:
        """Write marks.csv and the ledger. Return False if either has changed since it was read."""
        rows = build_table_rows(self.ledger, results)
        run_id = self.ledger.record_run({normalize_id(id): row for id, row in rows.items()})
        table_text, ledger_text = format_table(rows, run_id), format_ledger(self.ledger)
        return commit_transaction(self.output_directory, table_text, ledger_text, self.snapshot)

    def write_reports(self, results: ClassResults, release_answers: bool) -> None:
        """Write the files that are derived from `results`, and that every run replaces."""
        feedback_pages = render_feedback_pages(results, release_answers)
        texts = {f"feedback/{name}": page for name, page in feedback_pages.items()}
        pages = {s: feedback_pages[get_feedback_file_name(s.id)] for s in self.students}
        archives, notices = build_feedback_archives(results, pages, self.ledger.upload_paths)
        results.notices += [*notices, *iter_zero_total_notices(results)]
        texts |= export_gradebooks(results) | {"class.html": render_class_page(results)}
        texts[REVIEW_PAGE] = render_review_page(self.review)
        (self.output_directory / DECISIONS_DIRECTORY).mkdir(exist_ok=True)
        files = {name: text.encode() for name, text in texts.items()} | archives
        for name in {MOODLE_ARCHIVE, CANVAS_ARCHIVE, MOODLE_FILE, WORKSHEET_FILE} - files.keys():
            (self.output_directory / name).unlink(missing_ok=True)  # it would have outdated marks
        for name, content in files.items():
            _write_if_changed(self.output_directory / name, content)


def _write_if_changed(path: Path, content: bytes) -> None:
    if path.exists() and path.read_bytes() == content:
        return
    path.parent.mkdir(exist_ok=True)
    staged = path.with_name(f".{path.name}.staged")
    try:
        staged.write_bytes(content)
        staged.replace(path)
    finally:
        staged.unlink(missing_ok=True)
