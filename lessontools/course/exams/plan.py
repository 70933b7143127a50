"""Read a paper file. A slip is reported with its line and its mend."""

import re
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from yaml import MappingNode, Node, ScalarNode, SequenceNode

from lessontools.course.exams import layout
from lessontools.course.exams.paper import Entry, PaperPart, PaperQuestion, Plan, Point
from lessontools.course.exams.questions import from_quiz, written
from lessontools.course.exams.stock import stock, topic_named
from lessontools.course.quizzes import quiz_names, quiz_path
from lessontools.course.quizzes.nodes import (
    Slip,
    at,
    composed,
    entries,
    fields_of,
    raw,
    whole,
    wording,
)
from lessontools.course.quizzes.reading import FIELDS, read_question, read_quiz, read_table
from lessontools.views.digits import short_text

LONGEST_TITLE = 60
MOST_QUESTIONS = 80  # as many answers as fit on one page
MOST_OPTIONS = 10  # Moodle refuses a share of an eleventh
MOST_LINES = 100
MOST_MARKS = 100
_KINDS = {  # the field that tells each kind of entry, and all that it may have
    "topic": ("topic", "marks"),
    "quiz": ("quiz", "question", "questions", "pick", "marks"),
    "rubric": ("ask", "table", "rubric", "lines", "solution", "marks"),
    "ask": (*FIELDS, "marks"),
}


def read_plan(path: Path) -> Plan:
    """The paper that a file describes. Its quiz files are looked for beside it.

    >>> read_plan(Path(__file__).parent / "example.yml").title
    'Midterm on decision trees'
    """
    if not path.is_file():
        raise FileNotFoundError(f"There is no paper file at {path.absolute()}. Check the path.")
    root = composed(path)
    if not isinstance(root, MappingNode):
        raise ValueError(f"{path} must have a line `questions:`, with the list of them below it.")
    try:
        fields = fields_of(root, ("title", "instructions", "questions"), "questions")
        listed = entries(fields["questions"])
        found = _without_repeats([_entry(node, path.parent) for node in listed], listed)
        if not 1 <= sum(entry.count for entry in found) <= MOST_QUESTIONS:
            raise Slip(fields["questions"], f"Give a paper 1 to {MOST_QUESTIONS} questions.")
        plan = Plan(found, instructions=wording(fields.get("instructions")), is_from_file=True)
        if layout.text_height(plan.instructions) > layout.PAGE / 2:
            raise Slip(fields["instructions"], "Shorten the instructions to half a page.")
        with at(fields.get("title", root)):
            return titled(plan, whole(fields["title"])) if "title" in fields else plan
    except Slip as slip:
        raise ValueError(f"{path}, line {slip.line}: {slip}") from None


def titled(plan: Plan, title: str) -> Plan:
    if not isinstance(title, str) or not is_one_line(title) or len(title) > LONGEST_TITLE:
        raise ValueError(f"title must be one line of 1 to {LONGEST_TITLE} characters.")
    return replace(plan, title=title.strip())


def is_one_line(text: str) -> bool:
    return bool(text.strip()) and re.sub("[\xa0\u200c\u200d]", " ", text.strip()).isprintable()


def _entry(node: Node, folder: Path) -> Entry:
    mend = "Start each question with `- topic:`, `- quiz:` or `- ask:`."
    if not isinstance(node, MappingNode):
        raise Slip(node, mend)
    given = fields_of(node, tuple(dict.fromkeys(sum(_KINDS.values(), ()))))
    kind = next((each for each in _KINDS if each in given), None)
    if kind is None:
        raise Slip(node, mend)
    if kind == "ask" and not {"options", "answer"} & set(given):
        raise Slip(node, "Give this question `options`, a numeric `answer` or a `rubric`.")
    fields = fields_of(node, _KINDS[kind], _KINDS[kind][0])
    if kind == "topic":
        return _topic(fields)
    if kind == "rubric":
        entry = Entry(pool=[_written(fields)])
    elif kind == "quiz":
        entry = _drawn(fields, folder)
    else:
        question = read_question(node, False, "marks")
        entry = Entry(pool=[from_quiz(question, _marks(fields.get("marks")))])
    for each in entry.pool:
        if len(each.parts[0].options) > MOST_OPTIONS:
            raise Slip(node, f"Give {_opening(each)} at most {MOST_OPTIONS} options.")
        if (
            layout.height(each) + layout.estimate_conventions_height(each)
            > layout.PAGE - 2 * layout.RULED
        ):
            raise Slip(node, f"{_opening(each)} will not fit on a page. Shorten it or split it.")
    return entry


def _opening(question: PaperQuestion) -> str:
    return f'"{question.text[:50]}{"..." * bool(question.text[50:])}"'


def _whole_number(node: Node, most: int, what: str) -> int:
    if not re.fullmatch("[0-9]{1,6}", raw(node)) or not 1 <= int(raw(node)) <= most:
        raise Slip(node, f"{what} must be a whole number from 1 to {most}, not {raw(node)!r}.")
    return int(raw(node))


def _marks(node: Node | None) -> float:
    if node is None:
        return 1
    found = re.fullmatch(r"([0-9]*[.,]?[0-9]{1,2})(?: marks?)?", raw(node))
    marks = float(found[1].replace(",", ".")) if found else 0
    if marks % 0.25 or not 0 < marks <= MOST_MARKS:
        mend = f"Give marks from 0.25 to {MOST_MARKS}, in whole marks, halves or quarters"
        raise Slip(node, f"{mend}, not {raw(node)!r}.")
    return marks


def _topic(fields: dict[str, Node]) -> Entry:
    with at(fields["topic"]):
        topic = topic_named(raw(fields["topic"]))
    if (node := fields.get("marks")) is None:
        return Entry(topic)
    sample = next(stock(topic, "practice", ""))
    parts = len(sample.parts)
    if isinstance(node, SequenceNode):
        marks = list(map(_marks, node.value))
    else:
        marks = _shared(_marks(node), parts, sample.main)
    if len(marks) != parts or not all(marks):
        mend = f"Give each some marks, as in `marks: {[1] * parts}` or `marks: {parts}`."
        raise Slip(node, f"{topic} has {parts} parts. {mend}")
    return Entry(topic, marks)


def _shared(total: float, parts: int, main: int) -> list[float]:
    """As evenly as whole marks allow, or else halves or quarters. The main part gets more first.

    >>> _shared(5, 3, main=1), _shared(2, 4, main=0)
    ([1, 2, 2], [0.5, 0.5, 0.5, 0.5])
    """
    step = next((each for each in (1, 0.5) if not total % each and total >= each * parts), 0.25)
    each, spare = divmod(round(total / step), parts)
    favoured = sorted(range(parts), key=lambda part: (part != main, -part))[:spare]
    return [step * (each + (part in favoured)) for part in range(parts)]


def _drawn(fields: dict[str, Node], folder: Path) -> Entry:
    with at(fields["quiz"]):
        path = quiz_path(raw(fields["quiz"]), folder)
        questions = read_quiz(path, needs_reasons=False)
    marks = _marks(fields.get("marks"))
    pool = [from_quiz(each, marks) for each in questions]
    if named := [fields[name] for name in ("question", "questions") if name in fields]:
        nodes = [n for each in named for n in ([each] if _is_text(each) else entries(each))]
        if not nodes:
            raise Slip(named[0], "Name some questions, as in `questions: [1, 4]`.")
        pool = [_named(node, pool) for node in nodes]
    count = _whole_number(fields["pick"], len(pool), "`pick`") if "pick" in fields else len(pool)
    is_public = raw(fields["quiz"]) in quiz_names()
    return Entry(pool=pool, count=count, is_public=is_public, own_file=None if is_public else path)


def _is_text(node: Node) -> bool:
    return isinstance(node, ScalarNode)


def _named(node: Node, pool: Sequence[PaperQuestion]) -> PaperQuestion:
    """By its number in the quiz, or by words that only it has."""
    words = " ".join(raw(node).casefold().split())
    if words.isdecimal():
        return pool[_whole_number(node, len(pool), "In this quiz, a question's number") - 1]
    if re.fullmatch(r"[\d\s,–-]+", words):
        raise Slip(node, "Put each number in a list, as in `questions: [1, 4]`.")
    found = [each for each in pool if words in " ".join(each.text.casefold().split())]
    if len(found) != 1:
        mend = "Give a question's number, or words that only it has."
        raise Slip(node, f"{len(found)} of this quiz's questions say {raw(node)!r}. {mend}")
    return found[0]


def _written(fields: dict[str, Node]) -> PaperQuestion:
    node, total = fields["rubric"], _marks(fields.get("marks"))
    rubric = [Point(total, wording(node))] if _is_text(node) else list(map(_point, entries(node)))
    marks = sum(each.marks for each in rubric)
    if not rubric or ("marks" in fields and marks != total):
        said = f"The rubric's marks add up to {short_text(marks)}, not {short_text(total)}."
        raise Slip(fields.get("marks", node), f"{said} Change one or the other.")
    lines = min(2 + round(2 * marks), 24)
    if "lines" in fields:
        lines = _whole_number(fields["lines"], MOST_LINES, "`lines`")
    table = read_table(fields["table"]) if "table" in fields else None
    part = PaperPart("written", marks, rubric=rubric, lines=lines)
    return written(wording(fields["ask"]), table, part, wording(fields.get("solution")))


def _point(node: Node) -> Point:
    if _is_text(node):
        return Point(1, wording(node))
    fields = fields_of(node, ("for", "marks"), "for")
    return Point(_marks(fields.get("marks")), wording(fields["for"]))


def _without_repeats(found: list[Entry], nodes: list[Node]) -> list[Entry]:
    """No paper may ask a thing twice, so a draw leaves out whatever the file sets by name."""

    def identity(question: PaperQuestion) -> object:
        return question.text, *question.shown, *(each.text for each in question.parts[0].options)

    def is_draw(entry: Entry) -> bool:
        return entry.count < len(entry.pool)

    fixed = {identity(each) for entry in found if not is_draw(entry) for each in entry.pool}
    lines: dict[object, int] = {}
    result = []
    for entry, node in zip(found, nodes, strict=True):
        pool = [each for each in entry.pool if not (is_draw(entry) and identity(each) in fixed)]
        if entry.pool and len(pool) < entry.count:
            raise Slip(node, f"The paper sets all but {len(pool)} of these already. Pick fewer.")
        asked = [(identity(each), _opening(each)) for each in pool] or [(entry.topic, entry.topic)]
        for key, name in asked:
            if key in lines:
                mend = "Remove one, or give each draw its own `questions`."
                raise Slip(node, f"{name} could be asked twice: see line {lines[key]}. {mend}")
            lines[key] = node.start_mark.line + 1
        if is_draw(entry):
            result.append(replace(entry, pool=pool))
        else:
            result += [replace(entry, pool=[each], count=1) for each in pool] or [entry]
    return result
