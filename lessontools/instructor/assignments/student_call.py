"""Rewrite a solution's `lt.hand_in` call for the hand-out."""

import ast
import json
from collections.abc import Mapping

from lessontools.instructor.assignments.answer_records import FORM_INSTRUCTIONS
from lessontools.instructor.assignments.results import Question
from lessontools.instructor.assignments.solution import get_argument, get_question_name

PUBLIC_ARGUMENTS = {"name", "answer", "marks", "on", "form", "metric", "examples", "expect"}
BLANK_TEXT = '"""..."""'
_CONVERSIONS = {"float", "int", "str", "bool", "round", "np.round"}
_MAX_LINE_LENGTH = 100


def _get_variable_names(answer: ast.expr | None) -> str | None:
    """Return `rate` for `round(float(rate), 3)`, or None if `answer` contains other working."""
    while isinstance(answer, ast.Call) and ast.unparse(answer.func) in _CONVERSIONS and answer.args:
        answer = answer.args[0]
    parts = answer.elts if isinstance(answer, ast.Tuple | ast.List) else [answer]
    is_only_names = all(isinstance(part, ast.Name) for part in parts)
    return ast.unparse(answer) if answer and is_only_names else None


def format_blank_comment(call: ast.Call, questions: Mapping[str, Question]) -> str:
    """Return a comment that says what to pass, if the student's call has a blank argument."""
    form = questions[get_question_name(call)].form
    if form == "written" or _get_variable_names(get_argument(call, 1, "answer")):
        return ""
    return f"# Replace the three dots below. {FORM_INSTRUCTIONS[form]}"


def format_student_call(call: ast.Call, questions: Mapping[str, Question]) -> str:
    """Return the source of `call` with only the arguments that a student needs."""
    question = questions[get_question_name(call)]
    blank = BLANK_TEXT if question.form == "written" else "..."
    arguments = [
        json.dumps(question.name, ensure_ascii=False),
        _get_variable_names(get_argument(call, 1, "answer")) or blank,
        f"marks={question.marks:g}",
    ]
    for name in ("on", "examples"):
        if value := get_argument(call, None, name):
            arguments.append(f"{name}={ast.unparse(value)}")
    arguments.append(f'form="{question.form}"')
    if question.expectations:
        arguments.append(f"expect={dict(question.expectations)!r}")
    function = ast.unparse(call.func)
    if len(line := f"{function}({', '.join(arguments)})") <= _MAX_LINE_LENGTH:
        return line
    return "".join([f"{function}(\n", *(f"    {item},\n" for item in arguments), ")"])
