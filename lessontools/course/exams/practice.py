"""`lt.practice`: a stock of generated pencil problems, which answer back."""

from dataclasses import asdict
from itertools import islice
from pathlib import Path
from typing import Any

from markupsafe import Markup

from lessontools.course.exams.markup import blocks
from lessontools.course.exams.questions import options_of
from lessontools.course.exams.stock import stock, topic_named
from lessontools.course.marking.numeric import Number
from lessontools.course.problems.problem import EXACT, Block, Part, Problem
from lessontools.course.quizzes.questions import QuizQuestion, quiz_state
from lessontools.course.topics import TOPICS
from lessontools.views.digits import short_text
from lessontools.widgets.quiz import NO_SCRIPT
from lessontools.widgets.shell import Interactive, still_text

PER_TOPIC = 30
SCRIPTS = Path(__file__).parent / "static"


def practice(topic: str | None = None, seed: int | str = 0) -> Interactive:
    """Thirty pencil problems on one topic, or on each, with diagnoses and worked solutions.

    The topics are "impurity", "threshold", "following", "id3", "gain-ratio", "regression",
    "pruning", "out-of-bag", "cost", "boosting", "xgboost" and "shapley". Another `seed` gives other
    problems. None is ever on an exam.

    >>> import lessontools as lt
    >>> lt.practice("pruning")
    Weakest-link pruning: 30 problems
    """
    names = list(TOPICS) if topic is None else [topic_named(topic)]
    drawn = {name: list(islice(stock(name, "practice", str(seed)), PER_TOPIC)) for name in names}
    problems = [(name, problem) for name in names for problem in drawn[name]]
    quiz = quiz_state([_question(part) for _, problem in problems for part in problem.parts])
    part_cards = iter(quiz["cards"])
    cards = [
        {
            "topic": TOPICS[name],
            "story": problem.story,
            "conventions": problem.format_conventions(),
            "exhibits": [_block(each) for each in problem.exhibits],
            "parts": [_tidy(next(part_cards), part) for part in problem.parts],
            "working": [_block(each) for each in problem.work()],
        }
        for name, problem in problems
    ]
    title = "Practice" if topic is None else TOPICS[names[0]]
    return Interactive(
        "practice",
        {**quiz, "title": title, "cards": cards},
        f"{title}: {len(cards)} problems",
        Markup().join(_still(drawn[name][0]) for name in names) + still_text(NO_SCRIPT),
        uses=["quiz", str(SCRIPTS / "pencil_tree")],
        folder=SCRIPTS,
    )


def _question(part: Part) -> QuizQuestion:
    if part.options:
        return QuizQuestion(part.ask, options_of(part))
    hint = "Check each step, or compare yours with the worked solution."
    tolerance = 0.0 if part.tolerance == EXACT else part.tolerance
    return QuizQuestion(part.ask, Number(part.answer, hint, part.mistakes, tolerance))


def _tidy(card: dict[str, Any], part: Part) -> dict[str, Any]:
    """Options in their natural order, and bands in few digits, to keep the page light."""
    if part.options:
        return card | {"options": sorted(card["options"], key=lambda o: part.options.index(o[0]))}
    bands = [
        [float(short_text(low, 5)), float(short_text(high, 5)), at]
        for low, high, at in card["bands"]
    ]
    return card | {"bands": bands, "key": part.key}


def _block(block: Block) -> Any:
    return block if isinstance(block, str) else asdict(block)


def _still(problem: Problem) -> Markup:
    prompts = (part.ask for part in problem.parts)
    return blocks([problem.story, problem.format_conventions(), *problem.exhibits, *prompts])
