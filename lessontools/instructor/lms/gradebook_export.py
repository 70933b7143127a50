"""Export the totals in the CSV formats that Moodle and Canvas import.

A student with an undecided total gets no row: both gradebooks treat an empty cell as "remove the
grade", and ignore a student who is not in the file.

The layouts follow Moodle's `mod/assign/feedback/offline/importgradeslib.php` and
`grade/import/csv/classes/load_data.php`, and Canvas's `lib/gradebook_importer.rb`.
"""

import re
from collections import Counter
from collections.abc import Iterator

from lessontools.core.messages import counted
from lessontools.instructor.assignments.results import ClassResults, Notice
from lessontools.instructor.lms.moodle_worksheet import WorksheetLabels, parse_worksheet_row
from lessontools.instructor.lms.roster import (
    ALL_EMAIL_HEADINGS,
    ALL_LOGIN_HEADINGS,
    ALL_NUMBER_HEADINGS,
    Student,
)
from lessontools.instructor.lms.spreadsheets import format_csv

MOODLE_FILE, WORKSHEET_FILE, CANVAS_FILE = "moodle.csv", "moodle-worksheet.csv", "canvas.csv"

type Totals = dict[Student, float]
type Rows = Iterator[list[object]]


def _get_totals(results: ClassResults) -> Totals:
    totals = {result.student: results.compute_total(result) for result in results.results}
    return {student: total for student, total in totals.items() if total is not None}


def export_gradebooks(results: ClassResults) -> dict[str, str]:
    """Map each file name to its text. The worksheet needs a worksheet as the roster."""
    students, totals = [result.student for result in results.results], _get_totals(results)
    files = {
        MOODLE_FILE: _iter_moodle_rows(results.title, students, totals),
        CANVAS_FILE: _iter_canvas_rows(results, students, totals),
    }
    worksheet_rows = list(filter(None, map(parse_worksheet_row, students)))
    if students and len(worksheet_rows) == len(students):
        files[WORKSHEET_FILE] = _iter_worksheet_rows(worksheet_rows[0].labels, totals)
        if all(row.is_anonymous for row in worksheet_rows):
            del files[MOODLE_FILE]  # the gradebook cannot identify a participant number
    return {name: format_csv(rows) for name, rows in files.items()}


def iter_zero_total_notices(results: ClassResults) -> Iterator[Notice]:
    """Report totals of 0, which Moodle 5.3 skips in an uploaded worksheet."""
    rows = [parse_worksheet_row(s) for s, total in _get_totals(results).items() if total == 0]
    if not (zero_rows := list(filter(None, rows))):
        return
    suggestion = f"Import {MOODLE_FILE}, which carries it."
    if is_anonymous := zero_rows[0].is_anonymous:
        identifiers = ", ".join(row.identifier for row in zero_rows)
        suggestion = f"After uploading it, enter 0 in Moodle for {identifiers}."
    message = f"Moodle 5.3 skips a grade of 0 in {WORKSHEET_FILE}. {suggestion}"
    student_count = counted(len(zero_rows), "student")
    yield Notice(student_count, "zero totals", message, needs_action=is_anonymous)


def _iter_moodle_rows(title: str, students: list[Student], totals: Totals) -> Rows:
    """Moodle identifies users by one column, so only complete columns are exported."""
    fields = {
        "ID number": ALL_NUMBER_HEADINGS,
        "Username": ALL_LOGIN_HEADINGS,
        "Email address": ALL_EMAIL_HEADINGS,
    }
    columns = {
        name: {s: s.get_cell(*headings) for s in students} for name, headings in fields.items()
    }
    ids = {student: student.id for student in students}
    # An id from an unrecognized column may be a user field, but "Participant 71" never is.
    has_id_field = any(columns[name][s] == s.id for name in fields for s in students)
    if not has_id_field and not any(map(parse_worksheet_row, students)):
        name = "Email address" if all("@" in student.id for student in students) else "ID number"
        columns[name] = columns[name] if all(columns[name].values()) else ids
    columns = {name: cells for name, cells in columns.items() if all(cells.values())}
    columns = columns or {"ID number": ids}
    yield [*columns, title]
    for student, total in totals.items():
        yield [*(cells[student] for cells in columns.values()), total]


def _iter_canvas_rows(results: ClassResults, students: list[Student], totals: Totals) -> Rows:
    """Canvas matches a row by ID, SIS User ID, SIS Login ID and name, in that order."""
    # Canvas ignores a column whose heading resembles one of its own totals.
    heading = re.sub(
        "(Current|Final|Override) (Score|Points|Grade)", lambda m: m[0].capitalize(), results.title
    )
    # Its export appends the assignment id to the title.
    exported_pattern = re.compile(rf"(?i){re.escape(results.title)} \(\d+\)")
    heading = next(filter(exported_pattern.fullmatch, students[0].row if students else ()), heading)
    yield ["Student", "ID", "SIS User ID", "SIS Login ID", "Section", heading]
    yield ["Points Possible", "", "", "", "", results.out_of]
    name_counts = Counter(student.name for student in students)
    for student, total in totals.items():
        number, login = (
            student.get_cell(*ALL_NUMBER_HEADINGS),
            student.get_cell(*ALL_LOGIN_HEADINGS),
        )
        if student.is_from_canvas:
            identity = [student.name, student.get_cell("ID"), number, login]
        else:
            # Canvas would match a duplicate name to the first student who has it.
            name = student.name if name_counts[student.name] == 1 else ""
            identity = [name or student.id, "", number or student.id, login or student.id]
        yield [*identity, student.get_cell("Section"), total]


def _iter_worksheet_rows(labels: WorksheetLabels, totals: Totals) -> Rows:
    """The feedback comments are omitted, because a stale copy would overwrite newer ones."""
    yield [labels.identifier, labels.full_name, labels.grade, labels.grade_modified]
    for student, total in totals.items():
        identifier, modified = (
            student.get_cell(labels.identifier),
            student.get_cell(labels.grade_modified),
        )
        yield [identifier, student.name, total, modified]
