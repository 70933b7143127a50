"""Deal each student a paper."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from lessontools.course.exams import layout
from lessontools.course.exams.paper import Entry, Exam, Paper, PaperQuestion, Plan
from lessontools.course.exams.questions import computed
from lessontools.course.exams.stock import stock
from lessontools.course.problems.dice import Dice
from lessontools.instructor.lms.roster import Student, normalize_id


def deal(plan: Plan, seed: str, numbered: int, students: Sequence[Student] = ()) -> Exam:
    """A paper for each student, and then some with numbers.

    A student's depends on the seed and their id, and not on who else is in the class.

    >>> [paper.label for paper in deal(Plan([Entry("id3")]), "7", 2, [Student("s1")]).papers]
    ['s1', '1', '2']
    """
    papers = [
        Paper(each.id, next(_series(plan, f"{seed}\n{normalize_id(each.id)}")), each)
        for each in students
    ]
    series = _series(plan, seed)
    papers += [Paper(str(number + 1), next(series)) for number in range(numbered)]
    return Exam(plan, seed, papers)


def _series(plan: Plan, seed: str) -> Iterator[list[PaperQuestion]]:
    for drawn in zip(*(_draws(entry, seed) for entry in plan.entries), strict=True):
        yield [question for some in drawn for question in some]


def _draws(entry: Entry, seed: str) -> Iterator[list[PaperQuestion]]:
    if entry.topic:
        for problem in stock(entry.topic, "exam", seed):
            yield [computed(entry.topic, problem, entry.marks)]
    dice = Dice("draw", seed, *(question.text for question in entry.pool))
    while True:
        drawn = dice.shuffled(entry.pool)[: entry.count]
        yield [_shuffled(question, dice) for question in layout.tallest_first(drawn)]


def _shuffled(question: PaperQuestion, dice: Dice) -> PaperQuestion:
    (part,) = question.parts
    return replace(question, parts=[replace(part, options=dice.shuffled(part.options))])
