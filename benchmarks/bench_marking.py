"""`lessontools assign`, and `mark` on 150 notebooks, against nbgrader on the same cells.

nbgrader's students all have the same rows, so its tests need no key to be computed. It is timed on
a sample. It gets an environment of its own, since it adds to JupyterLab, but runs our kernel.
"""

import json
import os
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from benchmarks.made_up_class import MARKED_LABS, fill_handout, run_notebook
from benchmarks.timing import Race, seconds
from lessontools.instructor.assignments.execution import run_in_workers
from lessontools.instructor.assignments.records import get_cell_source

CLASS, SAMPLE = [f"s{number:07}" for number in range(150)], 6
PEER_HOME = Path(__file__).parents[1] / ".venv-nbgrader"


def _command(folder: Path, *words: Any) -> float:
    path = f"{PEER_HOME}/bin{os.pathsep}{os.environ['PATH']}"  # nbgrader calls alembic by name
    env = os.environ | {"JUPYTER_PATH": str(folder), "PATH": path}
    return seconds(
        lambda: subprocess.run(words, cwd=folder, env=env, check=True, capture_output=True), 1
    )


def _for_nbgrader(notebook: dict[str, Any]) -> str:
    """Each cell that hands an answer in is followed by a test, in place of the handing in."""
    cells = []
    for place, cell in enumerate(notebook["cells"]):
        working, call, arguments = get_cell_source(cell).partition("lt.hand_in(")
        role = {"grade": False, "solution": False, "locked": False, "schema_version": 3}
        cells.append(cell | {"source": working, "metadata": {}})
        if call and cell["cell_type"] == "code":
            test = role | {"grade": True, "locked": True, "points": 1, "grade_id": f"q{place}"}
            source = f"assert {arguments.split(',')[1].strip()} is not ..."
            cells.append(
                cell | {"id": f"q{place}", "source": source, "metadata": {"nbgrader": test}}
            )
    kernel = {"name": "ours", "display_name": "ours", "language": "python"}
    return json.dumps(notebook | {"cells": cells, "metadata": {"kernelspec": kernel}})


def _nbgrader(folder: Path, notebook: dict[str, Any]) -> tuple[float, float, float]:
    """Its seconds to hand out, to grade the class, and to find everyone graded and skip them."""
    if not (PEER_HOME / "bin/nbgrader").exists():
        subprocess.run([sys.executable, "-m", "venv", PEER_HOME], check=True)
        subprocess.run([PEER_HOME / "bin/pip", "install", "-q", "nbgrader==0.9.6"], check=True)
    nbgrader = PEER_HOME / "bin/nbgrader"

    def put(name: str, text: str) -> None:
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(text, "utf-8")

    argv = [sys.executable, "-m", "ipykernel_launcher", "-f", "{connection_file}"]
    put(
        "kernels/ours/kernel.json",
        json.dumps({"argv": argv, "display_name": "ours", "language": "python"}),
    )
    put("source/lab/lab.ipynb", _for_nbgrader(notebook))
    handing_out = _command(folder, nbgrader, "generate_assignment", "lab")
    released, times = (folder / "release/lab/lab.ipynb").read_text("utf-8"), []
    for students in (CLASS[:1], CLASS[:SAMPLE]):
        for id in students:
            put(f"submitted/{id}/lab/lab.ipynb", released)
        times.append(_command(folder, nbgrader, "autograde", "lab", "--force"))
    if '"output_type": "error"' in (folder / f"autograded/{CLASS[0]}/lab/lab.ipynb").read_text(
        "utf-8"
    ):
        raise RuntimeError("The notebook failed under nbgrader, so its time would mean nothing.")
    for id in CLASS[SAMPLE:]:
        for stage in ("submitted", "autograded"):
            shutil.copytree(folder / stage / CLASS[0], folder / stage / id)
    each = (times[1] - times[0]) / (SAMPLE - 1)
    whole = times[0] + each * (len(CLASS) - 1)
    return handing_out, whole, _command(folder, nbgrader, "autograde", "lab")


def _races(folder: Path, solution: Path, lab: str, aim: float) -> Iterator[Race]:
    ours = [sys.executable, "-m", "lessontools"]
    assigning = _command(folder, *ours, "assign", solution, "--out", "handout")
    handout = folder / "handout" / solution.name
    blank = [(fill_handout(handout, solution, id, {}),) for id in CLASS]
    (folder / "in").mkdir()
    for id, notebook in zip(CLASS, run_in_workers(run_notebook, blank), strict=True):
        (folder / f"in/{id}.ipynb").write_text(json.dumps(notebook), "utf-8")
    (folder / "class.csv").write_text("\n".join(["student", *CLASS]))
    mark = [*ours, "mark", solution, "in", "--roster", "class.csv"]
    first, again = (_command(folder, *mark, "--out", "marks") for _ in range(2))
    handing_out, whole, skipping = _nbgrader(folder, blank[0][0])
    yield Race(f"assign, {lab}", "generate_assignment, which runs nothing", assigning, handing_out)
    yield Race(f"mark, 150 notebooks of {lab}", "nbgrader autograde", first, whole, aim)
    yield Race("The same, marked again", "nbgrader autograde --force", again, whole, 50)
    yield Race("The same", "nbgrader autograde, which skips them all", again, skipping)


def races() -> Iterator[Race]:
    for name, lab, aim in (("lab1-penguins", "lab 1", 5), ("lab7-decision", "lab 7", 2)):
        with tempfile.TemporaryDirectory() as folder:
            yield from _races(Path(folder), MARKED_LABS / f"{name}.ipynb", lab, aim)
