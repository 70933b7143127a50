"""A quiz question, whether it was read from a file or generated, and the quiz that shows some."""

from collections.abc import Sequence
from dataclasses import dataclass
from random import Random
from typing import Any

import pandas as pd

from lessontools.course.marking.number_parser import NUMBER_READER
from lessontools.course.marking.numeric import AMBIGUOUS_ROUNDING, Number
from lessontools.course.marking.verdict import Verdict
from lessontools.views.digits import number_text
from lessontools.widgets.quiz import quiz_view
from lessontools.widgets.shell import Interactive


@dataclass(frozen=True)
class Option:
    text: str
    why: str
    is_right: bool = False


@dataclass(frozen=True, eq=False)
class QuizQuestion:
    """`answer` is a `Number` or some options. `why` follows a right number.

    `table` is shown as it stands, without its index. `solution` is text, in which line breaks are
    kept. With `several`, the student chooses all the options that apply. `conventions` is shown
    after `ask`, but is not part of the question's id, so editing it keeps progress and exam seeds.
    """

    ask: str
    answer: Number | Sequence[Option]
    why: str = ""
    table: pd.DataFrame | None = None
    solution: str = ""
    several: bool = False
    conventions: str = ""

    @property
    def shown_key(self) -> str:
        """A numeric key to four digits, or to as many as it takes to pass."""
        assert isinstance(self.answer, Number)
        key = self.answer.key
        texts = (number_text(key, digits) for digits in range(4, 18))
        return next(filter(self.answer.judge, texts))

    @property
    def options(self) -> list[Option]:
        """In an order that depends only on their text, so not on which was written first."""
        if isinstance(self.answer, Number):
            return []
        return sorted(self.answer, key=lambda option: Random(self.ask + option.text).random())


def quiz_state(questions: Sequence[QuizQuestion]) -> dict[str, Any]:
    """What the script needs to mark some questions as Python would. `quiz_view` describes it."""
    messages: dict[str, int] = {}  # hundreds of problems share a few dozen diagnoses

    def numbered(verdict: Verdict) -> int:
        if verdict.status == "incomplete":
            return -2
        return -1 if verdict else messages.setdefault(verdict.message, len(messages))

    cards = []
    for question in questions:
        card: dict[str, Any] = {"ask": question.ask, "conventions": question.conventions}
        if question.table is not None:
            card["head"] = [str(name) for name in question.table.columns]
            card["rows"] = cells_of(question.table)
        if isinstance(number := question.answer, Number):
            card["bands"] = [[low, high, numbered(verdict)] for low, high, verdict in number.bands]
            card["otherwise"] = numbered(number.otherwise)
            card["key"] = question.shown_key
        else:
            card["options"] = [[each.text, each.why, each.is_right] for each in question.options]
        if question.several:
            card["several"] = True
        card |= {"why": question.why, "solution": question.solution}
        cards.append({name: value for name, value in card.items() if value != ""})
    reader = NUMBER_READER | {"ambiguous": AMBIGUOUS_ROUNDING.message}
    return {"cards": cards, "messages": list(messages), "reader": reader}


def as_quiz(questions: Sequence[QuizQuestion]) -> Interactive:
    """The interactive for some questions.

    >>> as_quiz([QuizQuestion("How many leaves has a stump?", Number(2))])
    Quiz: 1 question
    1. How many leaves has a stump?
    """
    return quiz_view(quiz_state(questions))


def cells_of(table: pd.DataFrame) -> list[list[str]]:
    return [[_cell(each) for each in row] for row in table.astype(object).to_numpy()]


def _cell(value: Any) -> str:
    if pd.isna(value):
        return "?"
    return f"{value:.10g}" if isinstance(value, float) else str(value)
