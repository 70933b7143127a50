"""The record stored in a cell's output, and the parser of a submitted notebook's records.

This is a stored format, described in docs/assignments.md. A notebook is only ever read as JSON.
"""

import json
from collections import defaultdict
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from datetime import datetime
from typing import Any, Self

from lessontools.instructor.lms.roster import normalize_id

MEDIA_TYPE = "application/vnd.lessontools.hand-in+json"
VERSION = 2
MAX_ID_LENGTH = 400
_MAX_NESTING_DEPTH = 50
_MAX_CONTEXT_CELL_COUNT, _MAX_CONTEXT_LENGTH = 4, 6_000


@dataclass(frozen=True)
class Receipt:
    """A cell output: `text` for the student, and `record` for `lt.mark`."""

    text: str
    record: dict[str, Any]

    def __repr__(self) -> str:
        return self.text

    def _repr_mimebundle_(self, **_: object) -> dict[str, Any]:
        return {"text/plain": self.text, MEDIA_TYPE: {"version": VERSION, **self.record}}


@dataclass(frozen=True)
class Submission:
    """The contents of one submitted notebook.

    Attributes
    ----------
    ids : list of str
        The ids that the answers were sampled with: normally one. A group's is "a+b".
    answers : dict
        Each question's recorded value, or None if its cell ran and recorded nothing.
    code : dict
        The code that precedes each written answer.
    scikit_learn : str
        The student's version of scikit-learn.
    twice : list of str
        The questions for which the notebook has differing attempts.
    code_cells : list of str
        The source of each code cell, in notebook order.
    answer_cell_indices : dict
        Each question's index into `code_cells`.
    group_ids : list of str
        The sorted ids of a group's members. Empty for an individual.
    private_outputs : bool
        Whether Colab's "Omit code cell output when saving this notebook" was enabled.
    alternative_answers : dict
        Differing attempts that have no timestamp to order them relative to `answers`.
    record_version : int
        The lowest format version among its records.
    """

    ids: list[str]
    answers: dict[str, Any]
    code: dict[str, str] = field(default_factory=dict)
    scikit_learn: str = ""
    twice: list[str] = field(default_factory=list)
    code_cells: list[str] = field(default_factory=list, compare=False)
    answer_cell_indices: dict[str, int] = field(default_factory=dict, compare=False)
    group_ids: list[str] = field(default_factory=list)
    private_outputs: bool = field(default=False, compare=False)
    alternative_answers: dict[str, list[Any]] = field(default_factory=dict)
    record_version: int = VERSION

    def to_json(self) -> dict[str, Any]:
        return {
            "ids": self.ids,
            "answers": self.answers,
            "code": self.code,
            "scikit_learn": self.scikit_learn,
            "twice": self.twice,
            "code_cells": self.code_cells,
            "answer_cell_indices": self.answer_cell_indices,
            "group_ids": self.group_ids,
            "private_outputs": self.private_outputs,
            "alternative_answers": self.alternative_answers,
            "record_version": self.record_version,
        }

    @classmethod
    def from_json(cls, entry: Mapping[str, Any]) -> Self:
        """Invert `to_json`. An entry of a version 1 ledger has only the first five keys."""
        return cls(
            ids=list(entry["ids"]),
            answers=dict(entry["answers"]),
            code=dict(entry.get("code", {})),
            scikit_learn=entry.get("scikit_learn", ""),
            twice=list(entry.get("twice", ())),
            code_cells=list(entry.get("code_cells", ())),
            answer_cell_indices=dict(entry.get("answer_cell_indices", {})),
            group_ids=list(entry.get("group_ids", ())),
            private_outputs=entry.get("private_outputs", False),
            alternative_answers=dict(entry.get("alternative_answers", {})),
            record_version=entry.get("record_version", 1),
        )


@dataclass(frozen=True)
class _Attempt:
    """One record of `lt.hand_in`. `timestamp` is in seconds since the epoch."""

    record: dict[str, Any]
    cell_index: int
    timestamp: float | None
    preceding_code: str

    @property
    def answer(self) -> Any:
        return self.record["answer"]


def get_cell_source(cell: dict[str, Any]) -> str:
    return "".join(cell.get("source") or "")


def _is_within_depth(value: object, depth: int = _MAX_NESTING_DEPTH) -> bool:
    items = value.values() if isinstance(value, dict) else value if isinstance(value, list) else ()
    return all(depth and _is_within_depth(item, depth - 1) for item in items)


def _iter_records(cell: dict[str, Any]) -> Iterator[dict[str, Any]]:
    for output in cell.get("outputs") or ():
        if record := output.get("data", {}).get(MEDIA_TYPE):
            if record["version"] not in (1, VERSION):
                raise ValueError("A later lessontools wrote it. Update yours, and mark again.")
            if len(str(record["id"])) > MAX_ID_LENGTH or not _is_within_depth(record):
                raise ValueError("A record in it has been edited. Ask for it to be run again.")
            yield record


def _get_timestamp(record: dict[str, Any], cell: dict[str, Any]) -> float | None:
    """Version 1 has only Colab's timestamp. Execution counts restart, so they order nothing."""
    if "recorded_at" in record:
        try:
            return datetime.fromisoformat(record["recorded_at"]).timestamp()
        except ValueError:
            return None
    milliseconds = cell.get("metadata", {}).get("executionInfo", {}).get("timestamp")
    return milliseconds / 1000 if isinstance(milliseconds, int | float) else None


def _find_latest_attempts(attempts: list[_Attempt]) -> list[_Attempt]:
    """Return the attempts that may be the latest, in notebook order. Blank ones rank last."""
    attempts = [attempt for attempt in attempts if attempt.answer is not None] or attempts[-1:]
    attempts = list({attempt.cell_index: attempt for attempt in attempts}.values())
    if any(attempt.timestamp is None for attempt in attempts):
        return attempts
    return [max(reversed(attempts), key=lambda attempt: attempt.timestamp or 0)]


def _parse_notebook(notebook: dict[str, Any]) -> Submission:
    cells = [cell for cell in notebook["cells"] if cell["cell_type"] == "code"]
    attempts: dict[str, list[_Attempt]] = defaultdict(list)
    student_record: dict[str, Any] = {}
    context: list[str] = []
    for index, cell in enumerate(cells):
        records = list(_iter_records(cell))
        for record in records:
            if "question" in record:
                code = "\n\n".join(context[-_MAX_CONTEXT_CELL_COUNT:])[-_MAX_CONTEXT_LENGTH:]
                attempt = _Attempt(record, index, _get_timestamp(record, cell), code)
                attempts[str(record["question"])].append(attempt)
            else:
                student_record, context = record, []
        # Reviewers must see neither the cell with the id nor another written answer.
        if all(record.get("form", "written") != "written" for record in records):
            context.append(get_cell_source(cell))

    candidates = {name: _find_latest_attempts(attempts[name]) for name in attempts}
    latest = {name: candidates[name][-1] for name in candidates}
    records = [attempt.record for attempt in latest.values()]
    records = [record for record in records if record["answer"] is not None] or records
    records = records or [student_record] * bool(student_record)
    alternatives = {
        name: [other.answer for other in candidates[name] if other.answer != attempt.answer]
        for name, attempt in latest.items()
    }
    colab_metadata = (notebook.get("metadata") or {}).get("colab") or {}
    return Submission(
        ids=sorted({normalize_id(record["id"]) for record in records}),
        answers={name: attempt.answer for name, attempt in latest.items()},
        code={
            name: attempt.preceding_code
            for name, attempt in latest.items()
            if attempt.record["form"] == "written"
        },
        scikit_learn=str(student_record.get("scikit-learn", ""))[:20],
        twice=[
            name
            for name, attempt in latest.items()
            if any(other.answer not in (None, attempt.answer) for other in attempts[name])
        ],
        code_cells=[get_cell_source(cell) for cell in cells],
        answer_cell_indices={name: attempt.cell_index for name, attempt in latest.items()},
        group_ids=sorted(
            {normalize_id(id) for record in records for id in record.get("group", ())}
        ),
        private_outputs=colab_metadata.get("private_outputs") is True,
        alternative_answers={name: answers for name, answers in alternatives.items() if answers},
        record_version=min((record["version"] for record in records), default=VERSION),
    )


def read_submission(content: bytes) -> Submission:
    """Parse a notebook file. Raise a ValueError that names the cause if it is unreadable."""
    try:
        submission = _parse_notebook(json.loads(content))
        # An unpaired surrogate would fail later, when the reports are written.
        json.dumps(submission.to_json(), ensure_ascii=False).encode()
    except (json.JSONDecodeError, UnicodeError, RecursionError) as error:
        raise ValueError("It is cut short or corrupt. Ask for it to be sent again.") from error
    except (LookupError, TypeError, AttributeError, OverflowError) as error:
        raise ValueError("It is not laid out as a notebook. Ask for the .ipynb file.") from error
    return submission
