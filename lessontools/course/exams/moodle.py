"""Moodle XML: a category for each place on the paper, holding all that could be asked there.

A computed problem is one embedded-answers question. The others are of Moodle's plain types.
"""

from html import escape

from lessontools.course.exams.markup import inline
from lessontools.course.exams.pages import render
from lessontools.course.exams.paper import (
    PART_LETTERS,
    TYPING,
    Exam,
    PaperPart,
    PaperQuestion,
)

# These would end a choice early. Moodle decodes entities once it has found the choices.
_ENTITIES = str.maketrans({"~": "&#126;", "}": "&#125;"})


def question_bank(exam: Exam) -> str:
    return render("moodle.xml", exam=exam, cloze=_cloze, typing=TYPING)


def _cloze(question: PaperQuestion) -> str:
    # A gap's weight is a whole number. The quiz scales their sum to the question's marks.
    scale = 4 if any(part.marks % 1 for part in question.parts) else 1
    asks = [
        f"<p>({letter}) {inline(part.ask)} {{{round(scale * part.marks)}:{_gap(part)}}}</p>"
        for letter, part in zip(PART_LETTERS, question.parts, strict=False)
    ]
    instructions = f"<p>{inline(question.conventions)} {TYPING}</p>"
    return "\n".join([question.story, question.exhibits, instructions, *asks])


def _gap(part: PaperPart) -> str:
    """Moodle takes the first number that matches, so the key comes before the mistakes."""
    if part.options:
        return "MULTICHOICE:" + "~".join(
            f"={each.text}#Right." if each.is_right else f"%0%{each.text}#{_hint(each.why)}"
            for each in part.options
        )
    slips = (f"%0%{part.like_key(m.value)}:{part.tolerance}#{_hint(m)}" for m in part.mistakes)
    return "NUMERICAL:" + "~".join([f"={part.key}:{part.tolerance}#Right.", *slips])


def _hint(hint: object) -> str:
    return escape(str(hint), False).translate(_ENTITIES)
