"""Fill in and run a hand-out as a synthetic student, for the marking benchmarks and tests."""

import json
import re
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from lessontools.instructor.assignments.records import get_cell_source

Notebook = dict[str, Any]
MARKED_LABS = Path(__file__).parents[1] / "assignments"


def _get_exercise_cells(notebook: Notebook) -> list[dict[str, Any]]:
    return [cell for cell in notebook["cells"] if "your-turn" in cell["metadata"].get("tags", ())]


def fill_handout(handout: Path, solution: Path, id: str, changes: Mapping[str, str]) -> Notebook:
    """Return the hand-out with the solution's code, after the text replacements in `changes`."""
    notebook, solved = (json.loads(path.read_bytes()) for path in (handout, solution))
    for blank_cell, solved_cell in zip(
        _get_exercise_cells(notebook), _get_exercise_cells(solved), strict=True
    ):
        _, call, arguments = get_cell_source(blank_cell).partition("lt.hand_in(")
        solution_code = get_cell_source(solved_cell).partition("lt.hand_in(")[0]
        blank_cell["source"] = re.sub(" *# (end )?solution\n", "", solution_code) + call + arguments
    for old, new in {'student("")': f"student({id!r})", **changes}.items():
        if not (cells := [cell for cell in notebook["cells"] if old in get_cell_source(cell)]):
            raise LookupError(f"No cell has {old!r}.")
        cells[0]["source"] = get_cell_source(cells[0]).replace(old, new)
    return notebook


def run_notebook(notebook: Notebook) -> Notebook:
    """Run `notebook` without a kernel. Call this in a worker: IPython replaces `__main__`."""
    from IPython.core.interactiveshell import InteractiveShell
    from IPython.utils.capture import capture_output

    from lessontools.instructor.assignments.student import session

    shell, session.student = InteractiveShell.instance(), None
    shell.user_ns.clear()
    shell.init_user_ns()
    code = [cell for cell in notebook["cells"] if cell["cell_type"] == "code"]
    for count, cell in enumerate(code[1:], 2):  # the first installs the package
        with capture_output() as captured:
            error = shell.run_cell(get_cell_source(cell)).error_in_exec
        outputs = [
            {"output_type": "display_data", "data": o.data, "metadata": {}}
            for o in captured.outputs
        ]
        if error:
            name = type(error).__name__
            outputs.append({"output_type": "error", "ename": name, "evalue": "", "traceback": []})
        elif captured.stdout:
            outputs.append({"output_type": "stream", "name": "stdout", "text": captured.stdout})
        cell.update(outputs=outputs, execution_count=count)
    return notebook


def format_as_colab(notebook: Notebook) -> str:
    """Return nbformat 4.0 JSON, with cell ids in the metadata and null execution counts."""
    cells = []
    for cell in notebook["cells"]:
        saved = {"cell_type": cell["cell_type"], "source": get_cell_source(cell).splitlines(True)}
        saved["metadata"] = {"id": cell["id"], "colab": {"base_uri": "https://localhost:8080/"}}
        if cell["cell_type"] == "code":
            saved |= {"execution_count": None, "outputs": cell["outputs"]}
        cells.append(saved)
    metadata = {"colab": {"provenance": []}, "kernelspec": notebook["metadata"]["kernelspec"]}
    document = {"nbformat": 4, "nbformat_minor": 0, "metadata": metadata, "cells": cells}
    return json.dumps(document, indent=2, ensure_ascii=False)
