"""Put a computed problem, a quiz question or a written one in the form that a paper takes."""

from collections.abc import Sequence
from math import isfinite

import pandas as pd

from lessontools.course.exams.paper import PaperPart, PaperQuestion
from lessontools.course.marking.numeric import NOISE, Number
from lessontools.course.problems.problem import EXACT, Grid, Part, Problem
from lessontools.course.quizzes.questions import Option, QuizQuestion, cells_of
from lessontools.course.topics import TOPICS
from lessontools.views.digits import number_text

# Moodle and Canvas both mark it in this way.
PART_MARKS = "Each right choice earns an equal share, and each wrong one takes a share back."


def computed(topic: str, problem: Problem, marks: Sequence[float] = ()) -> PaperQuestion:
    parts = list(map(_part, problem.parts, marks or [1] * len(problem.parts)))
    return PaperQuestion(
        topic,
        TOPICS[topic],
        problem.story,
        problem.exhibits,
        parts,
        problem.work,
        problem.main,
        problem.format_conventions(),
    )


def options_of(part: Part) -> list[Option]:
    hints = {mistake.value: str(mistake) for mistake in part.mistakes}
    return [Option(each, hints.get(each, ""), each == part.answer) for each in part.options]


def _part(part: Part, marks: float) -> PaperPart:
    if part.options:
        return PaperPart("word", marks, part.ask, options=options_of(part))
    return PaperPart(
        "number",
        marks,
        part.ask,
        number=part.key,
        tolerance=part.tolerance,
        mistakes=part.mistakes,
        is_exact=part.tolerance == EXACT,
    )


def from_quiz(question: QuizQuestion, marks: float) -> PaperQuestion:
    """Its title says only how to answer, since a chapter's name would be a hint."""
    if isinstance(question.answer, Number):
        title, part = "Work it out", _number(question.answer, question.shown_key, marks)
    elif question.several:
        title = "Choose all that apply"
        part = PaperPart("all", marks, note=PART_MARKS, options=question.options)
    else:
        title, part = "Choose one", PaperPart("one", marks, options=question.options)
    working = list(filter(None, [question.why, question.solution]))
    tables = _shown(question.table)
    return PaperQuestion(
        "", title, question.ask, tables, [part], lambda: working, conventions=question.conventions
    )


def written(ask: str, table: pd.DataFrame | None, part: PaperPart, solution: str) -> PaperQuestion:
    working = [solution] * bool(solution)
    return PaperQuestion("", "Written answer", ask, _shown(table), [part], lambda: working)


def _shown(table: pd.DataFrame | None) -> list[Grid]:
    return [] if table is None else [Grid.of(map(str, table.columns), cells_of(table))]


def _number(number: Number, key: str, marks: float) -> PaperPart:
    """A quiz's allowance becomes one tolerance, and the student is told what will meet it."""
    low, high, _ = next(band for band in number.bands if band.low <= number.key <= band.high)
    width = (high - low) / 2
    is_exact = width <= 2 * NOISE * (abs(number.key) + NOISE)
    tolerance = 0.0 if is_exact else float(number_text(width, 4 if number.tolerance else 2))
    enough = (
        digits
        for digits in range(3, 18)
        # A whole key needs no rounding, and its number of digits must not be given away.
        if not number.key % 1
        or abs(float(number_text(number.key, digits)) - float(key)) <= tolerance
    )
    note = f"If you need to round, give at least {next(enough, len(key))} significant digits."
    mistakes = [each for each in number.mistakes if isfinite(each.value)]
    return PaperPart("number", marks, "", note, key, tolerance, mistakes)
