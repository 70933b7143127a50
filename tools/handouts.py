"""Tell an assignment's hand-out, which is published unrun, from what must stay private."""

import ast
import json
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from lessontools.course.blanking import marks_a_solution
from lessontools.instructor.assignments.records import MEDIA_TYPE
from lessontools.instructor.assignments.solution import (
    Cell,
    Solution,
    get_argument,
    is_inside_directory,
    read_cells,
)

_STUDENTS_ARGUMENTS = {"marks", "on", "form", "examples", "expect"}


def _calls(cell: Cell, function: str) -> list[ast.Call]:
    """Code that is not Python may hide anything, so it counts as a call with no arguments."""
    try:
        return cell.find_calls(function)
    except ValueError:
        return [ast.Call(ast.Name(function), [], [])] * (f"{function}(" in cell.source)


def _assignment(path: Path) -> list[Cell]:
    """A notebook's cells if it calls `hand_in`, and otherwise none."""
    if ".ipynb" in path.name.lower() and b"hand_in" in path.read_bytes():
        with suppress(ValueError):
            cells = read_cells(path)
            if any(_calls(cell, "hand_in") for cell in cells):
                return cells
    return []


def _is_blank(answer: ast.expr | None) -> bool:
    parts = answer.elts if isinstance(answer, ast.Tuple | ast.List) else [answer]
    return all(isinstance(p, ast.Name) or getattr(p, "value", None) in (..., "...") for p in parts)


def _tells(path: Path, cells: list[Cell]) -> Iterator[str]:
    """What an assignment has that `lessontools assign` would have taken out."""
    for cell in cells:
        if cell.is_private:
            yield f"{cell} is tagged `solution`"
        if cell.kind == "code" and marks_a_solution(cell.source):
            yield f"{cell} marks a solution"
        for call in _calls(cell, "hand_in"):
            if {each.arg for each in call.keywords} - _STUDENTS_ARGUMENTS:
                yield f"{cell} says how it is marked"
            if not _is_blank(get_argument(call, 1, "answer")):
                yield f"{cell} hands in an answer"
    for cell in cells:
        ids = (get_argument(call, 0, "id") for call in _calls(cell, "student"))
        if any(getattr(id, "value", 1) != "" and not isinstance(id, ast.Name) for id in ids):
            yield f"{cell} has an id filled in"
    if json.dumps(MEDIA_TYPE).encode() in path.read_bytes():
        yield "its outputs record answers"


def hand_out(path: Path) -> Solution | None:
    """The notebook, if it is one that `lessontools assign` could have written."""
    cells = _assignment(path)
    return Solution(path, cells) if cells and not any(_tells(path, cells)) else None


def is_assignment(path: Path) -> bool:
    """A hand-out, a solution or a student's work: the book's tools run none of them."""
    return bool(_assignment(path))


def data_files(handout: Solution) -> list[Path]:
    """The files that `lessontools assign` put beside it, named from its folder."""
    return list(filter(is_inside_directory, handout.find_data_files()))


def find_answer_evidence(path: Path) -> str | None:
    """Return the first sign that a notebook is a solution or a submission, or None."""
    return next(_tells(path, cells), None) if (cells := _assignment(path)) else None
