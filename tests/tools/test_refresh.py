"""Refreshing is repeatable and safe, and nbval goes red when what it stored is no longer true."""

import os
import re
import shutil
import subprocess
import sys

import nbformat
import pytest
from notebook_cells import code, words

from lessontools.widgets.shell import Interactive
from tools import notebooks, prose
from tools.notebooks import ROOT, NotebookError
from tools.refresh import refresh, run


def nbval(folder):
    """The cells that fail in this folder, under the project's settings, and the report."""
    settings = ["-c", ROOT / "pyproject.toml", "-p", "conftest", "--rootdir", folder]
    report = subprocess.run(
        [sys.executable, "-m", "pytest", "--color=no", *settings, folder],
        cwd=folder,
        env=os.environ | {"PYTHONPATH": str(ROOT)},
        capture_output=True,
        text=True,
    ).stdout
    return re.findall(r"^FAILED (\S+::Cell \d+)", report, re.M), report


def test_a_second_refresh_changes_nothing_and_the_student_copy_is_run(draft):
    solution = draft(
        code("import time\nprint('a', flush=True)\ntime.sleep(0.3)\nprint('b')"),
        code("import matplotlib.pyplot as plt\nplt.plot([1, 2]);", alt="A line"),
        code("import ipywidgets\nipywidgets.IntSlider()"),
        code("# solution\nanswer = 6 * 7\n# end solution\nprint(answer)", tags=["your-turn"]),
        words("It is 42.", tags=["solution"]),
        name="labs/solutions/lab.ipynb",
    )
    student = solution.parent.parent / "lab.ipynb"
    assert refresh(solution) == [solution, student]
    assert refresh(solution) == []
    assert prose.problems(solution) == prose.problems(student) == []
    assert notebooks.read(student).cells[-1].outputs[0].text == "Ellipsis\n"


@pytest.mark.parametrize(
    "source, complaint",
    [
        ("1 / 0", "ZeroDivisionError"),
        ("import warnings\nwarnings.warn('Careful')", "stderr"),
        ("import time\ntime.sleep(60)", "ran past 5 s"),
        ("answer + 1", "In the student copy"),
    ],
)
def test_a_failed_run_writes_nothing(draft, source, complaint):
    turn = code("# solution\nanswer = 1\n# end solution", tags=["your-turn"])
    path = draft(turn, code(source), name="labs/solutions/lab.ipynb")
    before = path.read_bytes()
    with pytest.raises(NotebookError, match=complaint) as failure:
        refresh(path, seconds=5 if "sleep" in source else 60)
    assert "cell 4" in str(failure.value)
    assert path.read_bytes() == before
    assert list(path.parent.parent.glob("*.ipynb")) == []


def test_nbval_as_configured_fails_on_a_changed_output_or_datum(draft, tmp_path):
    original = draft(
        code("from pathlib import Path\nrows = Path('rows.txt').read_text().split()"),
        code("sum(map(int, rows)) / len(rows)"),
        code("object();"),
    )
    (original.parent / "rows.txt").write_text("1 2 4")
    refresh(original)
    stored = original.read_text()
    changes = {"output": (stored.replace("2.333", "2.334"), "1 2 4"), "datum": (stored, "1 2 5")}
    for name, (notebook, rows) in changes.items():
        (tmp_path / name).mkdir()
        (tmp_path / name / "draft.ipynb").write_text(notebook)
        (tmp_path / name / "rows.txt").write_text(rows)

    failed, report = nbval(tmp_path)
    assert failed == ["datum/draft.ipynb::Cell 2", "output/draft.ipynb::Cell 2"]
    assert "10 passed" in report


def test_editing_or_moving_a_script_changes_no_notebook(draft, monkeypatch):
    path = draft(code("import lessontools as lt\nlt.impurity_explorer()"))
    package = shutil.copytree(ROOT / "lessontools", path.parent / "lessontools")
    monkeypatch.setenv("PYTHONPATH", str(package.parent))
    refresh(path)
    assert "followTheme" not in path.read_text()
    (package / "moved").mkdir()
    for name in ("shell.js", "shell.css", "impurity_explorer.js", "impurity_explorer.css"):
        [file] = package.rglob(name)
        (package / "moved" / name).write_text(f"{file.read_text('utf-8')}\nedited{{}}", "utf-8")
        file.unlink()
    assert refresh(path) == []
    count = "print(lt.impurity_explorer().page().count('edited{}'))"
    edited = notebooks.read(path)
    edited.cells[-1].source += f"\n{count}"
    assert run(edited, path.parent).cells[-1].outputs[0].text == "4\n"


def test_nbval_compares_all_of_an_interactive_but_its_scripts(draft, tmp_path):
    source = """from lessontools.widgets.shell import Interactive
Interactive("draw", {"unseen": [0.125]}, "summary", "a still", uses=["tree"])"""
    path = draft(code(source))
    refresh(path)
    stored = path.read_text()
    whole = Interactive("draw", {"unseen": [0.125]}, "", "a still", ["tree"])._repr_html_()
    earlier = re.sub(' data-parts="[^"]*"', "", whole).replace("followTheme", "olderName")
    versions = {
        "data": stored.replace("[0.125]}</script>", "[0.126]}</script>"),
        "still": stored.replace(">a still<", ">a stile<"),
        "parts": stored.replace("shell tree draw", "shell draw"),
    }
    for name, html in {
        "unrefreshed": whole,
        "earlier": earlier,
        "earlier-data": earlier.replace("[0.125]", "[0.126]"),
    }.items():
        notebook = notebooks.read(path)
        notebook.cells[-1].outputs[0].data["text/html"] = html
        versions[name] = nbformat.writes(notebook)
    for name, text in versions.items():
        (tmp_path / f"{name}.ipynb").write_text(text)
    failed, report = nbval(tmp_path)
    assert failed == [
        f"{name}.ipynb::Cell 1" for name in ("data", "earlier-data", "parts", "still")
    ]
    assert "10 passed" in report
