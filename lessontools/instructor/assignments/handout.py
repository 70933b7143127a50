"""`lt.assign`: write the one notebook that the whole class is given."""

import shutil
import tempfile
from dataclasses import dataclass
from os import PathLike
from pathlib import Path
from typing import Any

from lessontools.core.messages import counted, listed
from lessontools.course.blanking import marks_a_solution
from lessontools.course.notebook_file import notebook_text
from lessontools.course.setup_cell import setup_source_in, what_students_need
from lessontools.instructor.assignments.results import Question
from lessontools.instructor.assignments.solution import (
    Cell,
    Solution,
    is_inside_directory,
    read_solution,
)
from lessontools.instructor.assignments.stripping import handout_cells
from lessontools.instructor.assignments.validation import find_answered_questions, validate_solution
from lessontools.instructor.git_exclusion import keep_out_of_git


@dataclass(frozen=True)
class Handout:
    """What was written. `shared` names the questions on which a friend's answer was right."""

    files: list[Path]
    questions: list[Question]
    shared: list[str]
    remarks: list[str]

    def __repr__(self) -> str:
        marks = sum(question.marks for question in self.questions)
        lines = [
            f"Wrote {self.files[0]}: {counted(len(self.questions), 'question')}, out of {marks:g}.",
            *(f"  {each.name} ({each.form}, {each.marks:g})" for each in self.questions),
            *(f"Students need {file} too, beside the notebook." for file in self.files[1:]),
        ]
        if self.shared:
            lines.append(
                f"One student's answer was right for two others on {listed(self.shared, 20)}. "
                "A friend's may be too."
            )
        return "\n".join(lines + self.remarks)


def _saved(cell: Cell) -> dict[str, Any]:
    """No output or metadata is carried over, but the tags that the hand-out itself uses."""
    tags = sorted(cell.tags & {"setup", "your-turn"})
    saved = {
        "cell_type": cell.kind,
        "source": cell.source,
        "metadata": {"tags": tags} if tags else {},
    }
    if cell.kind == "code":
        return saved | {"outputs": [], "execution_count": None}
    shown = {name: file for name, file in cell.attachments.items() if name in cell.source}
    return saved | ({"attachments": shown} if shown else {})


def _data_files(handout: Solution) -> list[Path]:
    """The files that the students' code names, from the notebook's folder."""
    home = handout.path.parent
    data = handout.find_data_files()
    for path in data:
        if path.suffix == ".py" and marks_a_solution((home / path).read_text("utf-8")):
            raise ValueError(
                f"Students would get {path} whole. Move its solutions to the notebook."
            )
        if not is_inside_directory(path):
            raise ValueError(f"Students will not have {path}. Put it beside the notebook.")
    return data


def _write_files(output_directory: Path, text: str, solution: Path, data_files: list[Path]) -> None:
    """Stage every file before any is put in place, so that a full disk changes nothing."""
    target = output_directory.resolve()
    parent = next(path for path in (target, *target.parents) if path.is_dir())
    with tempfile.TemporaryDirectory(prefix=".unfinished-", dir=parent) as staging_directory:
        Path(staging_directory, solution.name).write_bytes(text.encode())
        for name in data_files:
            Path(staging_directory, name).parent.mkdir(parents=True, exist_ok=True)
            shutil.copyfile(solution.parent / name, Path(staging_directory, name))
        for name in [*data_files, Path(solution.name)]:
            (target / name).parent.mkdir(parents=True, exist_ok=True)
            Path(staging_directory, name).replace(target / name)


def assign(
    solution: str | PathLike[str], out: str | PathLike[str], overwrite: bool = False
) -> Handout:
    """Write the students' copy of a solution notebook into the folder `out`.

    It has no solution, key or output. The solution is first run for three made-up ids, to see that
    it can be marked. docs/assignments.md says how to write one.

    >>> import json, pathlib, tempfile
    >>> import lessontools as lt
    >>> home = pathlib.Path(tempfile.mkdtemp())
    >>> code = 'import lessontools as lt; me = lt.student("s1"); lt.hand_in("leaves", 2 ** 3)'
    >>> solution = home / "homework.ipynb"
    >>> _ = solution.write_text(json.dumps({"cells": [{"cell_type": "code", "source": code}]}))
    >>> [question.form for question in lt.assign(solution, out=home / "handout").questions]
    ['number']
    """
    whole = read_solution(Path(solution))
    target = Path(out) / whole.path.name
    if target.resolve() == whole.path:
        raise ValueError(f"That would replace the solution. Choose a folder other than {out}.")
    questions, shared = validate_solution(whole)
    blanked = Solution(whole.path, handout_cells(whole, questions))
    if names := find_answered_questions(blanked):
        raise ValueError(
            f"The students' copy would already answer {listed(names, 20)}. Put the working "
            "between a line `# solution` and a line `# end solution`."
        )
    data = _data_files(blanked)
    files = [target, *(Path(out) / path for path in data)]
    for file in files:
        if file.exists() and not overwrite:
            raise FileExistsError(
                f"{file} already exists. Choose another folder, or replace it with --overwrite "
                "(in Python, overwrite=True)."
            )
    cells = list(blanked.cells)
    first_code = next(place for place, cell in enumerate(cells) if cell.kind == "code")
    cells.insert(
        first_code,
        Cell(0, "code", setup_source_in(whole.path.parent, exact=True), frozenset({"setup"})),
    )
    _write_files(Path(out), notebook_text(map(_saved, cells)), whole.path, data)
    named = (path for path in whole.find_referenced_paths(follow_imports=True) if path not in data)
    secrets = [path for path in named if (whole.path.parent / path).is_file()]
    remarks = [
        f"Kept back: {path}. If students need it, name it outside your solutions."
        for path in secrets
    ]
    remarks.append(what_students_need(whole.path.parent))
    remarks += keep_out_of_git([whole.path, *(whole.path.parent / path for path in secrets)])
    return Handout(files, questions, shared, remarks)
