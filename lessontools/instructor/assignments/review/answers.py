"""The unit of review: one submission's answer to one question, with its code."""

import hashlib
import json
import unicodedata
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property

from lessontools.instructor.assignments.records import Submission
from lessontools.instructor.assignments.results import ClassResults, Grade, Question, StudentResult
from lessontools.instructor.assignments.review.code_slices import CodeSlice, extract_slice
from lessontools.instructor.assignments.review.dataflow import HandIn, find_hand_ins
from lessontools.instructor.assignments.review.decision_files import (
    Decision,
    select_effective_decisions,
)
from lessontools.instructor.lms.roster import normalize_id

# Consonants only, so that a digest never looks like an id or a name.
_DIGEST_ALPHABET = str.maketrans("0123456789abcdef", "bcdfghjkmnpqrstv")


def compute_digest(*parts: str) -> str:
    """Return a short digest. Markers' files store these, so the algorithm must not change."""
    content = unicodedata.normalize("NFC", "\0".join(parts)).encode(errors="replace")
    return hashlib.sha256(content).hexdigest()[:12].translate(_DIGEST_ALPHABET)


@dataclass(eq=False)
class Work:
    """One submission, and the results of its authors: one student, or the members of a group."""

    submission: Submission
    results: list[StudentResult] = field(default_factory=list)

    @cached_property
    def hand_ins(self) -> list[HandIn]:
        return find_hand_ins(self.submission.code_cells)

    @cached_property
    def author_ids(self) -> list[str]:
        """Every id that a decision may be stored under, with the current one first."""
        students = sorted((result.student for result in self.results), key=lambda s: s.id)
        ids = [id for student in students for id in (student.id, *student.aliases)]
        return list(dict.fromkeys(map(normalize_id, [*ids, *self.submission.group_ids])))


@dataclass(eq=False)
class Answer:
    """`automatic` is the autograder's grade. `decisions` includes those for earlier versions."""

    question: Question
    work: Work
    automatic: Grade
    decisions: list[Decision] = field(default_factory=list)

    @property
    def is_accepted(self) -> bool:
        return self.automatic.points is not None and self.automatic.points >= self.question.marks

    @property
    def is_reviewable(self) -> bool:
        grade = self.automatic
        has_content = bool(grade.submitted.strip() or grade.image)
        return grade.points is None or (has_content and not self.is_accepted)

    @cached_property
    def labels(self) -> list[str]:
        """The current label, then those for the question's former names and the other ids."""
        names = (self.question.name, *self.question.former_names)
        return [compute_digest(name, id) for name in names for id in self.work.author_ids]

    @cached_property
    def digest(self) -> str:
        if self.question.form == "written":
            return compute_digest(*self.automatic.submitted.split())
        # The record, because display text is truncated and may change between releases.
        record = self.work.submission.answers.get(self.question.name, self.automatic.submitted)
        return compute_digest(json.dumps(record, sort_keys=True))

    @cached_property
    def code_slice(self) -> CodeSlice | None:
        submission = self.work.submission
        cell_index = submission.answer_cell_indices.get(self.question.name)
        return extract_slice(submission.code_cells, self.work.hand_ins, self.question, cell_index)

    @cached_property
    def code_digests(self) -> list[str]:
        """Digests of all the code and of the normalised slice. A decision must match either.

        The first is unaffected by changes to the normalisation, the second by unrelated edits.
        """
        code_cells = self.work.submission.code_cells
        if self.question.form == "written" or not code_cells:
            return []
        slice_digests = [compute_digest(self.code_slice.digest)] if self.code_slice else []
        return [compute_digest(*code_cells), *slice_digests]

    def describe_change(self, decision: Decision) -> str:
        """Return what the marker saw that has changed since `decision`, or an empty string."""
        if decision.answer_digest != self.digest:
            return "the answer"
        if decision.max_points != self.question.marks:
            return "the question's maximum mark"
        if decision.code_digests and set(decision.code_digests).isdisjoint(self.code_digests):
            return "the code"
        return ""

    def partition_decisions(self) -> tuple[list[Decision], list[Decision]]:
        """Return the effective decisions that apply, and those that no longer do."""
        matching = [item for item in self.decisions if not self.describe_change(item)]
        if not matching:
            return [], select_effective_decisions(self.decisions)
        applicable: list[Decision] = []
        superseded: list[Decision] = []
        points = self.automatic.points
        for decision in select_effective_decisions(matching):
            # A decision must not withhold marks that a corrected solution now awards.
            is_raised = points != decision.automatic_points and (points or 0) > (
                decision.points or 0
            )
            (superseded if is_raised else applicable).append(decision)
        return applicable, superseded


def collect_answers(results: ClassResults, submissions: Mapping[str, Submission]) -> list[Answer]:
    """Return every graded answer. The members of a group share one."""
    works: dict[Sequence[str], Work] = {}
    for result in results.results:
        if result.grades:
            student_id = normalize_id(result.student.id)
            submission = submissions.get(student_id) or Submission([], {})
            # Members who submitted different notebooks are reviewed separately.
            content = repr([submission.answers, submission.code_cells]) if result.group_ids else ""
            key = (content, *sorted(result.group_ids or [student_id]))
            works.setdefault(key, Work(submission)).results.append(result)
    return [
        Answer(question, work, grade)
        for question in results.questions
        for work in works.values()
        if (grade := work.results[0].grades.get(question.name))
    ]
