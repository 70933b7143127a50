"""The cells of a hand-out: the solution's, with everything that tells taken out."""

import ast
import json
import re
from collections import Counter
from collections.abc import Iterator, Mapping
from dataclasses import replace
from pathlib import Path

from lessontools.course.blanking import marks_a_solution, without_answer
from lessontools.instructor.assignments.leak_detection import validate_no_visible_answers
from lessontools.instructor.assignments.results import Question
from lessontools.instructor.assignments.solution import (
    Cell,
    Solution,
    get_argument,
    get_question_name,
)
from lessontools.instructor.assignments.student_call import (
    BLANK_TEXT,
    PUBLIC_ARGUMENTS,
    format_blank_comment,
    format_student_call,
)

_COMMENT = re.compile(r"<!--.*?-->", re.S)  # hidden when shown, but not when edited
_LAST_WORDS = """\
## Before you submit

Restart, and run every cell from the top. The cell below tells you what is still missing. \
Then save the notebook with its outputs, and submit the `.ipynb` file: only what the outputs \
record is marked.\
"""


def _quoted(text: object) -> str:
    return json.dumps(text, ensure_ascii=False)


def _typed_id(solution: Solution) -> tuple[Cell, ast.expr]:
    """Where the instructor's id is typed: in the call of `student`, or in a variable for it."""
    ((cell, call),) = (
        (cell, call) for cell in solution.cells for call in cell.find_calls("student")
    )
    id = get_argument(call, 0, "id") or call
    if not isinstance(id, ast.Name):
        return cell, id
    nodes = [(cell, node) for cell in solution.cells for node in ast.walk(cell.code)]
    if sum(isinstance(node, ast.Name) and node.id == id.id for _, node in nodes) == 2:
        for place, node in nodes:
            if isinstance(node, ast.Assign) and ast.unparse(node.targets[0]) == id.id:
                return place, node.value
    raise ValueError(
        f"Marking puts each student's id into `lt.student`, and would leave `{id.id}` as yours. "
        "Give it one value, and elsewhere use `me.id`."
    )


def _rewritten(cell: Cell, questions: Mapping[str, Question], id: ast.expr | None) -> str:
    changes: list[tuple[ast.expr, str]] = [(id, '""')] if id else []
    changes += [(call, format_student_call(call, questions)) for call in cell.find_calls("hand_in")]
    lines = cell.source.encode().splitlines(keepends=True)  # ast counts columns in bytes
    for call, text in sorted(changes, key=lambda c: (c[0].lineno, c[0].col_offset), reverse=True):
        first, last = call.lineno - 1, call.end_lineno or call.lineno
        before, after = lines[first][: call.col_offset], lines[last - 1][call.end_col_offset :]
        if call is not id:  # a remark beside an answer is apt to give it away
            after = re.sub(rb"\A(:?)[ \t]*#.*", rb"\1", after)
            comment = format_blank_comment(call, questions) if isinstance(call, ast.Call) else ""
            if comment and not before.strip():
                before += f"{comment}\n".encode() + before
        lines[first:last] = [before + text.encode() + after]
    return b"".join(lines).decode()


def _without_own_modules(blanked: str, source: str, folder: Path) -> str:
    """A blank keeps its imports. Those of the instructor's own modules would hand them out."""
    answers = "".join(re.findall(r"(?s)# solution\n(.*?)# end solution", source))
    for module in re.findall(r"(?m)^ *(?:from|import) +([\w.]+)", answers):
        if (folder / f"{module.replace('.', '/')}.py").exists():
            blanked = re.sub(rf"(?m)^( *)(?:from|import) {module}\b.*", r"\1...", blanked)
    return blanked


def _stripped(
    cell: Cell, questions: Mapping[str, Question], id: ast.expr | None, folder: Path
) -> Cell:
    if cell.kind != "code":
        return replace(cell, source=_COMMENT.sub("", cell.source).rstrip())
    source, calls = _rewritten(cell, questions, id), cell.find_calls("hand_in")
    has_working = len(cell.code.body) > len(calls)
    # Colab cannot tag a cell, so the marks alone are enough.
    if marks_a_solution(source) or ("your-turn" in cell.tags and has_working):
        source = _without_own_modules(without_answer(source), source, folder)
    for call in calls:
        answer = get_argument(call, 1, "answer")
        if questions[get_question_name(call)].form == "written" and isinstance(answer, ast.Name):
            source = source.replace(f"{answer.id} = ...", f"{answer.id} = {BLANK_TEXT}")
    return replace(cell, source=source)


def _names(cells: list[Cell], use: type[ast.expr_context]) -> set[str]:
    """The names that cells read (`ast.Load`) or give a value (`ast.Store`)."""

    def found(node: ast.AST) -> Iterator[str]:
        if isinstance(node, ast.Name) and isinstance(node.ctx, use):
            yield node.id
        elif use is ast.Store and isinstance(node, ast.FunctionDef | ast.ClassDef | ast.alias):
            yield getattr(node, "asname", None) or node.name
        elif use is ast.Store and isinstance(node, ast.arg):
            yield node.arg

    return {name for cell in cells for node in ast.walk(cell.code) for name in found(node)}


def _require_whole(solution: Solution, cells: list[Cell]) -> None:
    kept = Solution(solution.path, cells).questions
    for name, cell in solution.questions.items():
        if name not in kept:
            raise ValueError(
                f"In {cell}, students would never see where to hand {name!r} in. Put that call "
                "after `# end solution`, in a cell that is not tagged `solution`."
            )
    private = [cell for cell in solution.cells if cell.is_private]
    shared = [cell for cell in solution.cells if not cell.is_private]
    lost = _names(private, ast.Store) - _names(shared, ast.Store)
    for cell in cells:
        for name in sorted(_names([cell], ast.Load) & lost):
            raise ValueError(
                f"Students need `{name}` in {cell}, but it is made in a cell tagged `solution`. "
                "Make it in an untagged cell, between `# solution` and `# end solution` if it is "
                "their work."
            )


def _refuse_keys_in_view(solution: Solution, cells: list[Cell]) -> None:
    """What only the marking uses, such as true labels, a slip or a rubric, is not for students."""
    calls = (call for cell in solution.cells for call in cell.find_calls("hand_in"))
    given = (each for call in calls for each in call.keywords if each.arg not in PUBLIC_ARGUMENTS)
    marking = Counter(getattr(node, "id", "") for each in given for node in ast.walk(each))
    nodes = (node for cell in solution.cells for node in ast.walk(cell.code))
    read = Counter(n.id for n in nodes if isinstance(n, ast.Name) and isinstance(n.ctx, ast.Load))
    for cell in cells:
        for node in cell.code.body:
            name = ast.unparse(node.targets[0]) if isinstance(node, ast.Assign) else ""
            name = getattr(node, "name", name)
            if 0 < marking[name] == read[name] and not ast.unparse(node).endswith("..."):
                raise ValueError(
                    f"Only the marking uses `{name}`, but students would see it in {cell}. Make it "
                    "in a cell tagged `solution`, or between `# solution` and `# end solution`."
                )


def _student_variable(cells: list[Cell]) -> str:
    for node in (node for cell in cells for node in cell.code.body):
        if isinstance(node, ast.Assign) and re.search(r"\bstudent\([^()]*\)$", ast.unparse(node)):
            return ast.unparse(node.targets[0])
    raise ValueError(
        'Students need a line such as me = lt.student("s1234567"), outside any solution.'
    )


def handout_cells(solution: Solution, questions: list[Question]) -> list[Cell]:
    by_name, cells = {question.name: question for question in questions}, []
    with_id, id = _typed_id(solution)
    for cell in solution.cells:
        if not cell.is_private and "setup" not in cell.tags:
            try:
                cells.append(
                    _stripped(cell, by_name, id if cell is with_id else None, solution.path.parent)
                )
            except ValueError as error:
                raise ValueError(f"In {cell}: {error}") from None
    validate_no_visible_answers(cells)
    _require_whole(solution, cells)
    _refuse_keys_in_view(solution, cells)
    review = f"{_student_variable(cells)}.review({_quoted(list(by_name))})"
    end = len(solution.cells)
    return [*cells, Cell(end, "markdown", _LAST_WORDS), Cell(end + 1, "code", review)]
