"""One student's row of Moodle's grading worksheet, in English or German.

The columns follow `mod/assign/gradingtable.php`. Moodle translates headings and statuses, and its
importer expects the headings in the uploader's language.
"""

import re
from dataclasses import dataclass
from typing import NamedTuple

from lessontools.instructor.lms.roster import Student


class WorksheetLabels(NamedTuple):
    """The headings of one language, then patterns for its `Status` column."""

    identifier: str
    full_name: str
    grade: str
    grade_modified: str
    group: str
    draft_pattern: str
    late_pattern: str


_LANGUAGES = (
    WorksheetLabels(
        "Identifier", "Full name", "Grade", "Last modified (grade)", "Group", "^Draft", r"\blate\b"
    ),
    WorksheetLabels(
        "ID",
        "Vollständiger Name",
        "Bewertung",
        "Zuletzt geändert (Bewertung)",
        "Gruppe",
        "^Entwurf",
        "zu spät",
    ),
)


@dataclass(frozen=True)
class WorksheetRow:
    labels: WorksheetLabels
    identifier: str  # "Participant 71"
    participant_id: str  # "71", which is not the Moodle user id
    group_name: str
    is_draft: bool
    is_late: bool
    is_anonymous: bool


def parse_worksheet_row(student: Student) -> WorksheetRow | None:
    """Return None if the student's roster is not a grading worksheet."""
    for labels in _LANGUAGES:
        identifier = student.row.get(labels.identifier, "")
        if labels.grade in student.row and (match := re.fullmatch(r"\D+(\d+)", identifier)):
            status = student.get_cell("Status")
            return WorksheetRow(
                labels,
                identifier,
                participant_id=match[1],
                group_name=student.get_cell(labels.group),
                is_draft=bool(re.search(labels.draft_pattern, status)),
                is_late=bool(re.search(labels.late_pattern, status)),
                is_anonymous=student.id == identifier and not student.aliases,
            )
    return None
