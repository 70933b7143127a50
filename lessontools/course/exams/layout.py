"""Share the questions out between pages, in the same way on every paper.

No browser can start a paper on the front of a sheet, so the pages are counted here. Heights are
in millimetres, and are generous estimates for `print.css` on the shorter of A4 and US Letter, at
the narrower of them, in a font as wide as DejaVu Sans.
"""

import re
from collections.abc import Iterable, Iterator
from functools import lru_cache
from math import ceil
from typing import NamedTuple
from unicodedata import east_asian_width

from lessontools.course.exams.paper import PaperQuestion, Plan
from lessontools.course.problems.problem import Grid
from lessontools.widgets.quiz.wording import SPANS

PAGE = 242  # below the running head
TITLE = 21  # with the standing instructions
RULED = 8  # a line to write on
_LINE, _WIDTH = 4.7, 162  # of text, less what is lost to wrapping
_TOPIC, _TALLER_TOPICS = 104, {"out-of-bag": 115}
_STACKED = re.compile(r"\\\\|\\[dt]?frac|\\binom|\\displaystyle|\\begin")
_ANSWER = {"number": 30, "one": 12, "all": 14, "written": 2}


class Slot(NamedTuple):
    """The question at a place on the paper, or just more of its ruled lines."""

    place: int
    lines: int = 0
    is_continued: bool = False


def _width(text: str) -> float:
    def letter(each: str) -> float:
        if east_asian_width(each) in "WF":
            return 3.6
        return 2.7 if each.isupper() or each in "mw%@" or not each.isascii() else 2.0

    return sum(map(letter, text))


@lru_cache(maxsize=1024)
def text_height(text: str, width: float = _WIDTH) -> float:
    maths = [span for span in SPANS.findall(text) if span[0] != "`"]
    # Each formula may make a line taller. A command is at most as wide as "log".
    taller = sorted((2 + 4.5 * len(_STACKED.findall(span)) for span in maths), reverse=True)
    for span in maths:
        text = text.replace(span, re.sub(r"[{}_^\n]", "", re.sub(r"\\[a-zA-Z]+", "log", span)))
    lines = sum(ceil(_width(line) / width) or 1 for line in text.splitlines())
    return _LINE * lines + sum(taller[:lines])


def _table_height(table: Grid) -> float:
    rows = [table.header, *table.rows]
    widths = [4 + max(map(_width, column)) for column in zip(*rows, strict=True)]
    squeeze = 1 if sum(widths) <= 180 else 150 / sum(widths)
    return sum(
        0.3 + max(text_height(c or " ", w * squeeze) for c, w in zip(row, widths, strict=True))
        for row in rows
    )


def height(question: PaperQuestion) -> float:
    """Of a question that was not computed, without its conventions and ruled lines."""
    (part,) = question.parts
    tables = sum(3 + _table_height(each) for each in question.shown if isinstance(each, Grid))
    options = sum(1 + text_height(each.text, _WIDTH - 8) for each in part.options)
    return 14 + text_height(question.text) + tables + options + _ANSWER[part.kind]


def estimate_conventions_height(question: PaperQuestion) -> float:
    return 2 + text_height(question.conventions) if question.conventions else 0


def get_topic_height(topic: str) -> int:
    return _TALLER_TOPICS.get(topic, _TOPIC)


def tallest_first(questions: Iterable[PaperQuestion]) -> list[PaperQuestion]:
    """In this order, no draw needs more room at any place than its whole pool does."""
    return sorted(questions, key=height, reverse=True)


def _needs(plan: Plan) -> Iterator[tuple[float, int]]:
    """The height and the ruled lines at each place."""
    for entry in plan.entries:
        if entry.topic:
            yield get_topic_height(entry.topic), 0
        # `height` omits conventions because it orders a draw, which a seed must keep giving.
        extra_height = max(map(estimate_conventions_height, entry.pool), default=0)
        for question in tallest_first(entry.pool)[: entry.count]:
            yield height(question) + extra_height, question.parts[0].lines


def pages(plan: Plan) -> list[list[Slot]]:
    """An even number of pages, so that no sheet is shared by two papers."""
    result: list[list[Slot]] = [[]]
    room = PAGE - TITLE - text_height(plan.instructions) - 2 * bool(plan.instructions)
    for place, (tall, lines) in enumerate(_needs(plan)):
        # Lines are split only if even an empty page could not hold them all.
        is_split = tall + RULED * lines > PAGE
        if tall + RULED * (2 if is_split else lines) > room:
            result, room = [*result, []], PAGE
        is_continued = False
        while (fit := int((room - tall) // RULED)) < lines:
            result[-1].append(Slot(place, fit, is_continued))
            result, room, tall, lines, is_continued = [*result, []], PAGE, 14, lines - fit, True
        result[-1].append(Slot(place, lines, is_continued))
        room -= tall + RULED * lines
    return result + [[]] * (len(result) % 2)
