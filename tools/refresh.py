"""Re-run notebooks and store their outputs. A lab's solution also rewrites its student copy."""

import os
import re
import sys
from pathlib import Path
from subprocess import DEVNULL

from jupyter_client.kernelspec import KernelSpecManager
from jupyter_client.manager import AsyncKernelManager
from nbclient import NotebookClient
from nbclient.exceptions import CellExecutionError, CellTimeoutError, DeadKernelError
from nbformat import NotebookNode

from tools import handouts, notebooks, repository
from tools.folding import fold_code, fold_solutions
from tools.notebooks import NotebookError, describe, short
from tools.storing import slim
from tools.structure import unrepeatable
from tools.student_copy import is_solution, solution_path, student_copy, student_path

CELL_SECONDS = 240
_COLOUR_CODE = re.compile(r"\x1b\[[0-9;]*m")
_EDITOR_STATE = ("execution", "ExecuteTime", "executionInfo", "outputId", "collapsed", "scrolled")


def _execute(notebook: NotebookNode, folder: Path, seconds: int) -> None:
    # With no kernel folders to search, the kernel is this Python and never one the user registered.
    manager = AsyncKernelManager(kernel_spec_manager=KernelSpecManager(kernel_dirs=[]))
    started: list[str] = []
    client = NotebookClient(
        notebook,
        km=manager,
        timeout=seconds,
        record_timing=False,
        store_widget_state=False,
        shutdown_kernel="immediate",
        on_cell_start=lambda cell, cell_index: started.append(describe(cell_index, cell)),
    )
    one_thread = {"OMP_NUM_THREADS": "1", "OPENBLAS_NUM_THREADS": "1"}
    try:
        client.execute(cwd=folder, env=os.environ | one_thread, stderr=DEVNULL, cleanup_kc=True)
    except CellTimeoutError as error:
        raise NotebookError(f"{started[-1]} ran past {seconds} s. Give it less to do.") from error
    except (CellExecutionError, DeadKernelError) as error:
        raise NotebookError(f"{started[-1]} failed.\n{_COLOUR_CODE.sub('', str(error))}") from error


def _steady(outputs: list[NotebookNode]) -> list[NotebookNode]:
    """Drop what differs from run to run: where printed text was cut up, and widgets' ids."""
    kept: list[NotebookNode] = []
    for output in outputs:
        output.get("data", {}).pop("application/vnd.jupyter.widget-view+json", None)
        if kept and output.output_type == "stream" and kept[-1].get("name") == output.name:
            kept[-1].text += output.text
        else:
            kept.append(output)
    return kept


def run(notebook: NotebookNode, folder: Path, seconds: int = CELL_SECONDS) -> NotebookNode:
    """Run the notebook in place, leaving nothing in it that depends on this machine or moment."""
    _execute(notebook, folder, seconds)
    notebook.metadata.update(kernelspec=notebooks.KERNEL, language_info={"name": "python"})
    notebook.metadata.pop("widgets", None)
    for index, cell in enumerate(notebook.cells):
        for key in _EDITOR_STATE:
            cell.metadata.pop(key, None)
        if cell.cell_type == "code":
            cell.outputs = _steady(cell.outputs)
            for problem in unrepeatable(cell):
                raise NotebookError(f"{describe(index, cell)}: {problem}")
    slim(notebook)
    return notebook


def refresh(path: Path, seconds: int = CELL_SECONDS) -> list[Path]:
    """Refresh one notebook and return the files that changed. If anything fails, none does."""
    before = path.read_bytes()
    notebook = notebooks.read(path)
    notebook.cells = [cell for cell in notebook.cells if cell.source.strip()]
    repository.stamp(notebook, *repository.address())
    fold_code(notebook)
    student = student_copy(notebook) if is_solution(path) else None
    if student is None:
        fold_solutions(notebook)
    results = {path: run(notebook, path.parent, seconds)}
    if student:
        try:
            results[student_path(path)] = run(student, student_path(path).parent, seconds)
        except NotebookError as error:
            raise NotebookError(f"In the student copy, with answers blank, {error}") from error
    if path.read_bytes() != before:
        raise NotebookError("It was edited while it ran. Run the command again.")
    return [target for target, result in results.items() if notebooks.write(result, target)]


def main(argv: list[str] | None = None) -> int:
    named = notebooks.named_on_command_line(__doc__, argv)
    sources = [solution_path(path) if solution_path(path).exists() else path for path in named]
    failed = False
    for path in dict.fromkeys(sources):
        if handouts.is_assignment(path):
            print(f"{short(path)} is an assignment, so it is not run.")
            continue
        try:
            changed = ", ".join(map(short, refresh(path)))
            print(f"Wrote {changed}" if changed else f"No change in {short(path)}", flush=True)
        except NotebookError as error:
            print(f"{short(path)} is left as it was. {error}", file=sys.stderr)
            failed = True
    return int(failed)


if __name__ == "__main__":
    sys.exit(main())
