"""Identify the student who uploaded a file, where its path is unambiguous.

The layouts follow Moodle's `mod/assign/classes/downloader.php` and Canvas's
`lib/content_zipper.rb`.
"""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from pathlib import PurePosixPath
from typing import Literal

from lessontools.instructor.lms.moodle_worksheet import parse_worksheet_row
from lessontools.instructor.lms.roster import Student, index_students, normalize_id

# "Ada Byron_71_assignsubmission_file", as a directory or as a file name's prefix. In a group
# assignment it has the group's name and id instead, and the default group has no id.
_MOODLE_PATTERN = re.compile(
    r"(?:^|/)(?P<name>[^/]*?)(?:_(?P<user>\d+))?_assignsubmission_[a-z]+(?P<original>.*)"
)
# "byronada_LATE_5001_90210_trees.ipynb": the user id, then the attachment id. In a group
# assignment it has the group's name and one member's user id.
_CANVAS_PATTERN = re.compile(
    r"(?:^|/)(?:(?P<name>[^/]*?)_)??(?P<late>LATE_|late_)?(?P<user>\d+|anon_[A-Za-z0-9]+)"
    r"_(?:(?P<attachment>\d+)_|(?=(?:text|link)\.html$))(?P<original>[^/]+)$"
)
_WORD_PATTERN = re.compile(r"[^\W_]+")
_MAX_ID_WORD_COUNT = 8


@dataclass(frozen=True)
class FileOrigin:
    """What a path states about its file.

    `platform_id` is the uploader's or the group's number on `platform`. `is_personal` means that
    it is known to be `owner`'s number. `group` lists the members of a Moodle group, if the roster
    is a grading worksheet.
    """

    owner: Student | None = None
    platform: Literal["moodle", "canvas", None] = None
    platform_id: str = ""
    is_personal: bool = False
    is_late: bool = False
    group: tuple[Student, ...] = ()


def split_name(text: str) -> list[str]:
    """Split a name into words, without case, accents and apostrophes.

    >>> split_name("O'Neil, Zoë")
    ['oneil', 'zoe']
    """
    letters = unicodedata.normalize("NFKD", text.casefold())
    return _WORD_PATTERN.findall(re.sub("['’`\u0300-\u036f]", "", letters))


def is_ambiguous_id(student_id: str) -> bool:
    """Return whether an id is short enough to be a lab number, a year or a count."""
    return len(student_id) < (5 if student_id.isdecimal() else 2)


def _normalize_name(text: str | None) -> str:
    return "".join(split_name(text or ""))


def _get_only(students: Collection[Student]) -> Student | None:
    return next(iter(students)) if len(students) == 1 else None


class OriginResolver:
    """Resolves the `paths` of one download against the roster."""

    def __init__(self, students: Sequence[Student], paths: Collection[str]) -> None:
        self._by_id = index_students(students)
        self._by_canvas_id = {s.get_cell("ID"): s for s in students if s.is_from_canvas}
        self._by_participant_id: dict[str, Student] = {}
        self._by_anonymous_label: dict[str, Student] = {}
        self._by_name: dict[str, set[Student]] = defaultdict(set)
        self._by_group_name: dict[str, list[Student]] = defaultdict(list)
        for student in students:
            words = split_name(student.name)
            for index in range(len(words)):  # the surname can come first or last
                self._by_name["".join(words[index:] + words[:index])].add(student)
            # In every language, a worksheet's first column has the form "Participant 71".
            self._by_anonymous_label[_normalize_name(next(iter(student.row.values()), ""))] = (
                student
            )
            if row := parse_worksheet_row(student):
                self._by_participant_id[row.participant_id] = student
                if row.group_name:
                    self._by_group_name[_normalize_name(row.group_name)].append(student)
        # A single file in a directory can match Canvas's pattern by chance.
        self._is_canvas = sum(bool(_CANVAS_PATTERN.search(p)) for p in paths) > len(paths) / 2
        self._platform_ids_by_name: dict[str, set[str]] = defaultdict(set)
        for path in paths:
            if match := _MOODLE_PATTERN.search(path) or self._match_canvas(path):
                self._platform_ids_by_name[_normalize_name(match["name"])].add(match["user"])

    def resolve_origin(self, path: str, upload_path: str) -> FileOrigin:
        """`path` equals `upload_path`, or extends it with the name of a zip member."""
        if match := _MOODLE_PATTERN.search(upload_path):
            return self._resolve_moodle(match)
        if match := self._match_canvas(upload_path):
            return self._resolve_canvas(match)
        return FileOrigin(_get_only(self._find_ids(upload_path)) or _get_only(self._find_ids(path)))

    def _match_canvas(self, path: str) -> re.Match[str] | None:
        match = _CANVAS_PATTERN.search(path)
        return match if match and (self._is_canvas or match["user"] in self._by_canvas_id) else None

    def _resolve_moodle(self, match: re.Match[str]) -> FileOrigin:
        name, number = _normalize_name(match["name"]), match["user"] or ""
        if group := self._by_group_name.get(name):
            return FileOrigin(None, "moodle", number, group=tuple(group))
        # Group ids and participant ids overlap, so the name must agree with the number.
        owner = self._by_participant_id.get(number)
        if not (owner and owner.name and all(word in name for word in split_name(owner.name))):
            owner = self._by_anonymous_label.get(name + number) if number else None
        if owner:
            return FileOrigin(owner, "moodle", number, is_personal=True)
        owner = self._match_name(match)
        is_personal = bool(number) and owner in self._by_name.get(name, ())
        return FileOrigin(owner, "moodle", number, is_personal)

    def _resolve_canvas(self, match: re.Match[str]) -> FileOrigin:
        user_id = match["user"]
        if user_id not in self._by_canvas_id and re.match(r"\d+_", match["original"]):
            # A group named "team_1" shifts the ids by one field.
            user_id = match["attachment"] if match["attachment"] in self._by_canvas_id else user_id
        owner = self._by_canvas_id.get(user_id) if self._by_canvas_id else self._match_name(match)
        return FileOrigin(owner, "canvas", user_id, bool(owner), is_late=bool(match["late"]))

    def _match_name(self, match: re.Match[str]) -> Student | None:
        """The platform's name takes precedence over the file name, which the student chose."""
        name = _normalize_name(match["name"])
        named_students = self._by_name.get(name) or self._find_ids(match["name"] or "")
        if len(named_students) == 1 and len(self._platform_ids_by_name[name]) <= 1:
            return _get_only(named_students)
        claimed_students = self._find_ids(match["original"])
        return _get_only(claimed_students & named_students if named_students else claimed_students)

    def _find_ids(self, path: str) -> set[Student]:
        """Return the students whose ids are whole words of `path`, preferring the longest match."""
        students = set()
        for part in PurePosixPath(unicodedata.normalize("NFC", path)).parts:
            words, matched_end = list(_WORD_PATTERN.finditer(part)), 0
            for index, first_word in enumerate(words):
                for last_word in reversed(words[index : index + _MAX_ID_WORD_COUNT]):
                    text = part[first_word.start() : last_word.end()]
                    if is_ambiguous_id(text) and text not in (part, part.partition(".")[0]):
                        continue
                    if last_word.end() > matched_end and normalize_id(text) in self._by_id:
                        students.add(self._by_id[normalize_id(text)])
                        matched_end = last_word.end()
        return students
