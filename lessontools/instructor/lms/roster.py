"""Read a roster: a plain table, or an export from Moodle, Canvas or Gradescope.

The columns follow Moodle's `user/action_redir.php` and `grade/export/txt/grade_export_txt.php`,
and Canvas's `lib/gradebook_exporter.rb`.
"""

import re
from collections import Counter
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from itertools import dropwhile
from pathlib import Path

from lessontools.core.messages import did_you_mean, listed
from lessontools.instructor.lms.spreadsheets import is_rounded_id, normalize_heading, read_rows

# An exam's variants depend on the default id column, so these three must not change.
NUMBER_HEADINGS = ("ID number", "SIS User ID", "student ID", "student number", "student no")
LOGIN_HEADINGS = ("Username", "SIS Login ID", "login", "login ID")
EMAIL_HEADINGS = ("Email address", "email")
_DEFAULT_ID_HEADINGS = (*NUMBER_HEADINGS, *LOGIN_HEADINGS, *EMAIL_HEADINGS, "ID", "Identifier")

ALL_NUMBER_HEADINGS = (*NUMBER_HEADINGS, "SID", "ID-Nummer", "Matrikelnummer")
ALL_LOGIN_HEADINGS = (*LOGIN_HEADINGS, "Anmeldename")
ALL_EMAIL_HEADINGS = (*EMAIL_HEADINGS, "E-Mail-Adresse")
_ALIAS_HEADINGS = (*ALL_NUMBER_HEADINGS, *ALL_LOGIN_HEADINGS, *ALL_EMAIL_HEADINGS)
_FULL_NAME_HEADINGS = ("Full name", "name", "student name", "Vollständiger Name")
_FIRST_NAME_HEADINGS = ("First name", "given name", "forename", "Vorname")
_LAST_NAME_HEADINGS = ("Last name", "surname", "family name", "Nachname")
_NAME_HEADINGS = (*_FULL_NAME_HEADINGS, *_FIRST_NAME_HEADINGS, *_LAST_NAME_HEADINGS)

_SHA1_PATTERN = re.compile(r"[0-9a-f]{40}")
# s1234567@example.edu contains an id, whereas ada@example.edu contains only a name.
_EMAIL_ID_PATTERN = re.compile(r"(\S*\d\S*)@")


def normalize_id(raw_id: object) -> str:
    """Normalize an id's case, whitespace and leading zeros.

    >>> normalize_id(" S1234567 "), normalize_id("00421"), normalize_id(421)
    ('s1234567', '421', '421')
    """
    text = "".join(str(raw_id).split()).casefold()
    return (text.lstrip("0") or "0") if text.isdecimal() else text


@dataclass(frozen=True)
class Student:
    """One row of a roster.

    `id` is the argument of `lt.student`, in the roster's spelling. `row` maps each heading to
    its cell. `aliases` are the other values that identify only this student, such as an email.
    """

    id: str
    name: str = ""
    row: Mapping[str, str] = field(default_factory=dict, compare=False)
    aliases: tuple[str, ...] = field(default=(), compare=False)

    def get_cell(self, *headings: str) -> str:
        """Return the first non-empty cell under `headings`, which are compared normalized."""
        cells = {normalize_heading(heading): cell for heading, cell in self.row.items()}
        return next(filter(None, map(cells.get, map(normalize_heading, headings))), "")

    @property
    def is_from_canvas(self) -> bool:
        headings = set(map(normalize_heading, self.row))
        return "id" in headings and not headings.isdisjoint(["sisloginid", "sisuserid"])


def index_students(students: Sequence[Student]) -> dict[str, Student]:
    """Map each normalized id and alias to its student. An id takes precedence over an alias."""
    by_alias = {normalize_id(alias): student for student in students for alias in student.aliases}
    return by_alias | {normalize_id(student.id): student for student in students}


def read_roster(
    path: str | Path, id_column: str | None = None, submitted_ids: Collection[str] = ()
) -> list[Student]:
    """Return the students in the roster's order.

    The ids come from `id_column` if it is given. The default is the column `student`, or else each
    student's first of ID number, login and email. Any other column takes precedence over the
    default if it contains more of the normalized `submitted_ids`.
    """
    headings = [id_column] if id_column else ["student", *_DEFAULT_ID_HEADINGS, *_NAME_HEADINGS]
    header, *body = read_rows(path, headings)
    file_name = Path(path).name
    rows = [Student("", row=dict(zip(header, row, strict=True))) for row in body if row != header]
    if rows and rows[0].is_from_canvas:
        rows = _remove_canvas_extra_rows(rows)
    if not rows:
        raise ValueError(f"{file_name} has a header ({listed(header)}) but no students below it.")

    id_headings = [id_column] if id_column else _get_default_headings(rows)
    columns = default_columns = _find_columns(header, id_headings)
    if submitted_ids and not id_column:
        columns = _prefer_submitted_column(header, rows, columns, set(submitted_ids))
    _validate_id_columns(header, columns, id_column, file_name)
    students = [
        replace(row, id=row.get_cell(*columns), name=_get_name(row, columns)) for row in rows
    ]
    _validate_ids(students, columns[0], file_name)
    return list(_add_aliases(students, default_columns))


def _remove_canvas_extra_rows(rows: list[Student]) -> list[Student]:
    """Remove the leading rows of assignment metadata, and the test student.

    Canvas translates their labels. In any language, the test student's login is a SHA-1 digest.
    """

    def is_test_student(row: Student) -> bool:
        has_test_name = _get_name(row, []).casefold() in ("student, test", "test student")
        has_test_login = bool(_SHA1_PATTERN.fullmatch(row.get_cell("SIS Login ID")))
        return (has_test_name or has_test_login) and not row.get_cell("SIS User ID")

    people = dropwhile(lambda row: not row.get_cell("ID", "SIS User ID", "SIS Login ID"), rows)
    return [row for row in people if not is_test_student(row)]


def _get_default_headings(rows: list[Student]) -> Sequence[str]:
    # Next to a column of ids, "student" can be the heading of the names.
    student_column_has_names = rows[0].is_from_canvas or (
        any(row.get_cell(*NUMBER_HEADINGS, "ID") for row in rows)
        and sum(" " in row.get_cell("student") for row in rows) > len(rows) / 2
    )
    if "student" in map(normalize_heading, rows[0].row) and not student_column_has_names:
        return ["student"]
    return _DEFAULT_ID_HEADINGS


def _find_columns(header: list[str], headings: Sequence[str]) -> list[str]:
    """Return those of `headings` that `header` contains, in the header's spelling."""
    spellings = {normalize_heading(heading): heading for heading in header}
    return [spellings[key] for key in map(normalize_heading, headings) if key in spellings]


def _prefer_submitted_column(
    header: list[str], rows: list[Student], default_columns: list[str], submitted_ids: set[str]
) -> list[str]:
    """Return `default_columns`, preceded by a column that matches more of `submitted_ids`."""

    def count_matches(column: str) -> tuple[int, int]:
        """Return the matches including those inside an email address, and the exact matches."""
        ids = [normalize_id(cell) for row in rows if (cell := row.row[column])]
        if len(set(ids)) < len(ids):
            return 0, 0
        exact_matches = submitted_ids.intersection(ids)
        email_matches = submitted_ids.intersection(_EMAIL_ID_PATTERN.findall(" ".join(ids)))
        return len(exact_matches | email_matches), len(exact_matches)

    # The ids of a roster with a default column must not change because students typed an alias.
    alias_columns = _find_columns(header, [*NUMBER_HEADINGS, *LOGIN_HEADINGS, *EMAIL_HEADINGS])
    usable_columns = default_columns + alias_columns
    default_count = max((count_matches(column)[0] for column in usable_columns), default=0)
    best_column = max(filter(None, header), key=count_matches, default="")
    if best_column and count_matches(best_column)[0] > default_count:
        return [best_column, *default_columns]
    return default_columns


def _validate_id_columns(
    header: list[str], columns: list[str], id_column: str | None, file_name: str
) -> None:
    if not columns:
        suggestion = (
            did_you_mean(id_column, header) if id_column else " Give the id column that heading."
        )
        raise ValueError(
            f"{file_name} has no column called {id_column or 'student'!r}.{suggestion}"
            f" Its first row is {listed(header, 12)}."
        )
    if list(map(normalize_heading, header)).count(normalize_heading(columns[0])) > 1:
        raise ValueError(
            f"{file_name} has two columns called {columns[0]!r}. Rename or remove one."
        )


def _get_name(row: Student, id_columns: Sequence[str]) -> str:
    first_name, last_name = row.get_cell(*_FIRST_NAME_HEADINGS), row.get_cell(*_LAST_NAME_HEADINGS)
    full_name = row.get_cell(*_FULL_NAME_HEADINGS)
    if not full_name and "student" not in map(normalize_heading, id_columns[:1]):
        full_name = row.get_cell("student")
    # Next to "surname", the column "name" can contain only the first name.
    if not full_name or last_name not in full_name:
        full_name = f"{first_name or full_name} {last_name}"
    return " ".join(full_name.split())


def _validate_ids(students: list[Student], column: str, file_name: str) -> None:
    for student in students:
        if not student.id:
            raise ValueError(
                f"A row of {file_name} ({listed(filter(None, student.row.values()))}) has no id"
                f" under {column!r}. Fill it in, or remove the row."
            )
        if is_rounded_id(student.id):
            raise ValueError(
                f"A spreadsheet has rounded an id in {file_name} to {student.id}. Use the file as"
                " it was downloaded, or format that column as text and paste the ids again."
            )
    counts = Counter(normalize_id(student.id) for student in students)
    if duplicates := {
        student.id: None for student in students if counts[normalize_id(student.id)] > 1
    }:
        raise ValueError(
            f"{file_name} has more than one row with the id {listed(duplicates)}. Ids are compared"
            " without case, spaces and leading zeros. Keep one row for each student."
        )


def _add_aliases(students: list[Student], default_columns: list[str]) -> Iterator[Student]:
    def get_identifiers(student: Student) -> dict[str, str]:
        values = [*map(student.get_cell, _ALIAS_HEADINGS), student.get_cell(*default_columns)]
        values += _EMAIL_ID_PATTERN.findall(" ".join([*values, student.id]))
        return {normalize_id(value): value for value in [*values, student.id] if value}

    identifiers = list(map(get_identifiers, students))
    counts = Counter(key for spellings in identifiers for key in spellings)
    for student, spellings in zip(students, identifiers, strict=True):
        aliases = [value for key, value in spellings.items() if counts[key] == 1]
        yield replace(student, aliases=tuple(alias for alias in aliases if alias != student.id))
