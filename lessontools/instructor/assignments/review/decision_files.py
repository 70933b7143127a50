"""Read the markers' files that the review page saves. docs/review.md describes the format."""

import json
import re
from collections.abc import Collection, Mapping
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from lessontools.instructor.assignments.results import Notice

FORMAT, VERSION = "lessontools written marks", 2
READABLE_VERSIONS = (1, 2)
DECISIONS_DIRECTORY, REVIEW_PAGE = "written", "written.html"
MAX_FILE_SIZE = 50_000_000
_TITLE_IN_PAGE = re.compile(r'"assignment": ("(?:[^"\\]|\\.)*")')
_TIMESTAMP = re.compile(r"\d{4}-\d\d-\d\dT\d\d:\d\d:\d\d\.\d{3}Z")  # sorts correctly as text
_STORED_KEYS = {
    "question_name": "question",
    "label": "answer",
    "answer_digest": "words",
    "max_points": "out_of",
    "points": "earned",
    "timestamp": "at",
    "criteria_met": "points",
    "comment": "comment",
    "overruled_timestamps": "overrules",
    "code_digests": "code",
    "automatic_points": "automatic",
}


@dataclass(frozen=True)
class Decision:
    """One marker's decision on one answer. A decision on a group is stored once per member.

    Attributes
    ----------
    label : str
        Digest of the question's name and the student's id.
    answer_digest, code_digests, max_points
        What the marker saw. The decision applies only while these match the answer.
    points : float or None
        None if the marker withdrew the decision.
    overruled_timestamps : tuple of str
        The timestamps of the conflicting decisions that this one settles.
    automatic_points : float or None
        The autograder's points when the decision was made.
    """

    marker: str
    question_name: str
    label: str
    answer_digest: str
    max_points: float
    points: float | None
    timestamp: str
    criteria_met: tuple[str, ...] = ()
    comment: str = ""
    overruled_timestamps: tuple[str, ...] = ()
    code_digests: tuple[str, ...] = ()
    automatic_points: float | None = None

    def serialize(self) -> dict[str, object]:
        stored = {key: getattr(self, attribute) for attribute, key in _STORED_KEYS.items()}
        return stored | {"marker": self.marker}


def select_effective_decisions(decisions: Collection[Decision]) -> list[Decision]:
    """Return each marker's latest decision on one answer, unless it is withdrawn or overruled."""
    latest: dict[str, str] = {}
    for decision in decisions:
        marker = decision.marker.lower()
        latest[marker] = max(decision.timestamp, latest.get(marker, ""))
    current = [
        decision
        for decision in decisions
        if decision.timestamp == latest[decision.marker.lower()] and decision.points is not None
    ]
    overruled = {timestamp for decision in current for timestamp in decision.overruled_timestamps}
    return [decision for decision in current if decision.timestamp not in overruled]


def read_original_title(output_directory: Path, title: str) -> str:
    """Return the title in the existing review page, by which files and browsers know the work."""
    with suppress(OSError, ValueError):
        if match := _TITLE_IN_PAGE.search((output_directory / REVIEW_PAGE).read_text("utf-8")):
            return str(json.loads(match[1]))
    return title


def read_decision_files(
    output_directory: Path, titles: Collection[str]
) -> tuple[dict[str, list[Decision]], list[Notice]]:
    """Return the decisions by relative file name, and a notice for each unusable file."""
    files, notices = {}, []
    paths = (output_directory / DECISIONS_DIRECTORY).rglob("[!.]*")
    for path in sorted(filter(Path.is_file, paths)):
        if path.suffix == ".html" or path.name in ("Thumbs.db", "desktop.ini"):
            continue
        file_name = path.relative_to(output_directory).as_posix()
        try:
            files[file_name] = _read_decision_file(path, titles)
        except ValueError as error:
            notices.append(Notice(file_name, "unused marks file", f"It was not used. {error}"))
    return files, notices


def _read_decision_file(path: Path, titles: Collection[str]) -> list[Decision]:
    try:
        with path.open("rb") as file:
            document = json.loads(file.read(MAX_FILE_SIZE))
        if document["format"] != FORMAT:
            raise ValueError(f"format is not {FORMAT!r}")
        version, title = document["version"], str(document["assignment"])
        entries = document["marks"] if version in READABLE_VERSIONS else []
        decisions = [_parse_decision(document["marker"], entry) for entry in entries]
    except (OSError, ValueError, LookupError, TypeError, RecursionError) as error:
        raise ValueError(
            "It is damaged, or is not from the review page. Ask its marker to save again: their "
            "browser still has the decisions."
        ) from error
    if version not in READABLE_VERSIONS:
        raise ValueError(f"It has format version {version!r}, not {VERSION}. Upgrade lessontools.")
    if title not in titles:
        raise ValueError(
            f"It is for {title!r}. Move it to that assignment's directory or, if only the title "
            f'changed, set "assignment" in it to {json.dumps(next(iter(titles)))}.'
        )
    return decisions


def _parse_decision(marker: str, entry: Mapping[str, Any]) -> Decision:
    fields = {attribute: entry[key] for attribute, key in _STORED_KEYS.items() if key in entry}
    for attribute in ("criteria_met", "overruled_timestamps", "code_digests"):
        if not isinstance(items := fields.get(attribute, []), list):
            raise TypeError(f"{_STORED_KEYS[attribute]} is not a list")
        fields[attribute] = tuple(items)
    decision = Decision(marker, **fields)
    texts = [marker, decision.question_name, decision.label, decision.answer_digest]
    texts += [decision.comment, *decision.criteria_met, *decision.overruled_timestamps]
    "".join([*texts, *decision.code_digests]).encode()  # raises for a non-string or a surrogate
    numbers = [decision.max_points, decision.points, decision.automatic_points]
    if not (
        all(type(number) in (int, float) for number in numbers if number is not None)
        and 0 <= (decision.points or 0) <= decision.max_points < 1e9
        and 0 <= (decision.automatic_points or 0) < 1e9
        and _TIMESTAMP.fullmatch(decision.timestamp)
    ):
        raise ValueError(f"invalid points or timestamp in {decision}")
    return decision
