"""An exam as the writers take it: the same questions go to paper, key, Moodle and Canvas."""

import hashlib
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from string import ascii_uppercase
from typing import Literal, NamedTuple

from markupsafe import Markup

from lessontools.course.branding import Brand
from lessontools.course.exams.markup import blocks
from lessontools.course.mistakes import Mistake
from lessontools.course.problems.problem import Block
from lessontools.course.quizzes.questions import Option
from lessontools.instructor.lms.roster import Student
from lessontools.views.digits import number_text, short_text

PART_LETTERS = "abcd"
# In English, Moodle reads 0,495 as 495, 3/4 as 3 and 75% as 75, and marks that number.
TYPING = "Type each number with a decimal point, as in 1.25: no comma, fraction or % sign."

# On paper a "word" is written in, and its options appear only in Moodle and Canvas.
Kind = Literal["number", "word", "one", "all", "written"]


class Point(NamedTuple):
    """A line of a rubric."""

    marks: float
    text: str


@dataclass(frozen=True)
class PaperPart:
    """One thing to answer. `note` tells the student how, and `lines` is their room to write."""

    kind: Kind
    marks: float
    ask: str = ""
    note: str = ""
    number: str = ""
    tolerance: float = 0.0
    mistakes: Sequence[Mistake] = ()
    options: Sequence[Option] = ()
    rubric: Sequence[Point] = ()
    lines: int = 0
    is_exact: bool = False  # a count or threshold, whose tolerance is only for Moodle and Canvas

    @property
    def key(self) -> str:
        """What a right paper has in its box."""
        lettered = zip(ascii_uppercase, self.options, strict=False)
        right = [each.text if self.kind == "word" else at for at, each in lettered if each.is_right]
        return ", ".join(right) or self.number

    @property
    def accepted(self) -> str:
        if self.rubric:
            return "by the rubric"
        is_exact = self.is_exact or not self.tolerance
        return self.key if is_exact else f"{self.key} ± {number_text(self.tolerance)}"

    def like_key(self, value: float, least: int = 4) -> str:
        """Another number, with the decimals that it takes to compare it with the key."""
        is_small = 0 < self.tolerance < 0.001
        return number_text(value, len(self.number)) if is_small else short_text(value, least)


@dataclass(frozen=True, eq=False)
class PaperQuestion:
    """`topic` is empty unless it was computed. `parts[main]` can be asked on its own."""

    topic: str
    title: str
    text: str
    shown: Sequence[Block]
    parts: Sequence[PaperPart]
    work: Callable[[], Sequence[Block]]
    main: int = 0
    conventions: str = ""

    @property
    def marks(self) -> float:
        return sum(part.marks for part in self.parts)

    @cached_property
    def story(self) -> Markup:
        return blocks([self.text])

    @cached_property
    def exhibits(self) -> Markup:
        return blocks(self.shown)

    @cached_property
    def working(self) -> Markup:
        return blocks(self.work())


@dataclass(frozen=True)
class Entry:
    """A computed topic with the `marks` of its parts, or `count` questions drawn from a `pool`."""

    topic: str = ""
    marks: Sequence[float] = ()
    pool: Sequence[PaperQuestion] = ()
    count: int = 1
    is_public: bool = False  # the pool is one of the book's quizzes
    own_file: Path | None = None  # or else this quiz file


@dataclass(frozen=True)
class Plan:
    """What every paper holds. Without a paper file, each part is one mark."""

    entries: Sequence[Entry]
    title: str = "Decision trees"
    instructions: str = ""
    is_from_file: bool = False


@dataclass(frozen=True, eq=False)
class Paper:
    """`label` is its number, or its student's id."""

    label: str
    questions: Sequence[PaperQuestion]
    student: Student | None = None

    @property
    def name(self) -> str:
        return self.student.name if self.student else ""


class Bank(NamedTuple):
    """All that could be asked at some places on a paper, such as "Q3" or "Q3-4"."""

    places: str
    pick: int
    variants: Sequence[PaperQuestion]


@dataclass(frozen=True, eq=False)
class Exam:
    plan: Plan
    seed: str
    papers: Sequence[Paper]
    brand: Brand | None = None

    @property
    def title(self) -> str:
        return self.plan.title

    @property
    def marks(self) -> float:
        return sum(question.marks for question in self.papers[0].questions)

    @cached_property
    def code(self) -> str:
        """Printed on papers and keys alike, so that two exams' keys are not mixed up."""
        made_from = [self.seed]
        for entry in self.plan.entries:
            made_from += [entry.topic] if entry.topic else [str(entry.count)]
            for question in entry.pool:
                made_from += [question.text, *(each.text for each in question.parts[0].options)]
        return hashlib.sha256("\n".join(made_from).encode()).hexdigest()[:6].upper()

    @cached_property
    def banks(self) -> list[Bank]:
        banks, before = [], 0
        for entry in self.plan.entries:
            places = f"Q{before + 1}" + f"-{before + entry.count}" * (entry.count > 1)
            variants = entry.pool or [paper.questions[before] for paper in self.papers]
            banks.append(Bank(places, entry.count, variants))
            before += entry.count
        return banks
