"""Read a quiz from its YAML file. A slip is reported with its question, its line and its mend."""

import csv
import re
from dataclasses import replace
from math import isclose
from pathlib import Path

import pandas as pd
from yaml import Node, SequenceNode

from lessontools.core.messages import unknown
from lessontools.course.marking.numeric import Number
from lessontools.course.mistakes import Mistake
from lessontools.course.quizzes.formulas import evaluate
from lessontools.course.quizzes.nodes import Slip, at, composed, entries, fields_of, raw, wording
from lessontools.course.quizzes.questions import Option, QuizQuestion
from lessontools.data.bundled import TABLES, bundled_table
from lessontools.widgets.quiz.wording import maths_in

MOST_ROWS = 30
_SHARED = ("ask", "conventions", "table", "solution")
_BY_OPTIONS = ("options", "choose")
_BY_NUMBER = ("answer", "why", "hint", "mistakes", "tolerance")
FIELDS = (*_SHARED, *_BY_OPTIONS, *_BY_NUMBER)


def read_quiz(path: Path, needs_reasons: bool = True) -> list[QuizQuestion]:
    """The questions in a file, with their keys worked out.

    >>> len(read_quiz(Path(__file__).parent / "example.yml"))
    4
    """
    root = composed(path)
    if not isinstance(root, SequenceNode) or not root.value:
        raise ValueError(f"{path} must be a list of questions, each starting with `- ask:`.")
    questions = []
    for number, node in enumerate(root.value, 1):
        try:
            questions.append(read_question(node, needs_reasons))
        except Slip as slip:
            raise ValueError(f"{path}, question {number}, line {slip.line}: {slip}") from None
    return questions


def read_question(node: Node, needs_reasons: bool, *also: str) -> QuizQuestion:
    """`also` names fields that the caller reads."""
    fields = fields_of(node, (*FIELDS, *also), "ask")
    if ("options" in fields) == ("answer" in fields):
        raise Slip(node, "Give either `options` or a numeric `answer`.")
    fields_of(node, (*_SHARED, *(_BY_OPTIONS if "options" in fields else _BY_NUMBER), *also))
    choose = raw(fields["choose"]).lower() if "choose" in fields else "one"
    if choose not in ("one", "all", "all that apply"):
        raise Slip(fields["choose"], "Write `choose: all` or `choose: one`.")
    several = choose != "one"
    answer: Number | list[Option]
    if "options" in fields:
        answer = _options(fields["options"], several, needs_reasons)
    else:
        answer = _number(fields)
    ask, why, solution = (wording(fields.get(name)) for name in ("ask", "why", "solution"))
    table = read_table(fields["table"]) if "table" in fields else None
    conventions = wording(fields.get("conventions"))
    return QuizQuestion(ask, answer, why, table, solution, several, conventions)


def _formula(node: Node) -> Number:
    with at(node):
        return evaluate(re.sub(r"^\$\{(.*)\}$", r"\1", raw(node)))


def _options(node: Node, several: bool, needs_reasons: bool) -> list[Option]:
    options: list[Option] = []
    for entry in entries(node):
        fields = fields_of(entry, ("right", "wrong", "why"), *["why"] * needs_reasons)
        if ("right" in fields) == ("wrong" in fields):
            raise Slip(entry, "Start each option with either `- right:` or `- wrong:`.")
        text = wording(fields.get("right") or fields["wrong"])
        if any(text == each.text for each in options):
            raise Slip(entry, f"Two options read {text!r}. Change one.")
        if re.search(r"\b(all|none|both) of the above\b", text.lower()):
            raise Slip(entry, "Options are shuffled, so none is above another. Reword this one.")
        options.append(Option(text, wording(fields.get("why")), "right" in fields))
    right = sum(each.is_right for each in options)
    if not right or len(options) < 2:
        raise Slip(node, "Give at least two options, and make one `right`.")
    if right > 1 and not several:
        raise Slip(node, "Give exactly one `right` option, or add `choose: all` to the question.")
    return options


def _number(fields: dict[str, Node]) -> Number:
    number, mistakes = _formula(fields["answer"]), []
    for entry in entries(fields["mistakes"]) if "mistakes" in fields else ():
        parts = fields_of(entry, ("value", "why"), "value", "why")
        value = _formula(parts["value"]).key
        if isclose(value, number.key, abs_tol=1e-9):
            raise Slip(entry, "This mistake gives the right answer. Change the question's numbers.")
        mistakes.append(Mistake(value, "", wording(parts["why"])))
    if "tolerance" in fields:
        number = replace(number, tolerance=abs(_formula(fields["tolerance"]).key))
    return number.also(*mistakes, hint=wording(fields.get("hint")))


def read_table(node: Node) -> pd.DataFrame:
    text = raw(node)
    if text in TABLES:
        table = bundled_table(text)[0]
        table = table.reset_index(drop=table.index.name is None)
    elif "\n" in text:
        if maths_in(text := wording(node)):
            raise Slip(node, "A table's cells are plain text. Use Unicode: log₂, α, ≤.")
        head, *rows = csv.reader(filter(str.strip, text.splitlines()), skipinitialspace=True)
        if len(head) < 2 or any(len(row) != len(head) for row in rows):
            raise Slip(node, "Give each line of the table as many cells, with commas between.")
        table = pd.DataFrame(rows, columns=head)
    else:
        mend = "For a table of your own, write `table: |` and comma-separated lines below it."
        raise Slip(node, f"{unknown('bundled table', text, TABLES)} {mend}")
    if len(table) > MOST_ROWS:
        raise Slip(node, f"The table has {len(table)} rows. Show at most {MOST_ROWS}.")
    return table
