"""QTI 1.2 packages for Canvas.

A Canvas question takes a single answer, and groups draw independently of each other. So to ask
every part, each paper is a quiz of its own. The one quiz for a whole class asks main parts alone.

Canvas imports every numeric condition as a right answer, whatever its score. The usual mistakes
are therefore listed in the feedback, never matched.
"""

import io
import zipfile
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace
from decimal import Decimal
from typing import NamedTuple

from lessontools.course.exams.markup import blocks
from lessontools.course.exams.pages import file_label, render, rubric
from lessontools.course.exams.paper import PART_LETTERS, TYPING, Exam, PaperPart, PaperQuestion
from lessontools.instructor.private_marker import add_xml_marker, add_zip_marker

_TYPES = {
    "number": "numerical_question",
    "word": "multiple_choice_question",
    "one": "multiple_choice_question",
    "all": "multiple_answers_question",
    "written": "essay_question",
}


class Item(NamedTuple):
    title: str
    question: PaperQuestion
    part: PaperPart

    @property
    def type(self) -> str:
        return _TYPES[self.part.kind]

    @property
    def prompt(self) -> str:
        sentences = [self.question.conventions, self.part.note, TYPING if self.part.number else ""]
        asked = blocks(filter(None, [self.part.ask, " ".join(filter(None, sentences))]))
        return self.question.story + self.question.exhibits + asked

    @property
    def feedback(self) -> str:
        return rubric(self.part) + self.question.working

    @property
    def bounds(self) -> list[str]:
        key, tolerance = Decimal(self.part.number), Decimal(str(self.part.tolerance))
        return [f"{each:f}" for each in (key - tolerance, key + tolerance)]

    @property
    def diagnoses(self) -> str:
        values = defaultdict(list)
        for mistake in self.part.mistakes:
            values[str(mistake)].append(self.part.like_key(mistake.value, 3))
        return blocks(f"Did you get {' or '.join(each)}? {hint}" for hint, each in values.items())


class Group(NamedTuple):
    """A student is asked `pick` of the items, or all of them in order if that is 0."""

    items: Sequence[Item]
    pick: int = 0


class Quiz(NamedTuple):
    ident: str
    title: str
    groups: Sequence[Group]


def quiz_for_each_paper(exam: Exam) -> bytes:
    quizzes = []
    for paper in exam.papers:
        items = [
            Item(f"{place}{f'({letter})' * bool(each.topic)} {each.title}", each, part)
            for place, each in enumerate(paper.questions, 1)
            for letter, part in zip(PART_LETTERS, each.parts, strict=False)
        ]
        whose = f"{paper.name} {paper.label}" if paper.student else f"paper {paper.label:0>3}"
        ident = f"exam_{exam.code}_{file_label(paper).replace('-', '_')}"
        quizzes.append(Quiz(ident, f"{exam.title}, {whose.strip()}", [Group(items)]))
    return _package(exam, quizzes)


def one_quiz(exam: Exam) -> bytes:
    groups = []
    for places, count, variants in exam.banks:
        items = [
            Item(f"{places} {each.title}", each, replace(each.parts[each.main], marks=each.marks))
            for each in variants
        ]
        groups.append(Group(items, count))
    return _package(exam, [Quiz(f"exam_{exam.code}", exam.title, groups)])


def _package(exam: Exam, quizzes: Sequence[Quiz]) -> bytes:
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w") as archive:
        add_zip_marker(archive, "question-bank")

        def add(name: str, template: str, **values: object) -> None:
            entry = zipfile.ZipInfo(name)  # with no date in it, the zip is the same on every run
            entry.create_system, entry.external_attr = 3, 0o100644 << 16
            xml = add_xml_marker(render(template, exam=exam, **values), "question-bank")
            archive.writestr(entry, xml, zipfile.ZIP_DEFLATED, 1)

        add("imsmanifest.xml", "imsmanifest.xml", quizzes=quizzes)
        for quiz in quizzes:
            add(f"{quiz.ident}/assessment_meta.xml", "assessment_meta.xml", quiz=quiz)
            add(f"{quiz.ident}/{quiz.ident}.xml", "qti.xml", quiz=quiz)
    return content.getvalue()
