"""Derive overrides from the edits in marks.csv, and apply them to the grades.

An edit is a cell that differs from the table of the run that its row names.
"""

from collections.abc import Iterator, Mapping
from dataclasses import replace
from functools import cache
from pathlib import Path

from lessontools.instructor.assignments.ledger import LEDGER_FILE, Ledger, Override
from lessontools.instructor.assignments.marks_table import (
    MARKS_FILE,
    REASON_COLUMN,
    RUN_COLUMN,
    TOTAL_COLUMN,
    SavedRow,
    TableRow,
    parse_table,
)
from lessontools.instructor.assignments.results import ClassResults, Grade, Notice, StudentResult
from lessontools.instructor.lms.roster import Student, normalize_id
from lessontools.instructor.lms.spreadsheets import is_rounded_id


def _format_marks(marks: Mapping[str, float]) -> str:
    return ", ".join(f"{column} = {points:g}" for column, points in marks.items())


def merge_table_edits(
    ledger: Ledger, path: Path, students_by_id: Mapping[str, Student]
) -> list[Notice]:
    """Record the edits of the table at `path` in `ledger`."""
    if not path.exists():
        return []
    question_names = {*ledger.assignment.question_names}
    question_names.update(
        column for run in ledger.runs for row in run.changed_rows.values() for column in row.marks
    )
    get_table, run_ids = cache(ledger.get_table), {run.id for run in ledger.runs}
    notices: list[Notice] = []
    seen_keys = set()
    for row in parse_table(path, question_names):
        student = students_by_id.get(normalize_id(row.student_id))
        key = normalize_id(student.id if student else row.student_id)
        if row.run_id and row.run_id not in run_ids:
            raise ValueError(
                f"In {path}, the row for {row.student_id!r} names {row.run_id!r}, which is not a"
                f" run in {LEDGER_FILE}. Restore that cell, or the matching {LEDGER_FILE}. To"
                f" discard the edits, delete {MARKS_FILE}."
            )
        _validate_student_id(row, path, key in get_table(), key in seen_keys)
        seen_keys.add(key)
        original = get_table(row.run_id).get(key) if row.run_id else None
        notices += _merge_row(ledger, key, row, original or _find_original(ledger, key, row, path))
    return notices


def _validate_student_id(row: SavedRow, path: Path, is_known: bool, is_duplicate: bool) -> None:
    if is_rounded_id(row.student_id):
        raise ValueError(
            f"A spreadsheet has rounded an id in {path} to {row.student_id}. Format the column"
            " 'student' as text and paste the ids again from the roster. If the file has no new"
            " edits, delete it instead: earlier edits are kept."
        )
    if is_duplicate:
        raise ValueError(f"{path} has two rows for {row.student_id!r}. Keep one of them.")
    if not is_known:
        raise ValueError(
            f"{path} has a row for {row.student_id!r} that `mark` did not write, and that would be"
            " lost. Restore its id, or move the row to another file. New students go in the roster."
        )


def _find_original(ledger: Ledger, key: str, row: SavedRow, path: Path) -> TableRow:
    """Return the latest version of a row without a run id, unless an edit may be outdated."""
    *earlier_versions, latest = ledger.iter_row_versions(key)
    edits = row.cells.marks.items() - latest.marks.items()
    if all(edits.isdisjoint(version.marks.items()) for version in earlier_versions):
        return latest
    raise ValueError(
        f"In {path}, the row for {row.student_id!r} has no value under {RUN_COLUMN!r}, so edits"
        " cannot be distinguished from outdated marks. Restore that column. If the row is an edit"
        f" of the latest table, its value is {ledger.runs[-1].id}."
    )


def _merge_row(ledger: Ledger, key: str, row: SavedRow, original: TableRow) -> Iterator[Notice]:
    saved = row.cells
    if saved.reason is not None and saved.reason != original.reason:
        ledger.reasons[key] = saved.reason
    notes = ledger.notes.setdefault(key, {})
    notes |= {name: text for name, text in saved.notes.items() if text != original.notes.get(name)}
    for name in original.notes.keys() - saved.notes.keys():
        notes.pop(name, None)

    original_marks = {ledger.get_current_name(name): v for name, v in original.marks.items()}
    marks = {ledger.get_current_name(name): value for name, value in saved.marks.items()}
    edits = {name: value for name, value in marks.items() if value != original_marks.get(name)}
    points = [marks.get(name) for name in original_marks if name != TOTAL_COLUMN]
    # A total that was recomputed with an edited mark, as by a formula, is not an override.
    is_sum = None not in points and edits.get(TOTAL_COLUMN) == round(sum(filter(None, points)), 4)
    overrides = ledger.overrides.setdefault(key, {})
    was_typed_earlier = overrides.get(TOTAL_COLUMN) == (edits.get(TOTAL_COLUMN), row.run_id)
    if is_sum and len(edits) > 1 and not was_typed_earlier:
        edits[TOTAL_COLUMN] = None

    for stored_name, override in list(overrides.items()):
        name = ledger.get_current_name(stored_name)
        if name in edits:
            del overrides[stored_name]
        elif row.run_id and row.run_id == override.run_id and name in marks:
            # The cell was either reverted, or comes from a second copy of the same table.
            message = (
                f"{name} = {override.points:g} was typed into {row.run_id}'s table, but this copy"
                f" of it lacks that. The override is kept. To change it, reopen {MARKS_FILE}."
            )
            yield Notice(row.student_id, "conflicting copies", message)
    overrides |= {name: Override(v, row.run_id) for name, v in edits.items() if v is not None}


def apply_overrides(ledger: Ledger, results: ClassResults) -> list[Notice]:
    """Replace grades and totals in `results`, and return notices about questionable overrides."""
    max_points = {question.name: question.marks for question in results.questions}
    max_points[TOTAL_COLUMN] = results.out_of
    results_by_id = {normalize_id(result.student.id): result for result in results.results}
    notices = []
    for key in dict.fromkeys([*results_by_id, *ledger.overrides]):
        result, reason = results_by_id.get(key), ledger.reasons.get(key, "")
        student_id = result.student.id if result else key
        stored_overrides = ledger.overrides.get(key, {})
        marks = {ledger.get_current_name(name): o.points for name, o in stored_overrides.items()}
        usable = {name: marks[name] for name in marks if result and name in max_points}
        if unused := {name: marks[name] for name in marks if name not in usable}:
            missing = "solution no longer has that question" if result else "roster lacks that id"
            message = f"{_format_marks(unused)} is stored but not applied, because the {missing}."
            notices.append(
                Notice(student_id, "your own marks, unused", message, needs_action=False)
            )
        if not result:
            continue
        for name, points in usable.items():
            _apply_override(result, name, points, max_points[name], reason)
            if not 0 <= points <= max_points[name] and not reason:
                message = (
                    f"{name} = {points:g} is outside 0 to {max_points[name]:g}, and was applied."
                    f" Correct it, or confirm it with a text under {REASON_COLUMN!r}."
                )
                notices.append(Notice(student_id, "out of range", message))
        if usable:
            message = (
                f"{_format_marks(usable)}. Empty a cell of {MARKS_FILE} to remove its override."
            )
            notices.append(Notice(student_id, "your own marks", message, needs_action=False))
        elif reason:
            message = "The student sees a reason only next to an override. Type one, or delete it."
            notices.append(Notice(student_id, "reason without override", message))
    return notices


def _apply_override(
    result: StudentResult, name: str, points: float, max_points: float, reason: str
) -> None:
    if name == TOTAL_COLUMN:
        result.total_override, result.total_override_reason = points, reason
        return
    grade = result.grades.get(name, Grade(None))
    if grade.points is None or points >= max_points:  # the autograder's message no longer applies
        grade = replace(grade, message="", mistake=None)
    result.grades[name] = replace(
        grade,
        points=points,
        points_before_override=grade.points,
        comment="\n".join(filter(None, [grade.comment, reason])),
        decided_by="override",
    )


def remove_settled_notices(results: ClassResults) -> None:
    """Remove each student's notices about marks that an override has since decided."""
    results_by_id = {result.student.id: result for result in results.results}
    question_names = [question.name for question in results.questions]

    def is_settled(notice: Notice) -> bool:
        if not (result := results_by_id.get(notice.who)):
            return False
        names = [notice.question] if notice.question else question_names
        return result.total_override is not None or all(
            name in result.grades and result.grades[name].decided_by == "override" for name in names
        )

    results.notices = [notice for notice in results.notices if not is_settled(notice)]


def build_table_rows(ledger: Ledger, results: ClassResults) -> dict[str, TableRow]:
    """Return the rows of the next marks.csv, keyed by each id in the roster's spelling."""
    keys = [normalize_id(result.student.id) for result in results.results]
    note_columns = dict.fromkeys(name for key in keys for name in ledger.notes.get(key, ()))
    rows = {}
    for key, result in zip(keys, results.results, strict=True):
        marks = {q.name: result.grades.get(q.name, Grade(None)).points for q in results.questions}
        marks[TOTAL_COLUMN] = results.compute_total(result)
        rows[result.student.id] = TableRow(
            {name: points and round(points, 4) for name, points in marks.items()},
            ledger.reasons.get(key, ""),
            {name: ledger.notes.get(key, {}).get(name, "") for name in note_columns},
        )
    return rows
