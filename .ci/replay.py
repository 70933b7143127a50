"""Run notebooks as their pages do, and compare the text that they give with the stored text.

This uses the page's kernel, with no threads, processes, IPython or ipywidgets. Cells are asked for
from the last to the first, so each must be given everything it needs by the kernel's own reckoning.
It imports only what Pyodide has, so that it can also be tried on a WebAssembly Python.
"""

import _thread
import difflib
import json
import os
import subprocess
import sys
import tempfile
import threading
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent


def refuse_threads() -> None:
    def refuse(*_: object, **__: object) -> None:
        raise RuntimeError("can't start new thread")

    threading.Thread.start = _thread.start_new_thread = refuse
    os.environ |= {"OMP_NUM_THREADS": "1", "OPENBLAS_NUM_THREADS": "1"}
    os.environ["JOBLIB_MULTIPROCESSING"] = "0"  # which joblib finds out for itself in Pyodide
    sys.modules["ipywidgets"] = None


def stored_text(cell: dict) -> str:
    """What the cell printed, and the plain form of what it showed, but for figures."""
    texts = []
    for output in cell["outputs"]:
        data = output.get("data", {})
        if "text/markdown" in data:
            texts.append("".join(data["text/markdown"]))
        elif "image/png" not in data:
            texts.append("".join(output.get("text") or data.get("text/plain", "")))
    return "\n".join(texts)


def faults_of(path: Path) -> list[str]:
    from page_kernel.kernel import Kernel

    cells = json.loads(path.read_text("utf-8"))["cells"]
    cells = [cell for cell in cells if cell["cell_type"] == "code"]
    if any('student("")' in "".join(cell["source"]) for cell in cells):
        return []  # a hand-out has no id, and no outputs
    sources = [
        {
            "source": "".join(cell["source"]),
            "isSolution": "solution" in cell["metadata"].get("tags", []),
        }
        for cell in cells
    ]
    outputs: list[dict] = []
    kernel, faults, done = Kernel(outputs.append), [], set()
    for target in reversed(range(len(cells))):
        for at in [] if target in done else kernel.plan(sources, target)["steps"]:
            outputs.clear()
            error, name = kernel.run(at)["error"], f"{path.name}, {cells[at]['id']}"
            if error:
                return [*faults, f"{name}: {error['whole'] or error['message']}"]
            done.add(at)
            shown = [each for each in outputs if each["kind"] not in ("progress", "check")]
            text = "\n".join(each.get("markdown", each["text"]) for each in shown)
            figures = sum("image/png" in each.get("data", {}) for each in cells[at]["outputs"])
            if sum(each["kind"] == "figure" for each in shown) != figures:
                faults.append(f"{name} should draw {figures} figures")
            if text.split() != stored_text(cells[at]).split():
                lines = (each.splitlines() for each in (stored_text(cells[at]), text))
                stored, fresh = ([line for line in each if line.strip()] for each in lines)
                changes = difflib.unified_diff(stored, fresh, "stored", name, n=0, lineterm="")
                faults.append("\n".join(changes))
    return faults


def replay(path: Path) -> int:
    refuse_threads()
    sys.path[:0] = [str(ROOT), str(ROOT / "tools/site/run/python")]
    with tempfile.TemporaryDirectory() as folder:  # a page starts with no files
        os.chdir(folder)
        faults = faults_of(path)
        os.chdir(ROOT)
    print(*faults or [f"{path.name} is as stored"], sep="\n")
    return bool(faults)


def main(paths: list[Path]) -> int:
    if len(paths) == 1:
        return replay(paths[0].resolve())
    paths = paths or sorted([*ROOT.glob("book/**/*.ipynb"), *ROOT.glob("labs/**/*.ipynb")])
    commands = [[sys.executable, __file__, p] for p in paths if ".ipynb_checkpoints" not in p.parts]
    with ThreadPoolExecutor(min(os.cpu_count() or 1, 4)) as pool:
        return any(list(pool.map(subprocess.call, commands)))


if __name__ == "__main__":
    sys.exit(main([Path(name) for name in sys.argv[1:]]))
