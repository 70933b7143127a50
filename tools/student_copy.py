"""Make a lab's student copy from its solution notebook."""

import copy
from pathlib import Path

from nbformat import NotebookNode

from lessontools.course.blanking import marks_a_solution, refuse_answer_in_prose, without_answer
from tools.markup import relink
from tools.notebooks import NotebookError, describe, tagged


def is_solution(path: Path) -> bool:
    return path.parent.name == "solutions"


def student_path(solution: Path) -> Path:
    return solution.parent.parent / solution.name


def solution_path(student: Path) -> Path:
    return student.parent / "solutions" / student.name


def _for_student(cell: NotebookNode) -> str:
    if cell.cell_type != "code":
        refuse_answer_in_prose(cell.source)
        return relink(cell.source, lambda target: target.removeprefix("../"))
    if tagged(cell, "your-turn"):
        return without_answer(cell.source)
    if marks_a_solution(cell.source):
        raise ValueError("It marks a solution but is not tagged `your-turn`. Add the tag.")
    return cell.source


def student_copy(solution: NotebookNode) -> NotebookNode:
    """The lab without its answers, and without outputs until it is run."""
    student = copy.deepcopy(solution)
    for index, cell in enumerate(student.cells):
        if tagged(cell, "solution"):
            continue
        try:
            cell.source = _for_student(cell)
        except ValueError as error:
            raise NotebookError(f"{describe(index, cell)}: {error}") from error
        if cell.cell_type == "code":
            cell.outputs, cell.execution_count = [], None
    student.cells = [cell for cell in student.cells if not tagged(cell, "solution")]
    return student
