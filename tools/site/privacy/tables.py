"""Recognise a table of exam keys or of students, from its headings and its first rows.

This does not use `read_roster`, because a roster that it rejects is still private.
"""

import csv
import re
from collections.abc import Iterator
from contextlib import suppress
from html import unescape

from lessontools.instructor.lms.roster import ALL_LOGIN_HEADINGS, ALL_NUMBER_HEADINGS
from lessontools.instructor.lms.spreadsheets import normalize_heading
from tools.site.privacy.findings import Finding
from tools.site.privacy.signatures import describe_kind

type Table = list[list[str]]

MAX_ROW_COUNT = 200
_MAX_HEADER_INDEX = 50  # as in `read_rows`, title rows may precede the header
_MAX_TEXT_LENGTH = 500_000

_ID_HEADINGS = set(map(normalize_heading, ["student", *ALL_NUMBER_HEADINGS, *ALL_LOGIN_HEADINGS]))
_KEY_HEADINGS = {"paper", "question", "answer", "tolerance"}
_PERSON_HEADINGS = [
    {"firstname", "lastname"},
    {"firstname", "surname"},
    {"forename", "surname"},
    {"givenname", "familyname"},
    {"vorname", "nachname"},
    {"identifier", "grade"},  # Moodle's grading worksheet
]
_BOOLEANS = {"yes", "no", "true", "false", "y", "n", "0", "1", "0.0", "1.0"}
_EMAIL_ADDRESS = re.compile(r"[\w.+'-]{1,64}@[\w-]+(\.[\w-]+)+")
_STUDENT_NUMBER = re.compile(r"[A-Za-z]{0,4}\d{5,}[A-Za-z]?")
_LOGIN_NAME = re.compile(r"[A-Za-z]+\d+")
_NAME_OR_ID = re.compile(r"[\w .,'@+-]{1,60}")
# HTML, Word and OpenDocument
_ROW_START = re.compile(r"<(?:tr|w:tr|table:table-row)[\s>]")
_CELL_START = re.compile(r"<(?:td|th|w:tc|table:table-cell)(?:\s[^<>]*|/)?>")
_TABLE_START = re.compile(r"<(?:table|w:tbl|table:table)[\s>]")


def parse_delimited_tables(text: str) -> Iterator[Table]:
    """Yield the start of `text`, split at each delimiter that spreadsheets use."""
    lines = [line for line in text[:_MAX_TEXT_LENGTH].splitlines() if line.strip()][:MAX_ROW_COUNT]
    for delimiter in ",;\t|":
        with suppress(csv.Error):  # a field over the size limit: not a table of people
            yield [next(csv.reader([line], delimiter=delimiter)) for line in lines]


def parse_markup_tables(markup: str) -> Iterator[Table]:
    def parse_row(row: str) -> list[str]:
        return [unescape(re.sub("<[^<>]*>", "", cell)) for cell in _CELL_START.split(row)[1:]]

    for table in _TABLE_START.split(markup)[1:]:
        table = table.partition("</table>")[0][:_MAX_TEXT_LENGTH]
        yield list(map(parse_row, _ROW_START.split(table)[1:MAX_ROW_COUNT]))


def parse_json_tables(document: object) -> Iterator[Table]:
    """Yield each list of records that is `document` or one of its values."""
    for records in document.values() if isinstance(document, dict) else [document]:
        if isinstance(records, list) and records and isinstance(records[0], dict):
            rows = (row for row in records[:MAX_ROW_COUNT] if isinstance(row, dict))
            yield [list(records[0]), *([str(row.get(k, "")) for k in records[0]] for row in rows)]


def _holds_identifiers(values: list[str], is_header: bool) -> bool:
    """Distinguish ids from a categorical feature that is called, or has the value, "student"."""
    distinct = {value.casefold() for value in values}
    if distinct <= _BOOLEANS or 2 * sum(not _NAME_OR_ID.fullmatch(v) for v in values) > len(values):
        return False
    id_count = sum(bool(_STUDENT_NUMBER.fullmatch(v) or _LOGIN_NAME.fullmatch(v)) for v in values)
    return 2 * id_count >= len(values) or (is_header and 2 * len(distinct) >= len(values))


def inspect_table(table: Table, is_cell_output: bool = False) -> Iterator[Finding]:
    """A lesson's output may list invented students, so there only realistic ids count."""
    rows = [[cell.strip() for cell in row] for row in table if "".join(row).strip()]
    address_count = sum(any(map(_EMAIL_ADDRESS.fullmatch, row)) for row in rows)
    if 2 * address_count >= len(rows) > 1:
        yield Finding("looks like a class list: it has a column of email addresses")
    max_width = 0
    for row_index, header in enumerate(rows[:_MAX_HEADER_INDEX]):
        width = sum(map(bool, header))
        is_header = width > max_width or max_width == 1  # only title rows precede it
        max_width = max(max_width, width)
        headings = [normalize_heading(cell) if len(cell) < 40 else "" for cell in header]
        if _KEY_HEADINGS.issubset(headings):
            yield describe_kind("exam-key")
        if headings[:3] == ["paper", "student", "name"]:
            yield describe_kind("marks")
        if not is_cell_output and any(names.issubset(headings) for names in _PERSON_HEADINGS):
            yield Finding("looks like a class list or a gradebook: its headings name people")
        # Any dataset may have an "id", so that counts only beside names.
        has_names = not {"name", "fullname"}.isdisjoint(headings)
        id_headings = _ID_HEADINGS | {"id"} if has_names else _ID_HEADINGS
        for index in (i for i, heading in enumerate(headings) if heading in id_headings):
            cells = (row[index] for row in rows[row_index + 1 :] if index < len(row))
            values = list(filter(None, cells))
            if is_cell_output or headings[index] == "id":
                is_private = any(map(_STUDENT_NUMBER.fullmatch, values))
            else:
                is_private = _holds_identifiers(values, is_header)
            if is_private:
                yield Finding(f"looks like a class list or marks: it has ids in {header[index]!r}")
