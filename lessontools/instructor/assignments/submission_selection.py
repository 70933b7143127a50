"""Select the submission to grade for each student. Every doubtful case produces a notice."""

from collections import defaultdict
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path

from lessontools.core.messages import listed
from lessontools.instructor.assignments.question_renames import rename_answers
from lessontools.instructor.assignments.records import Submission, read_submission
from lessontools.instructor.assignments.results import Notice
from lessontools.instructor.lms.downloads import iter_submitted_files
from lessontools.instructor.lms.file_ownership import FileOrigin, OriginResolver
from lessontools.instructor.lms.moodle_worksheet import parse_worksheet_row
from lessontools.instructor.lms.roster import Student, index_students, normalize_id

_MANUAL_SUGGESTION = "Correct the files and mark again, or type the marks into marks.csv."


@dataclass(frozen=True)
class ParsedFile:
    """A submitted file without its bytes. It can be graded if `error_kind` is empty."""

    path: str
    upload_path: str
    submission: Submission | None = None
    error_kind: str = ""
    error: str = ""
    is_attachment: bool = False
    origin: FileOrigin = field(default_factory=FileOrigin)


def get_typed_ids(submission: Submission | None) -> list[str]:
    """Return the normalized ids that were passed to `lt.student`."""
    return (submission.group_ids or submission.ids) if submission else []


def parse_submitted_files(
    source: Path, question_names: Collection[str], renames: Mapping[str, str]
) -> Iterator[ParsedFile]:
    for file in iter_submitted_files(source):
        parsed = ParsedFile(file.path, file.upload_path, is_attachment=file.is_attachment)
        if file.content is None:
            yield replace(parsed, error_kind="unreadable", error=file.error)
            continue
        try:
            submission = read_submission(file.content)
        except ValueError as error:
            yield replace(parsed, error_kind="unreadable", error=str(error))
            continue
        kind, message = _diagnose_submission(rename_answers(submission, renames), question_names)
        yield replace(parsed, submission=submission, error_kind=kind, error=message)


def _diagnose_submission(submission: Submission, names: Collection[str]) -> tuple[str, str]:
    """Return the kind and message of the error that prevents grading, or empty strings."""
    if not submission.answers and submission.private_outputs:
        return "not run", (
            'Colab removed its outputs, because "Omit code cell output when saving this notebook"'
            " is on. Ask the student to turn that off under Edit > Notebook settings, run all"
            " cells, and download it again."
        )
    if not submission.answers:
        return "not run", (
            "Its outputs record no answer. Ask the student to run all cells, and to save the"
            " notebook with its outputs."
        )
    if 2 * sum(name in names for name in submission.answers) < len(submission.answers):
        message = f"It answers {listed(submission.answers)}. Ask for this assignment's notebook."
        return "another assignment", message
    return "", ""


class SubmissionSelector:
    """Assigns files to students. Its result dicts are keyed by normalized student id.

    Attributes
    ----------
    submissions : dict
        The submission to grade: a new one, or else the one in `stored_submissions`.
    upload_paths : dict
        The upload that each new submission came from.
    group_conflicts : set
        The students whose current files disagree about their group.
    """

    def __init__(
        self, students: Sequence[Student], stored_submissions: Mapping[str, Submission]
    ) -> None:
        self._students, self._stored_submissions = students, stored_submissions
        self._students_by_id = index_students(students)
        self._files_by_student: dict[Student, list[ParsedFile]] = defaultdict(list)
        # For each id that is not on the roster, the distinct groups or individuals that typed it.
        self._unknown_id_users: dict[str, set[frozenset[Student]]] = defaultdict(set)
        self._moodle_group_files: dict[Student, ParsedFile] = {}
        self.submissions: dict[str, Submission] = {}
        self.upload_paths: dict[str, str] = {}
        self.group_conflicts: set[str] = set()
        self.notices: list[Notice] = []

    def select_submissions(self, files: Sequence[ParsedFile]) -> None:
        resolver = OriginResolver(self._students, {file.upload_path for file in files})
        files = [replace(f, origin=resolver.resolve_origin(f.path, f.upload_path)) for f in files]
        notebook_uploaders = {_get_uploader(file) for file in files if not file.is_attachment}
        for file in files:
            if not file.is_attachment or _get_uploader(file) not in notebook_uploaders:
                self._assign_file(file)
        self._validate_roster_match(files)
        for student in self._students:
            self._select_submission(student)

    def get_named_students(self, submission: Submission | None) -> frozenset[Student]:
        """Return the students on the roster whose ids `submission` contains."""
        return frozenset(filter(None, map(self._students_by_id.get, get_typed_ids(submission))))

    def _get_unknown_ids(self, submission: Submission | None) -> list[str]:
        return [id for id in get_typed_ids(submission) if id not in self._students_by_id]

    def _add_notice(self, student: Student, kind: str, message: str, action: bool = True) -> None:
        self.notices.append(Notice(student.id, kind, message, needs_action=action))

    def _assign_file(self, file: ParsedFile) -> None:
        if not (students := self._find_authors(file)):
            ids = listed(get_typed_ids(file.submission))
            cause = file.error or f"Its id, {ids}, is not that of one student on the roster."
            suggestion = "If you know its author, put their id in the file name."
            self.notices.append(Notice(file.path, "no owner", f"{cause} {suggestion}"))
            return
        for student in students:
            self._files_by_student[student].append(file)
        for unknown_id in self._get_unknown_ids(file.submission):
            self._unknown_id_users[unknown_id].add(students)
        self._moodle_group_files |= dict.fromkeys(file.origin.group, file)

    def _find_authors(self, file: ParsedFile) -> frozenset[Student]:
        """The uploader takes precedence over the typed ids, so a copied file harms nobody else."""
        named_students, origin = self.get_named_students(file.submission), file.origin
        is_group = bool(file.submission and file.submission.group_ids)
        if origin.group and named_students.isdisjoint(origin.group):
            return frozenset(origin.group)
        if origin.group:
            return named_students if is_group else named_students.intersection(origin.group)
        if not origin.owner:
            return named_students if is_group or len(named_students) == 1 else frozenset()
        if is_group and (origin.owner in named_students or self._get_unknown_ids(file.submission)):
            return named_students | {origin.owner}
        return frozenset([origin.owner])

    def _validate_roster_match(self, files: Sequence[ParsedFile]) -> None:
        typed_ids = sorted({id for file in files for id in get_typed_ids(file.submission)})
        if len(typed_ids) > 1 and not self._files_by_student and not self._stored_submissions:
            raise ValueError(
                f"No column of the roster contains the submitted ids ({listed(typed_ids)}), and no"
                " file name identifies a student. Check that the roster is this class's, and add a"
                " column with those ids. An anonymous Moodle worksheet needs Moodle's download"
                " with its original file names."
            )

    def _select_submission(self, student: Student) -> None:
        key, files = normalize_id(student.id), self._files_by_student.get(student, [])
        for file in files:
            if file.error_kind:
                self._add_notice(student, file.error_kind, f"{file.path}: {file.error}")
        if candidates := [file for file in files if not file.error_kind]:
            # The student's own upload comes first, because feedback returns to it.
            candidates.sort(key=lambda file: file.origin.owner != student)
            file = candidates[0]
            if (
                file.submission
                and self._check_membership(student, candidates)
                and self._check_duplicates(student, candidates)
                and self._check_ids(student, file, file.submission)
            ):
                self.submissions[key], self.upload_paths[key] = file.submission, file.upload_path
                self._report_status(student, file)
        elif key in self._stored_submissions:
            self.submissions[key] = self._stored_submissions[key]
            message = "There is no usable file in this run, so the previous submission was marked."
            self._add_notice(student, "marked before", message, action=False)
        elif group_file := not files and self._moodle_group_files.get(student):
            message = f"Their Moodle group's notebook, {group_file.path}, does not name them."
            self._add_notice(student, "not named in group", f"{message} {_MANUAL_SUGGESTION}")
        elif not files:
            self._add_notice(student, "missing", "No notebook was found, so the marks are blank.")

    def _check_membership(self, student: Student, files: list[ParsedFile]) -> bool:
        """Return whether all of the student's submissions agree about their group."""

        def get_members(submission: Submission | None) -> frozenset[Student]:
            is_group = submission and submission.group_ids
            return self.get_named_students(submission if is_group else None) | {student}

        groups = {get_members(file.submission) for file in files}
        key, sources = normalize_id(student.id), listed([file.path for file in files])
        stored_submission = self._stored_submissions.get(key)
        if len(groups) > 1:
            self.group_conflicts.add(key)
            suggestion = "Remove the file that is wrong, or type the marks into marks.csv."
        elif (
            stored_submission
            and get_members(stored_submission) not in groups
            and student not in (files[0].origin.owner, *files[0].origin.group)
        ):
            # Someone else's upload must not replace this student's earlier work.
            sources += " and the submission that was marked earlier"
            suggestion = "Add a copy of the correct file with only their id as its name."
        else:
            return True
        message = f"{sources} disagree about this student's group, so none was marked."
        self._add_notice(student, "two groups", f"{message} {suggestion}")
        return False

    def _check_duplicates(self, student: Student, files: list[ParsedFile]) -> bool:
        """Return whether `files` contain the same answers."""
        paths = listed([file.path for file in files])
        if any(file.submission != files[0].submission for file in files):
            suggestion = "Remove all but one, or put its author's id in its name, and mark again."
            self._add_notice(
                student, "two files", f"{paths} differ, so none was marked. {suggestion}"
            )
            return False
        if len(files) > 1 and len(self._find_authors(files[0])) == 1:
            message = f"{paths} contain the same answers, which were marked."
            self._add_notice(student, "two files", message, action=False)
        return True

    def _check_ids(self, student: Student, file: ParsedFile, submission: Submission) -> bool:
        """Return whether the answers were computed on this student's or this group's sample."""
        unknown_ids = self._get_unknown_ids(submission)
        shared_ids = [id for id in unknown_ids if len(self._unknown_id_users[id]) > 1]
        if others := self.get_named_students(submission) - self._find_authors(file):
            other_ids = ", ".join(sorted(other.id for other in others))
            kind, cause = "someone else's id", f"Its answers are for the sample of {other_ids}"
        elif len(submission.ids) > 1:
            kind, cause = "two ids", f"Its answers were recorded under {listed(submission.ids)}"
        elif shared_ids and student not in self.get_named_students(submission):
            kind, cause = "someone else's id", f"Another student also used {listed(shared_ids)}"
        else:
            worksheet_row = parse_worksheet_row(student)
            if unknown_ids and not (worksheet_row and worksheet_row.is_anonymous):
                message = (
                    f"{listed(unknown_ids)} is not on the roster. The answers were marked on the"
                    " sample for the ids as typed."
                )
                self._add_notice(student, "mistyped id", message, bool(submission.group_ids))
            return True
        self._add_notice(student, kind, f"{cause}, so it was not marked. {_MANUAL_SUGGESTION}")
        return False

    def _report_status(self, student: Student, file: ParsedFile) -> None:
        worksheet_row = parse_worksheet_row(student)
        if file.origin.is_late or (worksheet_row and worksheet_row.is_late):
            message = f"{file.path} was late. No penalty was applied."
            self._add_notice(student, "late", message, action=False)
        if worksheet_row and worksheet_row.is_draft:
            message = (
                f"Moodle lists {file.path} as a draft that was never submitted. It was marked. To"
                " reject it, type a total into marks.csv."
            )
            self._add_notice(student, "draft", message)


def _get_uploader(file: ParsedFile) -> object:
    """Return a value that all the files of one uploader share."""
    return file.origin.platform_id or file.origin.owner or file.upload_path
