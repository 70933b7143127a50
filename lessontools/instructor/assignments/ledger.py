"""The grading state of an output directory, and its serialization as ledger.json.

This is a stored format, described in docs/marks.md.
"""

import json
import secrets
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, NamedTuple, Self

from lessontools.instructor.assignments.marks_table import TableRow
from lessontools.instructor.assignments.records import Submission
from lessontools.instructor.lms.roster import Student, normalize_id
from lessontools.instructor.private_marker import add_json_marker

LEDGER_FILE = "ledger.json"
VERSION = 2
_RUN_ID_LETTERS = "bcdfghjkmnpqrstvwxz"


class AssignmentIdentity(NamedTuple):
    file_name: str
    title: str
    question_names: list[str]


class Override(NamedTuple):
    """A typed mark. `run_id` names the table that it was typed into."""

    points: float
    run_id: str = ""


class Run(NamedTuple):
    """One version of marks.csv, stored as the rows that differ from the previous version."""

    id: str
    changed_rows: dict[str, TableRow]


@dataclass
class Ledger:
    """Every dict except `renamed_questions` is keyed by normalized student id.

    `submissions`, `overrides` and `runs` keep the question names that they were recorded under.
    `renamed_questions` maps those to the current names, or to "" for a deleted question.
    """

    assignment: AssignmentIdentity
    submissions: dict[str, Submission] = field(default_factory=dict)
    upload_paths: dict[str, str] = field(default_factory=dict)
    overrides: dict[str, dict[str, Override]] = field(default_factory=dict)
    reasons: dict[str, str] = field(default_factory=dict)
    notes: dict[str, dict[str, str]] = field(default_factory=dict)
    renamed_questions: dict[str, str] = field(default_factory=dict)
    runs: list[Run] = field(default_factory=list)

    def get_current_name(self, column: str) -> str:
        return self.renamed_questions.get(column) or column

    def get_table(self, run_id: str | None = None) -> dict[str, TableRow]:
        """Return each student's row as of `run_id`, which defaults to the latest run."""
        table: dict[str, TableRow] = {}
        for run in self.runs:
            table |= run.changed_rows
            if run.id == run_id:
                break
        return table

    def iter_row_versions(self, student_id: str) -> Iterator[TableRow]:
        return (run.changed_rows[student_id] for run in self.runs if student_id in run.changed_rows)

    def record_run(self, rows: Mapping[str, TableRow]) -> str:
        """Return the run id for a table of `rows`. An unchanged table keeps its id."""
        latest_rows = self.get_table()
        if changed_rows := {key: row for key, row in rows.items() if row != latest_rows.get(key)}:
            # Letters at both ends stop a spreadsheet from parsing the id as a number or date.
            suffix = "".join(secrets.choice(_RUN_ID_LETTERS) for _ in range(5))
            self.runs.append(Run(f"run-{len(self.runs) + 1}-{suffix}", changed_rows))
        return self.runs[-1].id

    def update_student_ids(self, students_by_id: Mapping[str, Student]) -> None:
        """Move entries from an alias to the student's id, after the roster's id column changed."""
        mappings: list[dict[str, Any]] = [self.submissions, self.upload_paths, self.overrides]
        mappings += [self.reasons, self.notes, *(run.changed_rows for run in self.runs)]
        for mapping in mappings:
            for key in list(mapping):
                if key in students_by_id and normalize_id(students_by_id[key].id) not in mapping:
                    mapping[normalize_id(students_by_id[key].id)] = mapping.pop(key)

    def to_json(self) -> dict[str, Any]:
        return {
            "version": VERSION,
            "assignment": {
                "file_name": self.assignment.file_name,
                "title": self.assignment.title,
                "questions": self.assignment.question_names,
            },
            "submissions": {key: value.to_json() for key, value in self.submissions.items()},
            "upload_paths": self.upload_paths,
            "overrides": {
                key: {column: {"points": o.points, "run": o.run_id} for column, o in row.items()}
                for key, row in self.overrides.items()
                if row
            },
            "reasons": self.reasons,
            "notes": self.notes,
            "renamed_questions": self.renamed_questions,
            "runs": [
                {"id": run.id, "rows": {k: row.to_json() for k, row in run.changed_rows.items()}}
                for run in self.runs
            ],
        }

    @classmethod
    def from_json(cls, document: Mapping[str, Any]) -> Self:
        assignment = document["assignment"]
        return cls(
            AssignmentIdentity(
                assignment["file_name"], assignment["title"], list(assignment["questions"])
            ),
            submissions={k: Submission.from_json(v) for k, v in document["submissions"].items()},
            upload_paths=dict(document["upload_paths"]),
            overrides={
                key: {column: Override(float(o["points"]), o["run"]) for column, o in row.items()}
                for key, row in document["overrides"].items()
            },
            reasons=dict(document["reasons"]),
            notes={key: dict(row) for key, row in document["notes"].items()},
            renamed_questions=dict(document["renamed_questions"]),
            runs=[
                Run(run["id"], {key: TableRow.from_json(row) for key, row in run["rows"].items()})
                for run in document["runs"]
            ],
        )


def _migrate_version_1(document: Mapping[str, Any]) -> dict[str, Any]:
    """Return the version 2 document. The last table that was written becomes the first run."""
    file_name, title, question_names = document["assignment"]
    notes, run_id = document["own_columns"], "run-1-migrated"
    rows = {
        key: {"marks": marks, "reason": "", "notes": notes.get(key, {})}
        for key, marks in document["written"].items()
    }
    return {
        "assignment": {"file_name": file_name, "title": title, "questions": question_names},
        "submissions": document["scripts"],
        "upload_paths": {},
        "overrides": {
            key: {column: {"points": points, "run": ""} for column, points in row.items()}
            for key, row in document["by_hand"].items()
        },
        "reasons": {},
        "notes": notes,
        "renamed_questions": {},
        "runs": [{"id": run_id, "rows": rows}],
    }


def format_ledger(ledger: Ledger) -> str:
    return json.dumps(add_json_marker(ledger.to_json(), "marks"))


def load_ledger(output_directory: Path, assignment: AssignmentIdentity) -> Ledger:
    """Return the stored ledger for `assignment`, or a new one if the directory is empty."""
    path = output_directory / LEDGER_FILE
    if not path.exists():
        if output_directory.is_file() or any(output_directory.glob("[!.]*")):
            raise FileExistsError(
                f"out='{output_directory}' is not empty and has no {LEDGER_FILE}. Pass a new or"
                " empty directory."
            )
        return Ledger(assignment)
    try:
        document = json.loads(path.read_bytes())
        if document["version"] not in (1, VERSION):
            raise OSError(f"{path} has version {document['version']!r}. Upgrade lessontools.")
        ledger = Ledger.from_json(
            _migrate_version_1(document) if document["version"] == 1 else document
        )
    except (ValueError, LookupError, TypeError, AttributeError) as error:
        raise ValueError(f"{path} is damaged. Restore it, or pass a new directory.") from error
    # One changed field is an edit of the same assignment.
    if sum(old != new for old, new in zip(ledger.assignment, assignment, strict=True)) > 1:
        raise FileExistsError(
            f"out='{output_directory}' contains the marks for {ledger.assignment.title!r}. Pass"
            " another directory."
        )
    ledger.assignment = assignment
    return ledger
