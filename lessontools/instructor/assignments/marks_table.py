"""Format marks.csv, and parse it after a spreadsheet has saved it."""

import re
import unicodedata
from collections.abc import Collection, Iterator, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, NamedTuple, Self

from lessontools.instructor.assignments.results import Notice
from lessontools.instructor.lms.spreadsheets import format_csv, read_rows

MARKS_FILE = "marks.csv"
STUDENT_COLUMN, TOTAL_COLUMN = "student", "total"
# A question's name cannot contain parentheses, so these two never collide with one.
REASON_COLUMN, RUN_COLUMN = "reason (shown to student)", "run (do not edit)"
_NUMBER_PATTERN = re.compile(r"[+-]?([0-9]{1,9}([.,][0-9]*)?|[.,][0-9]+)(E[+-]0[0-9])?")
_SPREADSHEET_SUFFIXES = (".csv", ".tsv", ".xlsx", ".xlsm", ".xls", ".ods", ".numbers")


@dataclass(frozen=True)
class TableRow:
    """One student's cells. `marks` includes the total, and has None for an empty cell.

    `reason` is None if the table has no such column. `notes` has the instructor's own columns.
    """

    marks: dict[str, float | None]
    reason: str | None = ""
    notes: dict[str, str] = field(default_factory=dict)

    def to_json(self) -> dict[str, Any]:
        return {"marks": self.marks, "reason": self.reason, "notes": self.notes}

    @classmethod
    def from_json(cls, entry: Mapping[str, Any]) -> Self:
        return cls(dict(entry["marks"]), entry["reason"], dict(entry["notes"]))


class SavedRow(NamedTuple):
    """A row on disk. `run_id` names the run that wrote it, and is empty if that cell is."""

    student_id: str
    run_id: str
    cells: TableRow


def format_table(rows: Mapping[str, TableRow], run_id: str) -> str:
    """Return the CSV text. Every row names the run, so that sorting and filtering preserve it."""
    first_row = next(iter(rows.values()))
    lines: list[list[object]] = [
        [STUDENT_COLUMN, *first_row.marks, *first_row.notes, REASON_COLUMN, RUN_COLUMN]
    ]
    for student_id, row in rows.items():
        lines.append([student_id, *row.marks.values(), *row.notes.values(), row.reason, run_id])
    return format_csv(lines)


def parse_table(path: Path, question_names: Collection[str]) -> list[SavedRow]:
    """Return the rows of the file `path`. Raise a ValueError for a mark that is not a number."""
    mark_columns = {*question_names, TOTAL_COLUMN}
    known_columns = [STUDENT_COLUMN, REASON_COLUMN, RUN_COLUMN, *mark_columns]
    spellings = {_fold_heading(column): column for column in known_columns}
    header, *body = read_rows(path, known_columns)
    column_indices: dict[str, int] = {}
    for index, heading in enumerate(header):
        column = (
            heading if heading in mark_columns else spellings.get(_fold_heading(heading), heading)
        )
        if not column and not any(row[index] for row in body):
            continue
        if column_indices.setdefault(column, index) != index:
            raise ValueError(f"{path} has two columns headed {column!r}. Rename or remove one.")
    if STUDENT_COLUMN not in column_indices:
        raise ValueError(f"{path} has no column headed 'student'. Restore that heading.")

    saved_rows = []
    for row in body:
        cells = {column: row[index] for column, index in column_indices.items()}
        student_id, run_id = cells.pop(STUDENT_COLUMN), cells.pop(RUN_COLUMN, "")
        reason = cells.pop(REASON_COLUMN, None)
        marks = {
            column: _parse_mark(cell, f"In {path}, column {column!r} of student {student_id!r}")
            for column, cell in cells.items()
            if column in mark_columns
        }
        notes = {column: cell for column, cell in cells.items() if column not in mark_columns}
        saved_rows.append(SavedRow(student_id, run_id.casefold(), TableRow(marks, reason, notes)))
    return saved_rows


def _fold_heading(heading: str) -> str:
    return unicodedata.normalize("NFKC", heading).casefold()


def _parse_mark(cell: str, location: str) -> float | None:
    if not cell:
        return None
    if not _NUMBER_PATTERN.fullmatch(text := unicodedata.normalize("NFKC", cell).replace("−", "-")):
        raise ValueError(
            f"{location} contains {cell!r}. Type a plain number, and put any text in the column"
            f" {REASON_COLUMN!r} or in a new column. If the spreadsheet converted a decimal to a"
            " date, format the column as a number and retype it."
        )
    return round(float(text.replace(",", ".")), 4)


def check_table_copies(output_directory: Path) -> Iterator[Notice]:
    """Report spreadsheets next to marks.csv, whose edits are never read.

    Raise a ValueError for the result of "Save as" in another format, such as marks.xlsx.
    """
    for path in sorted(output_directory.glob("*marks*", case_sensitive=False)):
        name = path.name.lower()
        if name == MARKS_FILE or name[0] in ".~" or not name.endswith(_SPREADSHEET_SUFFIXES):
            continue
        message = (
            f"Edits in {path.name} are ignored, because only {MARKS_FILE} is read. To apply them,"
            f" save it in CSV format over {MARKS_FILE}. Then move it out of {output_directory}."
        )
        if name.partition(".")[0] == "marks":
            raise ValueError(message)
        yield Notice(path.name, "unread table", message)
